//! What is past the limits of `docs/limits.md` is refused, and the limit named.

use crate::*;

fn write_sparse(bench: &Bench, name: &str, bytes: u64) {
    File::create(bench.write(name, "")).unwrap().set_len(bytes).unwrap();
}

#[test]
fn files_of_a_package() {
    for (name, bytes, limit) in [
        ("problem.toml", 16 << 20, "16 MiB"),
        ("tests/secret/1.in", 2 << 30, "2 GiB"),
        ("checker.c", 8 << 20, "8 MiB"),
        ("attachments/film", 16 << 30, "16 GiB"),
    ] {
        let bench = sum_bench("");
        write_sparse(&bench, &format!("problem/{name}"), bytes + 1);
        refused(&bench, "problem").prints("over the limit").prints(limit);
    }
    let bench = sum_bench("");
    bench.write(&format!("problem/{}file", "a/".repeat(33)), "");
    refused(&bench, "problem").prints("more than 32 deep");
}

#[test]
fn files_of_a_submission() {
    let bench = sum_bench("");
    write_sparse(&bench, "long.c", (8 << 20) + 1);
    write_sparse(&bench, "heavy/film", (256 << 20) + 1);
    (0..=1000).for_each(|number| drop(bench.write(&format!("many/{number}.c"), "")));
    for (name, limit) in [("long.c", "8 MiB"), ("heavy", "256 MiB"), ("many", "1000 files")] {
        bench.run("run", &["problem", name]).has_status(2).prints("over the limit").prints(limit);
    }
}

#[test]
fn counts_of_tests_and_groups() {
    let generated = |count: u32, groups: String| {
        let bench = Bench::new(&format!(
            "[[test]]\nname = 't'\ngenerate = 'g'\noutput = ''\ncount = {count}\n{groups}"
        ));
        bench.write("problem/generators/g.c", SUM);
        bench
    };
    let groups = |count| {
        (0..count).map(|name| format!("[[group]]\nname = '{name}'\ninclude = ['*']\n")).collect()
    };
    let most = generated(100_000, groups(0)).judge("a.c", "not C");
    assert_eq!(most.has_status(1).report()["tests"].as_array().unwrap().len(), 100_000);
    refused(&generated(u32::MAX, groups(0)), "problem").prints("limit of 100000 tests");
    refused(&generated(1, groups(1001)), "problem").prints("limit of 1000 groups");
    refused(&generated(1001, groups(1000)), "problem").prints("limit of 1000000 shared tests");
}

#[test]
fn a_zip_is_held_to_the_sizes_that_it_declares() {
    let bench = Bench::empty();
    for (declared, message) in
        [(600u32 << 20, "over the limit of 512 MiB"), (1, "cannot unpack it")]
    {
        write_zip(&bench, "p.zip", &[("problem.toml", "title = 'T'")]);
        let mut bytes = std::fs::read(bench.path("p.zip")).unwrap();
        // The unpacked size is 24 bytes into an entry of the central directory.
        let size = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() + 24;
        bytes[size..size + 4].copy_from_slice(&declared.to_le_bytes());
        bench.write("p.zip", bytes);
        refused(&bench, "p.zip").prints(message);
    }
}

#[test]
fn a_flood_of_errors_is_cut_short_and_says_so() {
    let finished = refused(&Bench::new(&INLINE.repeat(5000)), "problem");
    assert_eq!(finished.prints("and more").stderr.matches("error: ").count(), 200);
    let keys: String = (0..150).map(|number| format!("key{number} = 1\n")).collect();
    refused(&sum_bench(&keys), "problem").prints("the rest was not checked");
}

#[test]
fn a_zip_of_too_many_entries_is_refused_unopened() {
    let bench = sum_bench("");
    let names: Vec<_> = (0..=20_000).map(|number| format!("{number}.c")).collect();
    write_zip(
        &bench,
        "many.zip",
        &names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>(),
    );
    bench.run("run", &["problem", "many.zip"]).has_status(2).prints("over the limit of 20000");
}

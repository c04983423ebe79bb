//! `juiz generate`, and how packages load afterwards.

use crate::common::{Bench, Finished};
use crate::lists::{GENERATOR, REFERENCE, entry, numbers, package, read, solution};
use std::fs;
use std::os::unix::fs::MetadataExt;

const LEDGER: &str = "problem/generated.lock";

fn secret(name: &str) -> String {
    format!("problem/tests/secret/{name}")
}

fn two_entries() -> Bench {
    package(&(entry("b", "3") + &entry("a", "5") + "count = 2\n"))
}

fn set_entries(bench: &Bench, entries: &str) {
    bench.write("problem/problem.toml", format!("title = \"Test\"\n{entries}"));
}

/// The files that it wrote, without their folder.
#[track_caller]
fn generate(bench: &Bench) -> Vec<String> {
    let finished = bench.run("generate", &["problem"]);
    let lines = finished.has_status(0).stdout.lines().filter(|line| line.starts_with("wrote"));
    lines.map(|line| line.rsplit('/').next().unwrap().into()).collect()
}

/// The tests on which a right solution is accepted.
#[track_caller]
fn judged(bench: &Bench) -> Vec<String> {
    let report = bench.judge("right.c", &solution("")).has_verdict("AC").report();
    let tests = report["tests"].as_array().unwrap();
    tests.iter().map(|test| test["name"].as_str().unwrap().into()).collect()
}

#[test]
fn it_writes_the_tests_that_were_judged_before() {
    let bench = two_entries();
    let before = judged(&bench);
    assert_eq!(generate(&bench), ["b.in", "b.ans", "a-1.in", "a-1.ans", "a-2.in", "a-2.ans"]);
    let input = numbers(&bench, &secret("a-1.in"));
    assert_eq!((input[0], input.len()), (5, 6));
    assert_eq!(numbers(&bench, &secret("a-1.ans")), [input[1..].iter().sum::<i64>()]);
    assert_ne!(input, numbers(&bench, &secret("a-2.in")));
    assert_eq!(judged(&bench), before);
    fs::remove_dir_all(bench.path("problem/submissions")).unwrap();
    assert_eq!(judged(&bench), before);
}

#[test]
fn a_second_run_on_another_machine_builds_nothing_and_touches_nothing() {
    let bench = package(&entry("b", "3"));
    fs::remove_file(bench.path("problem/validator.c")).unwrap();
    generate(&bench);
    let outputs = [LEDGER.into(), secret("b.in"), secret("b.ans")];
    for name in outputs.iter().map(|it| &**it).chain([REFERENCE, "problem/generators/numbers.c"]) {
        bench.write(name, read(&bench, name).replace('\n', "\r\n"));
    }
    let stamps = || {
        let stamp = |found: fs::Metadata| (found.ino(), found.modified().unwrap());
        outputs.clone().map(|name| stamp(bench.path(&name).metadata().unwrap()))
    };
    let before = stamps();
    let mut command = bench.command("generate", &["problem"]);
    Finished::of(command.env("JUIZ_CACHE_DIR", bench.path("cache")))
        .has_status(0)
        .prints("0 files written, 2 up to date");
    assert_eq!(stamps(), before);
    assert_eq!(fs::read_dir(bench.path("cache/entries")).unwrap().count(), 0);
}

#[test]
fn a_change_remakes_only_what_depends_on_it_and_nothing_stale_is_judged_meanwhile() {
    let bench = package(&(entry("a", "3") + &entry("b", "3")));
    generate(&bench);
    set_entries(&bench, &(entry("a", "3") + &entry("b", "4")));
    bench.judge("short.c", &solution("if (n == 4) x = 0")).has_verdict("WA");
    assert_eq!(generate(&bench), ["b.in", "b.ans"]);

    bench
        .write("problem/generators/numbers.c", GENERATOR.replace("% 1000", "% (n > 3 ? 9 : 1000)"));
    assert_eq!(generate(&bench), ["b.in", "b.ans"]);

    let doubling = solution("if (n > 2) x *= 2");
    bench.write(REFERENCE, &doubling);
    bench.judge("doubling.c", &doubling).has_verdict("AC");
    assert_eq!(generate(&bench), ["a.ans", "b.ans"]);
    assert!(generate(&bench).is_empty());
}

#[test]
fn a_written_input_gets_an_answer_that_follows_it() {
    let bench = package("");
    bench.write(&secret("own.in"), "2\n5 6\n");
    bench.judge("right.c", &solution("")).has_status(2).prints("run `juiz generate`");
    assert_eq!(generate(&bench), ["own.ans"]);
    assert_eq!(read(&bench, &secret("own.ans")), "11\n");

    bench.write(&secret("own.in"), "2\n5 7\n");
    assert_eq!(judged(&bench), ["sample/1", "secret/own"]);
    assert_eq!(generate(&bench), ["own.ans"]);
    assert_eq!(read(&bench, &secret("own.ans")), "12\n");

    bench.write(&secret("own.in"), "2\n5 8\n");
    fs::remove_file(bench.path(REFERENCE)).unwrap();
    bench.judge("right.c", &solution("")).has_status(2).prints("out of date");
}

#[test]
fn a_persons_files_are_kept_and_judged() {
    let entries = |count| ["edited", "own", "answered"].map(|name| entry(name, count)).concat();
    let bench = package(&entries("3"));
    bench.write(&secret("own.in"), "1\n7\n");
    generate(&bench);
    bench.write(&secret("edited.in"), "1\n8\n");
    let (input, answer) = (read(&bench, &secret("answered.in")), secret("answered.ans"));
    let padded = format!("  {}", read(&bench, &answer));
    bench.write(&answer, &padded);
    set_entries(&bench, &entries("4"));
    assert_eq!(judged(&bench), ["sample/1", "secret/edited", "secret/own", "secret/answered"]);

    let finished = bench.run("generate", &["problem"]);
    finished.has_status(0).prints("edited.in was written or edited by hand").prints("delete it");
    for (name, expected) in [
        ("own.in", "1\n7\n"),
        ("own.ans", "7\n"),
        ("edited.in", "1\n8\n"),
        ("edited.ans", "8\n"),
        ("answered.in", &input),
        ("answered.ans", &padded),
    ] {
        assert_eq!(read(&bench, &secret(name)), expected, "{name}");
    }
    fs::remove_file(bench.path(&answer)).unwrap();
    assert_eq!(generate(&bench), ["answered.in", "answered.ans"]);
}

#[test]
fn the_files_of_an_entry_that_is_gone_go_too_unless_they_were_edited() {
    let bench = two_entries();
    generate(&bench);
    bench.write(&secret("a-2.in"), "1\n8\n");
    set_entries(&bench, &entry("b", "3"));
    let remaining = ["sample/1", "secret/a-2", "secret/b"];
    assert_eq!(judged(&bench), remaining);
    bench.run("generate", &["problem"]).has_status(0).prints("removed tests/secret/a-1.in");
    assert!(!bench.path(&secret("a-1.in")).exists() && !bench.path(&secret("a-1.ans")).exists());
    assert_eq!(read(&bench, &secret("a-2.in")), "1\n8\n");
    assert_eq!(judged(&bench), remaining);
}

#[test]
fn a_run_that_was_cut_short_between_two_files_is_finished_by_the_next() {
    let bench = package(&entry("b", "3"));
    generate(&bench);
    let (ledger, answer) = (read(&bench, LEDGER), read(&bench, &secret("b.ans")));
    set_entries(&bench, &entry("b", "4"));
    generate(&bench);
    let finished = read(&bench, LEDGER);
    bench.write(LEDGER, ledger + &finished);
    bench.write(&secret("b.ans"), answer);
    let draft = bench.write(&secret(".juiz-draft-x"), "half");
    assert_eq!(judged(&bench), ["sample/1", "secret/b"]);
    assert_eq!(generate(&bench), ["b.ans"]);
    assert_eq!(read(&bench, LEDGER), finished);
    assert!(!draft.exists());
}

#[test]
fn an_input_that_its_group_refuses_is_named_and_not_written() {
    let group = "[[group]]\nname = \"secret\"\nvalidator_args = [\"4\"]\n";
    let bench = package(&(group.to_owned() + &entry("fits", "4") + &entry("long", "5")));
    bench.write(&secret("own.in"), "0\n");
    let finished = bench.run("generate", &["problem"]);
    finished.has_status(1).prints("invalid secret/long").prints("invalid secret/own");
    finished.prints("n is out of range");
    let exists = |name| bench.path(&secret(name)).exists();
    assert_eq!(
        ["fits.ans", "long.in", "long.ans", "own.ans"].map(exists),
        [true, false, false, false]
    );
}

#[test]
fn a_generator_that_fails_leaves_the_files_as_they_were() {
    let bench = package(&entry("b", "3"));
    generate(&bench);
    let before = [read(&bench, LEDGER), read(&bench, &secret("b.in"))];
    bench.write("problem/generators/numbers.c", "int main(void) { return 7; }");
    bench.run("generate", &["problem"]).has_status(2).prints("numbers.c").prints("secret/b");
    assert_eq!([read(&bench, LEDGER), read(&bench, &secret("b.in"))], before);
}

#[test]
fn a_shell_script_generates_and_a_given_output_is_its_answer() {
    let bench = package("[[test]]\nname = \"two\"\ngenerate = \"one.sh 2\"\noutput = \"2\"\n");
    bench.write("problem/generators/one.sh", "echo 1\necho $2\n");
    assert_eq!(generate(&bench).len(), 2);
    assert_eq!(read(&bench, "problem/tests/two.in"), "1\n2\n");
    assert_eq!(read(&bench, "problem/tests/two.ans"), "2");
    assert!(generate(&bench).is_empty());
    assert_eq!(judged(&bench), ["sample/1", "two"]);
}

#[test]
fn neither_a_name_nor_the_ledger_leads_out_of_the_tests() {
    for name in ["../../../escaped", "/escaped", ".hidden", "a//b", "line\nbreak"] {
        let bench = package(&entry(name, "3"));
        bench.run("generate", &["problem"]).has_status(2).prints("cannot be a file in tests/");
        assert!(!bench.path("escaped.in").exists() && !bench.path(LEDGER).exists());
    }
    let bench = package(&entry("b", "3"));
    generate(&bench);
    let outside = bench.write("b.in", read(&bench, &secret("b.in")));
    bench.write(LEDGER, read(&bench, LEDGER).replace("tests/secret/b.in", "tests/../../b.in"));
    bench.run("generate", &["problem"]).has_status(2).prints("generated.lock:4");
    assert!(outside.exists());
}

#[test]
fn other_formats_are_not_written_into() {
    let bench = Bench::empty();
    bench.write("bare/1.in", "1\n");
    bench.write("bare/1.out", "1\n");
    bench.run("generate", &["bare"]).has_status(0).prints("0 inputs").prints("juiz export");
    assert_eq!(std::fs::read_dir(bench.path("bare")).unwrap().count(), 2);
}

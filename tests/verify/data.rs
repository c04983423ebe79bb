//! Listed cases, generators, duplicates and statements.

use crate::*;
use std::os::unix::fs::symlink;

fn generator(number: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
         int main(int argc, char **argv) {{ printf(\"%ld 1\\n\", (long) {number}); }}"
    )
}

#[test]
fn a_package_of_one_test_is_sound() {
    is_spotless(&Bench::with_test("", "1 2", "3"));
}

#[test]
fn listed_cases_must_be_taken_as_they_are_listed() {
    let bench = sums("");
    bench.write("problem/validator.c", program("return a < 0;"));
    bench.write("problem/tests/invalid_input/a.in", "-1 2");
    for (kind, output) in [("valid_output", " 3"), ("invalid_output", "4")] {
        bench.add_test(&format!("{kind}/a"), "1 2", "3");
        bench.write(&format!("problem/tests/{kind}/a.out"), output);
    }
    is_spotless(&bench);
    bench.write("problem/tests/invalid_input/a.in", "1 2");
    bench.write("problem/tests/valid_output/a.out", "4");
    bench.write("problem/tests/invalid_output/a.out", "3");
    verify(&bench)
        .has_status(1)
        .prints("no validator refuses invalid_input/a")
        .prints("rejects valid_output/a")
        .prints("accepts invalid_output/a");
}

#[test]
fn a_generator_that_reads_the_clock_is_caught_from_an_empty_cache() {
    let bench = sums("[[test]]\nname = 'r'\ngenerate = 'g.c'");
    bench.write("problem/generators/g.c", generator("atol(argv[1])"));
    is_spotless(&bench);
    bench.write("problem/generators/g.c", generator("time(0)"));
    let mut command = bench.command("verify", &["problem"]);
    Finished::of(command.env("JUIZ_CACHE_DIR", bench.path("cache")))
        .has_status(1)
        .prints("`g.c` is not deterministic");
}

#[test]
fn tests_that_are_the_same_are_both_named() {
    for (name, input, answer, status, said) in [
        ("secret/copy", "1 2\r\n", "3", 1, "secret/2 and secret/copy are the same test"),
        (
            "secret/copy",
            "1 2",
            "4",
            1,
            "secret/2 and secret/copy have the same input, but different",
        ),
        ("sample/1", "1 2", "3", 0, "warning: sample/1 and secret/2 are the same test"),
    ] {
        let bench = sums("");
        bench.add_test(name, input, answer);
        verify(&bench).has_status(status).prints(said);
    }
}

#[test]
fn a_sample_does_not_excuse_two_secret_copies() {
    let bench = sums("");
    bench.add_test("sample/1", "1 2", "3");
    bench.add_test("secret/copy", "1 2", "3");
    verify(&bench).has_status(1).prints("failure: secret/2 and secret/copy");
}

#[test]
fn tests_differ_by_more_than_their_input() {
    let rests = [
        "output = '3'",
        "output = '3'\nargs = ['x']",
        "output = '3'\nexit = 1",
        "dialogue = 'a <<1>>'",
        "dialogue = 'a <<2>>'",
    ];
    let test = |(number, rest): (usize, &&str)| {
        let input = if rest.starts_with("output") { "input = '1 2'" } else { "" };
        format!("[[test]]\nname = 't{number}'\n{input}\n{rest}\n")
    };
    is_spotless(&Bench::new(&rests.iter().enumerate().map(test).collect::<String>()));
}

#[test]
fn groups_may_share_a_test_by_a_link_or_by_a_copy_of_the_same_name() {
    let bench = sums("group = [{ name = 'secret' }, { name = 'more' }]");
    bench.write("problem/tests/more/2.ans", "3");
    symlink("../secret/2.in", bench.path("problem/tests/more/2.in")).unwrap();
    is_spotless(&bench);
    bench.add_test("more/1", "1 1", "2");
    verify(&bench).has_status(0).prints("warning: secret/1 and more/1").prints("`include`");
    bench.add_test("more/new", "1 0", "1");
    verify(&bench).has_status(1).prints("failure: secret/0 and more/new");
}

#[test]
fn another_formats_copies_are_only_a_warning() {
    let bench = Bench::empty();
    bench.write("problem/problem.yaml", "name: Sum\n");
    for name in ["1", "2"] {
        bench.write(&format!("problem/data/secret/{name}.in"), "1 2\n");
        bench.write(&format!("problem/data/secret/{name}.ans"), "3\n");
    }
    bench.write("problem/submissions/accepted/sum.c", SUM);
    verify(&bench)
        .has_status(0)
        .prints("warning: secret/1 and secret/2")
        .prints("the package gives no time limit");
}

#[test]
fn a_statement_must_render() {
    let bench = sums("");
    bench.write("problem/statement.md", "Add $a$ and $b$.");
    is_spotless(&bench);
    bench.write("problem/statement.md", "Add.\n\n![](missing.png)");
    verify(&bench).has_status(1).prints("statement.md:3");
}

//! What a student sees.

use crate::common::{Bench, Finished, repository};
use crate::{c, faces};

const GREETING: &str = r#"
files = ["hello.c"]
[[test]]
name = "greets Ana"
dialogue = """
Name: <<Ana>>
Hello, Ana
"""
hint = "Print the name after a comma."
"#;

fn greeter(prompt: &str, format: &str) -> String {
    c(&format!(
        r#"char name[9]; printf("{prompt}"); scanf("%8s", name); printf("{format}", name);"#
    ))
}

#[test]
fn right_work_gets_a_smile_for_each_check() {
    let bench = Bench::new(GREETING);
    bench.write("work/hello.c", greeter("Name: ", "Hello, %s\\n"));
    bench.write("work/another_exercise.c", c(""));
    let finished =
        Finished::of(bench.command("check", &["../problem"]).current_dir(bench.path("work")));
    finished.has_status(0).prints("Score: 100 / 100");
    assert_eq!(faces(&finished), [":) hello.c exists", ":) hello.c compiles", ":) greets Ana"]);
    bench.run("check", &["problem", "work", "--json"]).has_verdict("AC");
}

#[test]
fn a_failure_shows_the_conversation_then_the_difference_then_the_hint() {
    let finished = Bench::new(GREETING).check("hello.c", &greeter("Name: ", "Hello,\\t%s \\n"));
    let places = [
        ":( greets Ana",
        "Name: <<Ana>>",
        "expected: Hello,·Ana⏎",
        "actual:   Hello,→Ana·⏎",
        "Print the name after a comma.",
    ]
    .map(|part| finished.has_status(1).prints(part).stdout.find(part));
    assert!(places.is_sorted(), "{}", finished.stdout);
}

#[test]
fn the_usual_slips_are_named() {
    for (prompt, format, advice) in [
        ("Name: ", "Hello, %s", "A newline is missing"),
        ("Name: ", "Hello, %s \\n", "trailing space"),
        ("Name: ", "hello, %s\\n", "letter case"),
        ("", "Hello, %s\\n", "The prompt is missing"),
        ("Name: ", "Hello, %s\\nName: ", "extra prompt"),
    ] {
        Bench::new(GREETING)
            .check("hello.c", &greeter(prompt, format))
            .has_status(1)
            .prints(advice);
    }
}

#[test]
fn a_wrong_file_name_is_named_and_nothing_else_runs() {
    for name in ["Hello.c", "helo.c", "hello.cpp", "hello.c.txt", "src/hello.c"] {
        let finished = Bench::new(GREETING).check(name, &c(""));
        finished.has_status(1).prints(&format!("there is {name}: is the file name wrong?"));
        assert_eq!(faces(&finished), [":( hello.c exists", ":| hello.c compiles", ":| greets Ana"]);
    }
}

#[test]
fn with_no_file_names_given_the_work_is_found_beside_other_things() {
    let bench = Bench::with_test("", "", "1");
    bench.write("problem/submissions/accepted/reference.c", c("puts(\"1\");"));
    bench.run("check", &["problem"]).has_status(1).prints(":( a source file exists");
    bench.write("mine.c", c("puts(\"1\");"));
    bench.run("check", &["problem"]).has_status(0).prints(":) mine.c exists");
    bench.write("problem.c", c("puts(\"2\");"));
    bench.run("check", &["problem"]).has_status(1).prints(":) problem.c exists");
}

#[test]
fn compiler_errors_are_shown_under_the_students_own_file_name() {
    let finished = Bench::new(GREETING).check("hello.c", &c("return nothing;"));
    finished.has_status(1).prints("hello.c:5:").prints("nothing");
    assert_eq!(faces(&finished), [":) hello.c exists", ":( hello.c compiles", ":| greets Ana"]);
}

#[test]
fn a_changed_starter_declaration_is_named() {
    let solution =
        std::fs::read_to_string(repository("submissions/plurality/accepted/solution.c")).unwrap();
    let check = |source: &str| {
        let bench = Bench::empty();
        bench.write("plurality.c", source);
        bench.run("check", &[repository("problems/plurality")])
    };
    check(&solution.replace("candidate_count", "total"))
        .has_status(1)
        .prints("declares `int candidate_count`");
    let only_wrong = check(&solution.replace("return true;", "return false;"));
    assert!(!only_wrong.has_status(1).stdout.contains("starter file declares"), "{only_wrong:#?}");
}

#[test]
fn a_hang_or_a_crash_costs_only_its_own_check() {
    let test = |name: &str| {
        format!("[[test]]\nname = \"{name}\"\nargs = [\"{name}\"]\ndialogue = \"ok\\n\"\n")
    };
    let bench = Bench::new(&format!(
        "time_limit = 0.1\n{}",
        ["hangs", "crashes", "works"].map(test).concat()
    ));
    let finished = bench.check(
        "a.c",
        &c(r#"if (*argv[1] == 'h') for (;;); if (*argv[1] == 'c') abort(); puts("ok");"#),
    );
    assert_eq!(faces(&finished)[2..], [":( hangs", ":( crashes", ":) works"]);
    finished.has_status(1).prints("time limit").prints("SIGABRT");
}

#[test]
fn messages_for_judges_are_not_for_students() {
    let bench = Bench::with_test("", "", "");
    let write =
        |file: &str, text: &str| format!(r#"fputs("{text}", fopen("feedback/{file}", "w"));"#);
    bench.write(
        "problem/checker.c",
        c(&(write("judgemessage.txt", "it is 7")
            + &write("teammessage.txt", "too low")
            + "return 43;")),
    );
    assert!(!bench.check("a.c", &c("")).prints("too low").stdout.contains("it is 7"));
    bench.run("run", &["problem", "work"]).prints("it is 7");
}

#[test]
fn results_never_overwrite_the_work_or_the_package() {
    let (bench, source) = (Bench::new(GREETING), greeter("Name: ", "Hello, %s\\n"));
    let work = bench.write("work/hello.c", &source);
    for path in ["work/hello.c", "problem/problem.toml"] {
        bench
            .run("check", &["problem", "work", "--output-file", path])
            .has_status(2)
            .prints("would overwrite");
    }
    assert_eq!(std::fs::read_to_string(work).unwrap(), source);
    bench.run("check", &["problem", "work", "--output-file", "work/results.txt"]).has_status(0);
}

#[test]
fn every_failure_shows_its_difference() {
    let bench = Bench::new("");
    (0..12).for_each(|number| bench.add_test(&format!("secret/{number}"), "", "right"));
    assert_eq!(bench.check("a.c", &c("")).stdout.matches("expected: right").count(), 12);
}

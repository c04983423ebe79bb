//! The kinds of check in `problem.toml`.

use crate::common::Bench;
use crate::{c, faces};

#[test]
fn asking_again_is_waiting_and_not_hanging_or_leaving() {
    let bench = Bench::new(
        "time_limit = 0.1\n[[test]]\nname = \"rejects -1\"\ndialogue = \"{{*}}<<-1>>\\n{{**}}<<^C>>\"",
    );
    let reader = |then: &str| {
        c(&format!(r#"int n; do {{ printf("Height? "); scanf("%d", &n); {then} }} while (n < 0);"#))
    };
    bench.judge("asks.c", &reader("")).has_verdict("AC");
    bench
        .judge("leaves.c", &reader("break;"))
        .has_verdict("WA")
        .has_message("should have asked again");
    bench.judge("hangs.c", &reader("for (;;);")).has_verdict("TLE");
}

#[test]
fn an_exit_status_may_be_any_failure_but_not_a_crash() {
    let bench = Bench::new("[[test]]\nname = \"refuses\"\nexit = \"non-zero\"");
    bench.judge("seven.c", &c("puts(\"Usage\"); return 7;")).has_verdict("AC");
    bench
        .judge("zero.c", &c(""))
        .has_verdict("WA")
        .has_message("expected a non-zero exit status, found 0");
    bench.judge("crash.c", &c("abort();")).has_verdict("RE");
}

#[test]
fn files_are_given_and_expected() {
    let bench = Bench::new(
        r#"
        [[test]]
        name = "text"
        input_files = { "in/data" = "a b" }
        output_files = { "out/copy" = "a   b\n" }
        points = 1
        [[test]]
        name = "bytes"
        dialogue = ""
        input_files = { "in/data" = { path = "image.bin" } }
        output_files = { "out/copy" = { path = "image.bin" } }
        points = 2"#,
    );
    bench.write("problem/image.bin", b"\0\r\n \x01");
    let copier = |condition: &str| {
        c(&format!(
            r#"FILE *in = fopen("in/data", "r"), *out = fopen("out/copy", "w"); for (int c; (c = getc(in)) != EOF;) if ({condition}) putc(c, out);"#
        ))
    };
    bench.judge("copy.c", &copier("1")).has_verdict("AC");
    let as_text = bench.judge("text.c", &copier("c != '\\r'"));
    assert_eq!(
        as_text.has_message("out/copy: at offset 1: expected 0x0d, found 0x0a").score(),
        1.0
    );
    bench
        .judge("nothing.c", &c(""))
        .has_verdict("WA")
        .has_message("out/copy: the program did not write");
    let link = format!(
        "int symlink(const char *, const char *);\n{}",
        c(r#"return symlink("../in/data", "out/copy");"#)
    );
    assert_eq!(bench.judge("link.c", &link).has_verdict("WA").score(), 0.0);
}

#[test]
fn a_check_waits_for_those_that_it_needs() {
    let test = |name: &str, more: &str| {
        format!("[[test]]\nname = \"{name}\"\nargs = [\"{name}\"]\noutput = \"ok\"\n{more}\n")
    };
    let tests = [
        test("x", "points = 1"),
        test("a", ""),
        test("b", "points = 2\nneeds = [\"a\"]"),
        test("c", "points = 4\nneeds = [\"b\"]"),
        test("d", "points = 8"),
    ];
    let bench = Bench::new(&tests.concat());
    let failing = |name: char| c(&format!(r#"puts(*argv[1] == '{name}' ? "no" : "ok");"#));
    let finished = bench.check("a.c", &failing('a'));
    assert_eq!(faces(&finished)[2..], [":) x", ":( a", ":| b", ":| c", ":) d"]);
    finished.prints("not run until \"a\" passes");
    for options in [&["-j1"][..], &["-j4"], &["--all"]] {
        assert_eq!(bench.judge_with("a.c", &failing('a'), options).score(), 9.0);
        assert_eq!(bench.judge_with("x.c", &failing('x'), options).score(), 14.0);
    }
}

#[test]
fn a_hidden_check_reveals_nothing_unless_the_teacher_asks() {
    let bench = Bench::new(
        r#"
        [[group]]
        name = "files"
        hidden = true
        points = 1
        [[test]]
        name = "typed"
        hidden = true
        args = ["SECRET"]
        dialogue = "<<SECRET>>\nSECRET!\n"
        hint = "Think of long names."
        [[test]]
        name = "graded"
        hidden = true
        grader = "private"
        output = "SECRET""#,
    );
    bench.add_test("files/1", "SECRET", "SECRET!");
    bench.write("problem/graders/private/grader.c", "int main(void) { return SECRET; }");
    bench.write(
        "work/a.c",
        c(r#"char word[9]; scanf("%8s", word); puts(word); fputs(word, stderr); return 1;"#),
    );
    for (verb, options) in [
        ("check", &[][..]),
        ("check", &["--json"]),
        ("run", &["--all", "--transcript"]),
        ("run", &["--all", "--json"]),
    ] {
        let finished = bench.run(verb, &[&["problem", "work"], options].concat());
        finished.has_status(1).prints("this check is hidden").prints("Think of long names.");
        assert!(!format!("{finished:?}").contains("SECRET"), "{finished:#?}");
    }
    let report = bench.run("run", &["problem", "work", "--json"]).report();
    assert_eq!(
        (&report["tests"][0]["memory_kib"], report["tests"][0]["cpu_ms"].as_f64()),
        (&0.into(), Some(0.0))
    );
    bench.run("run", &["problem", "work", "--reveal"]).prints("SECRET");
}

#[test]
fn faulty_checks_are_all_reported() {
    let bench = Bench::new(
        r#"files = ["../a.c"]
        [[test]]
        name = "first"
        needs = ["second", "thrid"]
        exit = "sometimes"
        output = ""
        [[test]]
        name = "second"
        input_files = { "../up" = "x", "data" = { path = "absent.txt" } }
        dialogue = "<<^C>>\nmore""#,
    );
    let finished = bench.check("a.c", &c(""));
    for part in [
        "no name for a source file",
        "only earlier tests",
        "no test `thrid`",
        "\"non-zero\"",
        "in the work folder",
        "no file `absent.txt`",
        "goes on after",
    ] {
        finished.has_status(2).prints(part);
    }
}

#[test]
#[ignore = "needs rustfmt"]
fn style_is_a_check_with_points_by_the_packages_rules() {
    let bench = Bench::new(
        "[[test]]\nname = \"works\"\noutput = \"\"\npoints = 3\n[[test]]\nname = \"is tidy\"\nstyle = 1\npoints = 1",
    );
    let indented = |spaces: &str| format!("fn main() {{\n{spaces}let _ = 1;\n}}\n");
    bench.judge("four.rs", &indented("    ")).has_verdict("AC");
    assert_eq!(
        bench.judge("two.rs", &indented("  ")).has_message("by rustfmt, and needs 1").score(),
        3.0
    );
    bench.write("problem/.rustfmt.toml", "tab_spaces = 2");
    bench.judge("two.rs", &indented("  ")).has_verdict("AC");
}

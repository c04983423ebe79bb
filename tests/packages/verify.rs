//! `juiz verify`.

use crate::*;

/// `FIRST` earns 30 of its 100 points.
fn two_groups(settings: &str) -> Bench {
    let bench = Bench::new(&format!(
        "{settings}\ngroup = [{{ name = 'a', points = 30 }}, {{ name = 'b', points = 70 }}]"
    ));
    bench.add_test("a/1", "1 0", "1");
    bench.add_test("b/1", "1 2", "3");
    bench
}

#[test]
fn each_folders_expectation_is_met_and_unmet() {
    let kinds = [
        ("accepted", SUM),
        ("partial", FIRST),
        ("wrong_answer", FIRST),
        ("rejected", FIRST),
        ("run_time_error", "int main(void) { return 1; }"),
        ("compile_error", "not C"),
        ("time_limit_exceeded", "int main(void) { for (;;); }"),
        (
            "output_limit_exceeded",
            "#include <stdio.h>\nint main(void) { printf(\"%9999s\", \"\"); }",
        ),
        (
            "memory_limit_exceeded",
            "volatile char a[64 << 20]; int main(void) { for (int i = 0; i < 64 << 20; i += 4096) a[i] = 1; }",
        ),
    ];
    let settings =
        "time_limit = '300ms'\nmemory_limit = 8\noutput_limit = '1KiB'\nsubmissions = '../kept'";
    let [met, unmet] = [settings; 2].map(two_groups);
    for (kind, source) in kinds {
        met.write(&format!("kept/{kind}/a.c"), source);
        unmet.write(&format!("kept/{kind}/a.c"), if source == SUM { FIRST } else { SUM });
    }
    met.run("verify", &["problem"]).has_status(0).prints("9 submissions as expected");
    unmet.run("verify", &["problem"]).has_status(1).prints("0 submissions as expected, 9 failures");
}

#[test]
fn expected_toml_asks_for_more() {
    let bench = two_groups("");
    bench.write("problem/submissions/partial/a.c", FIRST);
    for (details, status, said) in [
        (
            "score = 30.005\nverdict = 'WA'\ngroups = { a = 'AC' }\nmessage = 'line 1'",
            0,
            "1 submission as",
        ),
        ("score = [20, 30]", 0, "1 submission as"),
        ("score = 31", 1, "expected a score"),
        ("verdict = 'RE'", 1, "expected RE, got WA"),
        ("groups = { b = 'AC' }", 1, "expected AC in the group `b`"),
        ("message = 'other'", 1, "expected a message"),
        ("score = [30, 20]", 2, "lower end first"),
        ("score = 'high'", 2, "not a score"),
        ("scor = 1", 2, "expected.toml:2:"),
        ("groups = { c = 'AC' }", 2, "no such group"),
        ("['partial/b.c']", 2, "did you mean `partial/a.c`"),
    ] {
        bench.write("problem/submissions/expected.toml", format!("['partial/a.c']\n{details}"));
        bench.run("verify", &["problem"]).has_status(status).prints(said);
    }
}

#[test]
fn misplaced_submissions_stop_verify_but_not_run() {
    let bench = sum_bench("");
    bench.write("problem/submissions/acepted/a.c", SUM);
    bench.write("problem/submissions/a.c", SUM);
    bench
        .run("verify", &["problem"])
        .has_status(2)
        .prints("`accepted`?")
        .prints("nothing is expected");
    bench.judge("sum.c", SUM).has_verdict("AC");
}

#[test]
fn a_validator_accepts_with_0_or_42() {
    let bench = Bench::with_test("", "0", "");
    bench.write("problem/validator.c", "#include <stdio.h>\nint main(void) { int a; scanf(\"%d\", &a); fputs(\"too odd\", stderr); return a; }");
    bench.add_test("secret/2", "42", "");
    bench.run("verify", &["problem"]).has_status(0);
    bench.add_test("secret/3", "43", "");
    bench
        .run("verify", &["problem"])
        .has_status(1)
        .prints("secret/3 is not valid")
        .prints("too odd");
}

#[test]
fn a_missing_language_is_skipped_unless_strict() {
    let bench = sum_bench("");
    bench.write("settings/juiz/languages.toml", "\u{feff}[rare]\r\nextensions = ['rare']\r\ntools = ['juiz-no-such-tool']\r\nrun = ['{tool}']\r\ninstall = 'install rare'");
    let source = "problem/submissions/accepted/a.rare";
    bench.write(source, "");
    let run = |verb, args: &[&str]| {
        Finished::of(bench.command(verb, args).env("XDG_CONFIG_HOME", bench.path("settings")))
    };
    run("verify", &["problem"]).has_status(0).prints("1 skipped");
    run("verify", &["--strict", "problem"]).has_status(1);
    let report =
        run("run", &["--json", "problem", source]).has_status(2).prints("install rare").report();
    assert!(report["verdict"].is_null());
}

#[test]
fn a_bad_package_stops_no_other_and_a_broken_checker_is_status_3() {
    let bench = sum_bench("");
    bench.write("problem/submissions/accepted/sum.c", SUM);
    bench.write("bad/problem.toml", "");
    bench
        .run("verify", &["."])
        .has_status(2)
        .prints("2 packages: 1 submission as expected, 1 package with errors");
    bench.write("problem/checker.c", "int main(void) { return 1; }");
    bench.run("verify", &["."]).has_status(3);
}

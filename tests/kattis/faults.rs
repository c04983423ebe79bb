//! Packages that juiz cannot judge by their own rules are refused, with the cause.

use crate::*;
use std::os::unix::fs::symlink;

#[test]
fn each_fault_is_named() {
    let group = "data/secret/a/test_group.yaml";
    let old_group = "data/secret/a/testdata.yaml";
    let scoring = "type: scoring";
    let cases = [
        ("problem_format_version: 2031-01\n", "", ("", ""), "`2031-01` is no value"),
        (FINAL, "type: [", ("", ""), "not valid YAML"),
        (FINAL, "tpye: scoring", ("", ""), "did you mean `type`?"),
        (FINAL, "limits: {time_limt: 2}", ("", ""), "did you mean `time_limit`?"),
        (FINAL, "limits:\n  time_limit: -1", ("", ""), "problem.yaml:3"),
        (FINAL, "limits: {memory: lots}", ("", ""), "`memory` must be a number"),
        (FINAL, "type: interactive", ("", ""), "asks for an output validator"),
        (FINAL, "", ("output_validator/v.scala", ""), "no source file in a known language"),
        (FINAL, "", (group, "static_validation_score: 5"), "static validators"),
        (FINAL, "", (group, "output_validator_args: [case_sensitve]"), "`case_sensitive`?"),
        (FINAL, "", (group, "output_validator_args: [float_tolerance]"), "has no tolerance"),
        (FINAL, scoring, (group, "args: []"), "has no `max_score`"),
        (
            FINAL,
            scoring,
            (group, "max_score: 100\nrequire_pass: secret/b"),
            "no group that comes before",
        ),
        (FINAL, scoring, (old_group, "accept_score: 5"), "belongs to another version"),
        (FINAL, "", ("data/secret/2.in", ""), "this input has no answer"),
        (FINAL, "", ("data/secret/2.ans", ""), "this answer has no input"),
        (LEGACY, "", (group, ""), "the legacy version has no test_group.yaml"),
        (LEGACY, "", (".timelimit", "soon"), "this is no time limit"),
        (LEGACY, "", ("domjudge-problem.ini", "special_compare=float"), "`special_compare`"),
        (LEGACY, scoring, (old_group, "range: 5"), "two numbers"),
        (LEGACY, scoring, (old_group, "on_reject: halt"), "`halt` is no value of `on_reject`"),
    ];
    for (version, settings, (file, contents), cause) in cases {
        let bench = Bench::kattis(version, settings);
        bench.doubles("secret/a", &[1]);
        if !file.is_empty() {
            bench.put(file, contents);
        }
        bench.submit(RIGHT).has_status(2).prints(cause);
    }
}

#[test]
fn several_output_validators_are_refused() {
    let bench = Bench::kattis(LEGACY, "validation: custom");
    bench.doubles("secret", &[1]).put("output_validators/a.c", "").put("output_validators/b.c", "");
    bench.submit(RIGHT).has_status(2).prints("only one output validator");
}

#[test]
fn a_fault_in_submissions_yaml_stops_only_verify() {
    let bench = Bench::kattis(FINAL, "");
    bench.doubles("secret", &[1]).put("submissions/accepted/a.c", RIGHT);
    for (details, cause) in [
        ("accepted: {permited: [AC]}", "did you mean `permitted`?"),
        ("accepted: {permitted: [MLE]}", "`MLE` is no value"),
        ("'{a': {}", "this is no pattern"),
        ("accepted: {secret/1: {score: 1}}", "names no group"),
    ] {
        bench.put("submissions/submissions.yaml", details).verify().has_status(2).prints(cause);
        bench.submit(RIGHT).has_verdict("AC");
    }
}

#[test]
fn only_validators_follow_a_link_out_of_the_package() {
    let bench = Bench::kattis(FINAL, "colour: blue");
    bench.doubles("secret", &[1]).put("submissions/accepted/a.c", RIGHT);
    bench.put("input_validators/v/v.c", "#include \"shared.h\"").put("output_validator/.keep", "");
    let [hidden, shared] = [".hidden/shared.h", "shared.h"]
        .map(|name| bench.write(name, "int main(void) { return 43; }"));
    symlink(&hidden, bench.path("problem/input_validators/v/shared.h")).unwrap();
    bench.verify().has_status(0).prints("input_validators/v is passed over").prints("`colour`");
    symlink(&shared, bench.path("problem/output_validator/v.c")).unwrap();
    bench.submit(RIGHT).has_verdict("WA");
    symlink(&shared, bench.path("problem/data/secret/2.in")).unwrap();
    bench.submit(RIGHT).has_status(2).prints("2.in: this link leaves the package");
}

#[test]
fn nothing_is_accepted_on_samples_while_the_secret_tests_are_yet_to_be_generated() {
    let generators =
        [("generators/generators.yaml", "`bt generate`"), ("data/gen.sh", "data/gen.sh")];
    for ((generator, remedy), settings) in generators.into_iter().zip(["", "type: scoring"]) {
        let bench = Bench::kattis(LEGACY, settings);
        bench.doubles("sample", &[1]).put("submissions/accepted/a.c", RIGHT);
        bench.submit(RIGHT).has_verdict("AC").prints("only the samples judge");
        bench.put(generator, "").put("submissions/wrong_answer/b.c", WRONG_IF_LARGE);
        let finished = bench.submit(WRONG_IF_LARGE);
        finished.has_status(3).has_verdict("JE").prints("passes the samples").prints(remedy);
        bench.submit(WRONG_IF_ODD).has_verdict("WA");
        let right = "problem/submissions/accepted/a.c";
        bench.run("run", &["problem", right, "--test", "sample", "--json"]).has_verdict("AC");
        bench.verify().has_status(1).prints("the secret tests have not been generated");
        bench
            .run("export", &["--format", "kattis", "problem", "copy"])
            .has_status(2)
            .prints(remedy);
        bench.run("mutate", &["problem"]).has_status(2).prints(remedy);
        bench.doubles("secret", &[100]).submit(RIGHT).has_verdict("AC");
    }
}

#[test]
fn a_package_that_has_lost_its_settings_is_not_judged_without_its_validator() {
    let bench = Bench::empty();
    bench.doubles("secret", &[1]).put("output_validators/strict.sh", "exit 43");
    bench.submit(RIGHT).has_status(2).prints("has no problem.yaml").prints("`validation: custom`");
    bench.put("problem.toml", "title = 'Double'");
    bench.submit(RIGHT).has_status(2).prints("output_validators: judging without this validator");
    std::fs::remove_file(bench.path("problem/problem.toml")).unwrap();
    bench.put("problem.yaml", "validation: custom").put(".timelimit", "5");
    bench.submit(RIGHT).has_verdict("WA");
}

#[test]
fn what_a_compiler_left_among_the_submissions_is_none_of_them() {
    let bench = Bench::kattis(LEGACY, "");
    bench.doubles("secret", &[1]).put("submissions/accepted/a.c", RIGHT);
    for (name, start) in [("a.out", "\x7fELF"), ("a", "\x7fELF"), ("a.exe", "MZ"), ("A.class", "")]
    {
        bench.put(&format!("submissions/accepted/{name}"), start);
    }
    let finished = bench.run("verify", &["problem", "--json", "--strict"]);
    assert_eq!(finished.has_status(0).report()["submissions"].as_array().unwrap().len(), 1);
    bench.verify().prints("accepted/a.out is passed over");
}

#[test]
fn verify_fails_a_scored_group_with_no_tests() {
    let bench = Bench::kattis(LEGACY, "type: scoring");
    bench.doubles("secret/small", &[1]).put("submissions/accepted/a.c", RIGHT);
    bench.verify().has_status(0);
    bench.put("data/secret/large/testdata.yaml", "accept_score: 70");
    bench.verify().has_status(1).prints("data/secret/large has no tests");
}

#[test]
fn verify_says_that_time_limits_disagree() {
    let bench = Bench::kattis(LEGACY, "");
    bench.doubles("secret", &[1]).put("domjudge-problem.ini", "timelimit = 5.0");
    assert!(!bench.verify().stdout.contains("disagree"));
    bench.put("domjudge-problem.ini", "timelimit = 2");
    bench.verify().has_status(0).prints("The time limits disagree: .timelimit has 5");
}

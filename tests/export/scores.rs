//! Groups, their order, their points and their needs.

use super::*;

const CRASH: &str = "(abort(), 0)";

#[test]
fn groups_keep_their_points_needs_and_shared_tests() {
    let bench = Bench::new(
        r#"group = [
            { name = "small", points = 30, scoring = "each" },
            { name = "médio *", points = 20, needs = ["sample"], include = ["small/10"] },
            { name = "large", points = 50, needs = ["small"] },
        ]"#,
    );
    add_numbers(&bench, &[("sample/1", 1), ("small/2", 2), ("small/10", 3)]);
    add_numbers(&bench, &[("médio */a b", 4), ("médio */a-b", 5), ("large/1", 6)]);
    let wrong_on = |n: u32| printing(&format!("n == {n} ? 0 : n"));
    let attempts = [
        (&*printing("n"), "AC", 100.0),
        (&wrong_on(1), "WA", 80.0),
        (&wrong_on(2), "WA", 35.0),
        (&wrong_on(3), "WA", 15.0),
        (&wrong_on(5), "WA", 80.0),
        // The first failure is the verdict: 2 runs before 10, and small before large.
        (&printing(&format!("n == 2 ? {CRASH} : n == 3 ? 0 : n")), "RE", 0.0),
        (&printing(&format!("n == 6 ? {CRASH} : n == 4 ? 0 : n")), "WA", 30.0),
    ];
    survives(&bench, &attempts).prints(NO_LOSS);
}

#[test]
fn points_that_are_not_whole_survive() {
    let bench = Bench::new(r#"group = [{ name = "a" }, { name = "b" }, { name = "c" }]"#);
    add_numbers(&bench, &[("a/1", 1), ("b/1", 2), ("c/1", 3)]);
    export(&bench, "problem", "juiz", "juiz").prints(NO_LOSS);
    export(&bench, "problem", "kattis", "kattis").prints(NO_LOSS);
    assert!(read(&bench, "kattis/data/secret/a/test_group.yaml").contains("max_score: 34\n"));
    let attempts = [(&*printing("n"), "AC", 100.0), (&printing("n % 3"), "WA", 66.666667)];
    for folder in ["problem", "juiz", "kattis"] {
        check(&bench, folder, &attempts);
    }
}

#[test]
fn tests_keep_their_own_points_arguments_and_files() {
    let bench = Bench::new(
        r#"test = [
            { name = "z", input = "1", output = "1", points = 1 },
            { name = "y", input = "2", output = "9", points = 4, args = ["7", "\"a\": b\n"] },
            { name = "../x", input = "3", output = "8", points = 4, input_files = { "n.txt" = "5" } },
        ]"#,
    );
    let from_file = r#"fopen("n.txt", "r") ? fgetc(fopen("n.txt", "r")) - '0' : 0"#;
    let from_args = r#"argc == 3 && !strcmp(argv[2], "\"a\": b\n") ? atoi(argv[1]) : 0"#;
    let attempts = [
        (&*printing(&format!("n + ({from_file}) + ({from_args})")), "AC", 9.0),
        (&printing(&format!("n + ({from_args})")), "WA", 5.0),
        (&printing("n"), "WA", 1.0),
    ];
    survives(&bench, &attempts).prints(NO_LOSS);
}

#[test]
fn all_or_nothing_becomes_pass_fail_with_a_stable_uuid() {
    let bench = Bench::new(r#"group = [{ name = "secret", needs = ["sample"] }]"#);
    add_numbers(&bench, &[("sample/1", 1), ("secret/1", 2)]);
    add(&bench, &[("submissions/accepted/my solution.c", &printing("n"))]);
    add(&bench, &[("submissions/wrong_answer/one.c", &printing(&format!("n == 1 ? 0 : {CRASH}")))]);
    let attempts = [(&*printing("n"), "AC", 100.0), (&printing("2"), "WA", 0.0)];
    survives(&bench, &attempts).prints(NO_LOSS);
    let settings = read(&bench, "kattis/problem.yaml");
    assert!(settings.contains("type: pass-fail\n"), "{settings}");
    export(&bench, "problem", "again", "kattis");
    assert_eq!(read(&bench, "again/problem.yaml"), settings);
    bench.run("verify", &["juiz", "kattis", "back"]).has_status(0).prints("my-solution.c");
}

#[test]
fn generated_tests_are_written_out() {
    let bench = Bench::new(r#"test = [{ name = "made", generate = "make.c 21", count = 2 }]"#);
    add(&bench, &[("generators/make.c", &program("puts(argv[2]);"))]);
    add(&bench, &[("submissions/accepted/reference.c", &printing("2 * n"))]);
    survives(&bench, &[(&printing("42"), "AC", 100.0), (&printing("n"), "WA", 0.0)]);
    assert_eq!(read(&bench, "kattis/data/secret/made-2.in"), "21\n");
    assert_eq!(read(&bench, "juiz/tests/all/made-2.ans"), "42\n");
}

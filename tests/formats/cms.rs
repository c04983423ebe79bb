//! CMS's batch tasks.

use super::*;
use serde_json::json;

pub const STREAMS: &str = "name: sum\ntime_limit: 1\nmemory_limit: 64\ninfile: ''\noutfile: ''\n";
/// The outcome is the output, in hundredths.
const CHECKER: &str = r#"long right, found;
    fscanf(fopen(argv[2], "r"), "%ld", &right), fscanf(fopen(argv[3], "r"), "%ld", &found);
    printf("%g\n", found == right ? 1 : found / 100.0), fputs("translate:partial\n", stderr);"#;

/// Four tests, from 0 1000 to 3 1000.
pub fn task(yaml: &str) -> Bench {
    let bench = package(&[("task.yaml", yaml)]);
    for test in 0..4 {
        bench.write(&format!("problem/input/input{test}.txt"), format!("{test} 1000\n"));
        bench.write(&format!("problem/output/output{test}.txt"), format!("100{test}\n"));
    }
    bench
}

fn checked(kind: &str, parameters: &str) -> Bench {
    let scoring = format!("n_input: 4\nscore_type: {kind}\nscore_type_parameters: {parameters}\n");
    let bench = task(&format!("{STREAMS}{scoring}"));
    add(&bench, &[("check/checker.c", &program(CHECKER))]);
    bench
}

fn with_files(source: &str) -> String {
    let opening = r#"freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout);"#;
    source.replace("long a,", &format!("{opening} long a,"))
}

#[test]
fn a_task_uses_files_and_sums_its_tests_unless_it_says_otherwise() {
    let bench =
        task("nome_breve: somma\r\nnome: Somma\r\ntimeout: 0.3\r\nmemlimit: 64\r\nn_input: 4");
    scores(&bench, &with_files(&adder("a + b")), "AC", 100.0);
    scores(&bench, &with_files(&adder("a ? a + b : 0")), "WA", 75.0);
    scores(&bench, &program("puts(\"1000\");"), "WA", 0.0).has_message("output.txt");
    scores(&bench, &program("for (;;);"), "TLE", 0.0).has_message("300 ms");
    judge_zipped(&bench, &with_files(&adder("a + b"))).has_verdict("AC");
}

#[test]
fn the_default_comparison_minds_line_breaks_alone() {
    let bench = task(&format!("{STREAMS}n_input: 1\ntotal_value: 7"));
    add(&bench, &[("output/output0.txt", "a b\n")]);
    scores(&bench, &program(r#"puts(" a   b \n");"#), "AC", 7.0);
    scores(&bench, &program(r#"puts("a\nb");"#), "WA", 0.0);
}

#[test]
fn gen_makes_subtasks_and_whatever_is_absent() {
    let validator =
        r#"long a; fscanf(fopen(argv[1], "r"), "%ld", &a); return a > 10 * atoi(argv[2]);"#;
    let bench = package(&[
        ("task.yaml", "name: sum\ntime_limit: 1\npublic_testcases: 0\n"),
        (
            "gen/GEN",
            "# ST: 30\r\n#COPY: testo/first.txt\r\n4 5 # small\r\n\r\n#ST:70\r\n# a note\r\n20 1",
        ),
        ("gen/generatore.c", &program(r#"printf("%s %s\n", argv[1], argv[2]);"#)),
        ("gen/valida.c", &program(validator)),
        ("testo/first.txt", "1 2\n"),
        ("sol/soluzione.c", &with_files(&adder("a + b"))),
        ("sol/naive.c", &with_files(&adder("a"))),
    ]);
    let known = with_files(&adder("a == 1 ? 3 : a == 4 ? 9 : a == 20 ? 21 : 0"));
    assert_eq!(
        column(&scores(&bench, &known, "AC", 100.0), "tests", "name"),
        json!(["000", "001", "002"])
    );
    scores(&bench, &with_files(&adder("a == 4 ? 0 : a + b")), "WA", 70.0);
    bench.run("verify", &["problem"]).has_status(0).prints("naive.c");
    edit(&bench, "gen/GEN", "4 5", "11 5");
    assert_ne!(bench.run("verify", &["problem"]).prints("001").status, Some(0));
}

#[test]
fn a_reference_or_a_generator_that_cannot_run_is_told_why() {
    let bench = package(&[
        ("task.yaml", "name: sum\ntime_limit: 1\n"),
        ("gen/GEN", "1 2"),
        ("gen/generatore.sh", "#!/no/such/shell -e\necho $@"),
        ("sol/soluzione.c", &adder("a + b")),
    ]);
    refused(&bench).prints("generatore.sh: its `#!` line names `/no/such/shell`");
    edit(&bench, "gen/generatore.sh", "/no/such/shell", "/bin/sh");
    refused(&bench).prints("does not name input.txt: if it uses the standard streams");
    add(&bench, &[("sol/soluzione.c", &with_files(&adder("*(volatile long *)0")))]);
    assert!(!refused(&bench).prints("SIGSEGV").stderr.contains("standard streams"));
}

#[test]
fn each_score_type_has_its_own_rule() {
    // Outcomes of 0.5, 0.2, 1 and 0.
    let uneven = adder("a == 0 ? 50 : a == 1 ? 20 : a == 2 ? a + b : 0");
    for (kind, parameters, score) in [
        ("Sum", "10", 17.0),
        ("GroupMin", "[[60, 2], [30, 1], [10, 1]]", 42.0),
        ("GroupMul", "[[60, 2], [30, 1], [10, 1]]", 36.0),
        ("GroupMin", "[[60, '00[02]'], [40, 0*3]]", 30.0),
        ("GroupMin", "[{max_score: 10, testcases: ['001', '002']}]", 2.0),
        ("GroupThreshold", "[[60, 2, 0.5], [30, 1, 0.9], [10, 1, 5]]", 60.0),
    ] {
        scores(&checked(kind, parameters), &uneven, "WA", score);
    }
    let bench = checked("GroupThreshold", "[[100, 4, 2.5]]");
    scores(&bench, &adder("250"), "AC", 100.0);
    scores(&bench, &adder("251"), "AC", 0.0);
}

#[test]
fn a_checker_may_be_a_script_or_an_executable() {
    let bench = task(STREAMS);
    add(&bench, &[("cor/correttore", "#!/bin/sh\r\nread found < \"$3\"\r\necho \"0.$found\"\r\n")]);
    assert_eq!(judge_zipped(&bench, &adder("25")).has_verdict("AC").score(), 25.0);

    let bench = task(STREAMS);
    add(&bench, &[("check/checker.adb", "begin end;")]);
    refused(&bench).prints("checker.adb").prints("known language");
    let (source, binary) =
        (bench.write("checker.c", program(CHECKER)), bench.path("problem/check/checker"));
    let mut compiler = std::process::Command::new("cc");
    assert!(compiler.args(["-w", "-o"]).arg(binary).arg(source).status().unwrap().success());
    assert_eq!(judge_zipped(&bench, &adder("40")).has_verdict("AC").score(), 40.0);
}

#[test]
fn a_grader_is_linked_and_sets_the_languages() {
    let bench = task(STREAMS);
    let grader = format!("#include \"sum.h\"\n{}", adder("sum(a, b)"));
    let right = "#include \"sum.h\"\nlong sum(long a, long b) { return a + b; }";
    add(&bench, &[("sol/grader.c", &grader), ("sol/sum.h", "long sum(long, long);\n")]);
    add(&bench, &[("sol/solution.c", right), ("sol/other.py", "")]);
    scores(&bench, right, "AC", 100.0);
    scores(&bench, &adder("a + b"), "CE", 0.0);
    assert_ne!(bench.judge("sum.py", "print(1000)").report()["verdict"], "WA");
    bench.run("verify", &["problem"]).has_status(0);
    edit(&bench, "sol/grader.c", "sum.h", "sum.c");
    scores(&bench, right, "AC", 100.0);
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    refused(&task("output_only_testcases: 0")).prints("`output_only_testcases`");
    refused(&checked("Relative", "1")).prints("score type `Relative`");
    refused(&checked("GroupThreshold", "[[1, '0', 1], [1, '000', 2]]")).prints("thresholds");
    refused(&checked("GroupMin", "[[50, 4], [50, 1], [1]]"))
        .prints("does not have these tests")
        .prints("this is no subtask");
}

#[test]
fn all_faults_are_reported_at_once() {
    let bench = task("time_limit: soon\ninfile: a/b\nn_input: 4");
    add(&bench, &[("gen/GEN", "1\n# ST: many\n2\n3\n4\n5\n# ST: 10\n")]);
    refused(&bench)
        .prints("task.yaml:1:")
        .prints("no name for a file")
        .prints("says 4 tests")
        .prints("GEN:2:")
        .prints("in no subtask")
        .prints("has no points")
        .prints("has no tests")
        .prints("input4.txt")
        .prints("output4.txt");
    refused(&package(&[("task.yaml", "")])).prints("no settings");
}

/// A checker with a `testlib.h` of that text. It accepts any output that is at least the answer.
fn with_header(header: &str) -> Bench {
    let bench = task(STREAMS);
    let body = "END(number(argv[OUTPUT]) >= number(argv[5 - OUTPUT]));";
    let number =
        r#"long number(char *path) { long n; fscanf(fopen(path, "r"), "%ld", &n); return n; }"#;
    let header = format!("#include <stdio.h>\n{number}\n{header}\n");
    let checker = format!("#include \"testlib.h\"\n{}", program(body));
    add(&bench, &[("check/testlib.h", &header), ("check/checker.c", &checker)]);
    bench
}

#[test]
fn a_checker_is_judged_by_the_protocol_that_its_testlib_speaks() {
    let adapted = "#define OUTPUT 3\n#define END(good) puts(good ? \"1.0\" : \"0.0\")";
    let plain = "#define OUTPUT 2\n#define END(good) fputs(good ? \"ok\" : \"wrong\", stderr); return !(good)";
    for header in [adapted, plain, &format!("// translate: this comment\n{plain}")] {
        let bench = with_header(header);
        scores(&bench, &adder("a + b + 1"), "AC", 100.0);
        scores(&bench, &adder("a ? a + b : 1"), "WA", 75.0);
        bench.run("export", &["problem", "copy", "--format", "juiz"]).has_status(0);
        bench.run("run", &["--json", "copy", "attempt.c"]).has_verdict("WA");
    }
}

#[test]
fn an_outcome_of_0_beside_exit_status_0_is_accepted_in_no_format() {
    let checker = format!(
        "#include \"testlib.h\"\n{}",
        program(r#"int n; fscanf(fopen(argv[2], "r"), "%d", &n); printf("%g\n", n / 10.0);"#)
    );
    let polygon =
        polygon::minimal("", "<assets><checker><source path='checker.c'/></checker></assets>");
    for bench in [Bench::with_test("", "1 2", "3"), polygon] {
        add(&bench, &[("checker.c", &checker), ("testlib.h", "")]);
        scores(&bench, &adder("10"), "AC", 100.0);
        scores(&bench, &adder("0"), "WA", 0.0);
        scores(&bench, &adder("5"), "JE", 0.0).has_message("part credit");
    }
}

#[test]
fn an_outcome_may_be_off_by_rounding_but_may_not_be_a_percentage() {
    let bench = task(STREAMS);
    add(&bench, &[("check/checker", "#!/bin/sh\ncat \"$3\"\n")]);
    for (outcome, verdict, score) in
        [("1.000002", "AC", 100.0), ("-1e-9", "WA", 0.0), ("50", "JE", 0.0)]
    {
        scores(&bench, &program(&format!("puts(\"{outcome}\");")), verdict, score);
    }
}

#[test]
fn a_checker_includes_files_from_other_folders() {
    let bench = task(STREAMS);
    let checker = format!("#include \"lib/one.h\"\n{}", program("puts(OUTCOME);"));
    add(
        &bench,
        &[("cor/correttore.c", &checker), ("cor/lib/one.h", "#include \"../../gen/two.h\"")],
    );
    add(&bench, &[("gen/two.h", "#define OUTCOME \"0.5\"")]);
    scores(&bench, &adder("0"), "AC", 50.0);
}

#[test]
fn a_grader_that_forks_may_do_so_and_otherwise_nothing_may() {
    let bench = task(STREAMS);
    let sum = "int fork(void);\nlong sum(long a, long b) { return a + b; }";
    let forking = "int status; if (fork()) return wait(&status) < 0 || status;\nlong a,";
    let grader = format!("#include <sys/wait.h>\nlong sum(long, long);\n{}", adder("sum(a, b)"));
    add(&bench, &[("sol/grader.c", &grader.replace("long a,", forking))]);
    scores(&bench, sum, "AC", 100.0);
    add(&bench, &[("sol/grader.c", &grader)]);
    scores(&bench, &sum.replace("a + b", "fork() < 0 ? a + b : 0"), "AC", 100.0);
}

#[test]
fn a_generator_reads_the_files_of_the_task_that_it_names() {
    let generator = r#"int a, b;
        fscanf(fopen(argv[1], "r"), "%d", &a), fscanf(fopen("testo/b.tex", "r"), "%d", &b);
        printf("%d %d\n", a, b);"#;
    let bench =
        package(&[("task.yaml", STREAMS), ("gen/GEN", "att/a.txt"), ("output/output0.txt", "42")]);
    add(
        &bench,
        &[("gen/generator.c", &program(generator)), ("att/a.txt", "40"), ("testo/b.tex", "2")],
    );
    scores(&bench, &adder("a + b"), "AC", 100.0);
}

//! A package's own programs, and what it adds to submissions.

use crate::*;
use std::fs;

fn package(version: &str, settings: &str) -> Bench {
    let bench = Bench::kattis(version, settings);
    bench.doubles("secret", &[1, 100]);
    bench
}

#[test]
fn any_status_but_42_and_43_is_a_judge_error() {
    let bench = package(FINAL, "");
    bench.put("output_validator/v.c", "int main(void) { return 0; }");
    bench.submit(RIGHT).has_verdict("JE").has_message("42");
}

#[test]
fn legacy_uses_its_validator_only_if_it_says_so() {
    let bench = package(LEGACY, "");
    bench.put("output_validators/lenient.sh", "exit 42").put("submissions/accepted/a.c", RIGHT);
    bench.submit(WRONG_IF_LARGE).has_verdict("WA").prints("output_validators/ is passed over");
    bench.verify().prints("output_validators/ is passed over");
    bench.put("problem.yaml", "validation: custom").submit(WRONG_IF_LARGE).has_verdict("AC");
}

#[test]
fn a_validator_may_bring_its_own_scripts() {
    let beside = "#!/bin/sh\r\nexec \"$(dirname \"$0\")/judge\" \"$@\"\r\n";
    let layouts: [&[(&str, &str)]; 4] = [
        &[("build", "cc -w v.c -o run")],
        &[("build", "#!/bin/sh\ncc -w v.c -o judge && ln -s judge run")],
        &[("build", "cc -w v.c -o judge"), ("run", beside)],
        &[("run", "read output; read answer <\"$2\"; [ $output = $answer ] && exit 42; exit 43")],
    ];
    for files in layouts {
        let bench = package(FINAL, "");
        bench.put("output_validator/v.c", MARKING_VALIDATOR);
        for (name, contents) in files {
            bench.put(&format!("output_validator/{name}"), contents);
        }
        bench.submit(RIGHT).has_verdict("AC");
        bench.submit(WRONG_IF_LARGE).has_verdict("WA");
        assert_eq!(
            fs::read_dir(bench.path("problem/output_validator")).unwrap().count(),
            files.len() + 1
        );
    }
}

#[test]
fn a_build_script_that_fails_or_makes_nothing_is_the_packages_fault() {
    let bench = package(FINAL, "");
    bench.put("output_validator/build", "echo no luck >&2; exit 1");
    bench.submit(RIGHT).has_status(2).prints("its `build` script fails").prints("no luck");
    bench.put("output_validator/build", "true");
    bench.submit(RIGHT).has_status(2).prints("leaves no file named `run`");
}

#[test]
#[ignore = "needs Python and g++"]
fn scripts_can_call_python_and_both_compilers() {
    let bench = package(FINAL, "");
    bench.put("output_validator/build", "cc -c empty.c && c++ -o answer answer.cpp && python3 -V");
    bench.put("output_validator/empty.c", "int unused;");
    bench
        .put("output_validator/answer.cpp", "#include <iostream>\nint main() { std::cout << 42; }");
    let run = "#!/usr/bin/env python3\nimport subprocess, sys\n\
        sys.exit(int(subprocess.check_output(sys.path[0] + '/answer')))";
    bench.put("output_validator/run", run).submit(WRONG_IF_LARGE).has_verdict("AC");
}

#[test]
fn input_validators_get_their_arguments_constants_and_data() {
    let validator = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int count, char **args) {
            int n, least;
            fscanf(fopen("least.txt", "r"), "%d", &least);
            if (scanf("%d", &n) != 1 || n < least) return 43;
            return n <= (count > 1 ? atoi(args[1]) : {{most}}) ? 42 : 0;
        }"#;
    let bench = package(FINAL, "constants: {most: 100}");
    bench.put("input_validators/range/v.c", validator).put("input_validators/range/least.txt", "1");
    bench.put("input_validators/other.sh", "[ $# = 0 ] && exit 42");
    bench.put("input_validators/format.ctd", "INT(1, 100)").put("submissions/accepted/a.c", RIGHT);
    bench.verify().has_status(0).prints("does not run Checktestdata");
    bench.put("data/secret/test_group.yaml", "input_validator_args: {range: ['99']}");
    bench.verify().has_status(1).prints("secret/2");
}

#[test]
fn included_files_overwrite_submitted_ones_and_may_be_data() {
    let bench = package(FINAL, "constants: {factor: 2}");
    let driver = r#"#include <stdio.h>
        int scaled(int);
        int main(void) { int n; scanf("%d", &n); printf("%d\n", scaled(n)); }"#;
    bench.put("include/c/main.c", driver).put("include/c/factor.h", "#define FACTOR {{factor}}");
    bench.put("include/default/main.c", "no C at all");
    bench.write("work/factor.h", "#define FACTOR 3");
    bench.write("work/main.c", "int main(void) { return 1; }");
    bench.write("work/mine.c", "#include \"factor.h\"\nint scaled(int n) { return FACTOR * n; }");
    bench.run("run", &["--json", "problem", "work"]).has_verdict("AC");

    let reader = r#"#include <stdio.h>
        int main(void) {
            int n, factor, offset;
            fscanf(fopen("factor.txt", "r"), "%d", &factor);
            fscanf(fopen("offset.txt", "r"), "%d", &offset);
            scanf("%d", &n);
            printf("%d\n", factor * n + offset);
        }"#;
    let bench = package(FINAL, "");
    bench.put("include/default/factor.txt", "2");
    for (name, contents) in [("reader.c", reader), ("factor.txt", "3"), ("offset.txt", "0")] {
        bench.write(&format!("work/{name}"), contents);
    }
    bench.run("run", &["--json", "problem", "work"]).has_verdict("AC");
}

#[test]
#[ignore = "needs Python, Java and g++"]
fn drivers_entry_points_and_extensions_are_as_the_format_says() {
    let bench = package(FINAL, "");
    let cpp = "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }";
    assert_eq!(bench.judge("old.C", cpp).has_verdict("AC").report()["language"], "cpp");
    bench.judge("new.py3", "print(2 * int(input()))").has_verdict("AC");
    let deep = "def down(n): return n and down(n - 1)\nprint(2 * int(input()) + down(5000))";
    bench.judge("deep.py", deep).has_verdict("RE").prints("RecursionError");

    bench.put("submissions/accepted/two/main.py", "print(0)");
    bench.put("submissions/accepted/two/other.py", "print(2 * int(input()))");
    bench.put(
        "submissions/submissions.yaml",
        "accepted/two: {language: python3, entrypoint: other.py}",
    );
    bench.verify().has_status(0);
    bench.run("run", &["--json", "problem", "problem/submissions/accepted/two"]).has_verdict("AC");

    bench.put("include/python3/__main__.py", "import work\nprint(work.twice(int(input())))");
    bench.judge("work.py", "def twice(n): return 2 * n").has_verdict("AC");
    let driver = "public class Main { public static void main(String[] args) {
        System.out.println(Work.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let work = "public class Work { static int twice(int n) { return 2 * n; }
        public static void main(String[] args) {} }";
    bench.put("include/java/Main.java", driver).judge("Work.java", work).has_verdict("AC");
}

#[test]
fn a_file_named_after_the_problem_does_not_displace_the_main_one() {
    let bench = package(FINAL, "");
    bench.write("work/problem.c", "int twice(int n) { return 2 * n; }");
    bench.write("work/main.c", format!("int twice(int);\n{}", RIGHT.replace("2 * n", "twice(n)")));
    bench.run("run", &["--json", "problem", "work"]).has_verdict("AC");
}

#[test]
fn only_the_packages_own_submissions_get_constants() {
    let source = RIGHT.replace("2 * n", "{{factor}} * n");
    let bench = package(FINAL, "constants: {factor: 2}");
    bench.put("submissions/accepted/a.c", &source).verify().has_status(0);
    bench.submit(&source).has_verdict("CE");
}

#[test]
fn a_problem_may_take_only_some_languages() {
    package(FINAL, "languages: [python3, kotlin]")
        .submit(RIGHT)
        .has_status(2)
        .prints("does not take C");
    package(FINAL, "languages: [cgmp]").submit(RIGHT).has_verdict("AC");
}

#[test]
#[ignore = "needs Python and PyPy"]
fn python_runs_with_pypy_and_a_runner_may_search_for_it_and_fork() {
    let bench = package(FINAL, "");
    let source = "import sys\nprint(2 * int(input()) * (sys.implementation.name == 'pypy'))";
    bench.judge("a.py", source).has_verdict("AC");
    bench.judge_with("a.py", source, &["--language", "python"]).has_verdict("WA");
    let runner = "import os, pathlib, runpy
[own] = [it for it in pathlib.Path(__file__).parent.parent.rglob('*.py') if it.name != 'main.py']
print('', end='') if os.fork() and os.wait() else runpy.run_path(str(own), {'twice': 2})";
    bench.put("include/python3/runner/main.py", runner);
    bench.judge("a.py", "print(twice * int(input()))").has_verdict("AC");
}

#[test]
#[ignore = "needs g++"]
fn cpp_may_be_of_the_standard_that_problemtools_builds_to() {
    let source = format!("static_assert(__cplusplus > 202002);\n{RIGHT}");
    package(FINAL, "").judge("a.cpp", &source).has_verdict("AC");
}

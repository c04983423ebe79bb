//! Checkers and interactors, on answers and on garbage.

use crate::*;

const STRICT: &str = "return read == 1 && found == a + b ? 42 : 43;";

/// It has read the input into `a` and `b`, and tried to read the output into `found`.
fn juror(before: &str, ruling: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{\n\
         long a, b, found; fscanf(fopen(argv[1], \"r\"), \"%ld %ld\", &a, &b); {before}\n\
         int read = scanf(\"%ld\", &found); {ruling} }}"
    )
}

fn with_checker(ruling: &str) -> Bench {
    let bench = sums("");
    bench.write("problem/checker.c", juror("", ruling));
    bench
}

#[test]
fn a_flawed_checker_or_interactor_is_named() {
    let asks = "printf(\"%ld %ld\\n\", a, b); fflush(stdout);";
    for (role, before) in [("checker", ""), ("interactor", asks)] {
        let bench = sums("");
        let write = |flaw| {
            bench.write(&format!("problem/{role}.c"), juror(before, &format!("{flaw} {STRICT}")))
        };
        write("");
        is_spotless(&bench);
        for (flaw, status, said) in [
            ("if (read == EOF) abort();", 3, "fails on secret/0, given empty output\n"),
            ("if (read == 0) abort();", 3, "fails on secret/0, given garbage text, binary"),
            ("if (read == 1 && found < 0) abort();", 3, "fails on secret/0, given negative"),
            ("if (read == 1 && found > 9) abort();", 3, "fails on secret/0, given numbers of 40"),
            ("return 42;", 1, "accepts empty output, garbage text"),
            ("if (read == EOF) return 42;", 1, "accepts empty output\n"),
            ("if (read == 0) return 42;", 1, "accepts garbage text, binary garbage\n"),
        ] {
            write(flaw);
            verify(&bench).has_status(status).prints(&format!("the {role} `{role}.c` {said}"));
        }
    }
}

#[test]
fn a_checker_that_rejects_the_answers_fails_with_or_without_submissions() {
    let bench = with_checker("return 43;");
    let said =
        "failure: the checker `checker.c` rejects the answer of secret/0, secret/1, secret/2";
    verify(&bench).has_status(1).prints(said);
    std::fs::remove_dir_all(bench.path("problem/submissions")).unwrap();
    verify(&bench).has_status(1).prints(said);
}

#[test]
fn one_wrong_answer_among_right_ones_is_a_failure() {
    let bench = with_checker(STRICT);
    bench.write("problem/tests/secret/1.ans", "7");
    verify(&bench).has_status(1).prints("rejects the answer of secret/1\n");
}

#[test]
fn answers_that_are_no_outputs_fail_nothing() {
    for (answer, status) in [("", "ok"), ("any sum will do", "ok"), ("9", "warning")] {
        let bench = with_checker(STRICT);
        for test in 0..3 {
            bench.write(&format!("problem/tests/secret/{test}.ans"), answer);
        }
        assert_eq!(verify_json(&bench, 0)["status"], status, "{answer}");
    }
}

#[test]
fn empty_output_may_be_right_where_the_answer_is_empty() {
    let bench = Bench::with_test("", "0 0", "");
    bench.write("problem/checker.c", juror("", "return read == EOF ? 42 : 43;"));
    is_spotless(&bench);
}

#[test]
fn half_of_an_answer_is_tried() {
    let bench = Bench::with_test("", "1 2", "1 2");
    let ruling = "if (read != 1 || found != 1) return 43; return scanf(\"%ld\", &b) == 1 ? 42 : 1;";
    bench.write("problem/checker.c", juror("", ruling));
    verify(&bench).has_status(3).prints("given half of the answer");
}

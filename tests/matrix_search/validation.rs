//! A faulty input is named as such, and never blamed on the submission.

use crate::interactor::adversary::{TARGETS, supports};
use crate::judge::{Bench, ONE_GAME, juiz_run, submission};
use crate::validator::validate;

const FAULTY: [(&str, &str); 9] = [
    ("", "expected T"),
    ("1 51 1", "expected L"),
    ("1 1 2  5  5", "the input ends"),
    ("1 1 2  5  5 x", "found \"x\""),
    ("1 1 2  5  4 5", "row 0 does not decrease"),
    ("1 2 1  5  5 5", "column 0 does not decrease"),
    ("1 1 2  3  5 4", "not on the board"),
    ("1 1 1  5  5  5", "follows the last game"),
    ("adaptive 1 10 50 5000", "an adaptive board needs"),
];

#[test]
fn validator_names_each_fault() {
    assert_eq!(validate(ONE_GAME), Ok(()));
    for (input, message) in FAULTY.into_iter().chain([("1 2 2  9  9 5 5 1", "twice")]) {
        assert!(validate(input).unwrap_err().contains(message), "{input}");
    }
}

#[test]
fn validator_takes_the_adaptive_tests_that_the_interactor_plays() {
    for (rows, columns) in (1..=50).flat_map(|rows| (1..=50).map(move |c| (rows, c))) {
        let valid = validate(&format!("adaptive 1 {rows} {columns} 5000")).is_ok();
        assert_eq!(valid, supports(rows, columns), "{rows} x {columns}");
    }
    for target in [TARGETS.start() - 1, *TARGETS.start(), *TARGETS.end(), TARGETS.end() + 1] {
        let valid = validate(&format!("adaptive 1 50 50 {target}")).is_ok();
        assert_eq!(valid, TARGETS.contains(&target), "{target}");
    }
}

#[test]
fn a_faulty_input_is_not_the_submissions_fault() {
    let scratch = Bench::empty();
    for (input, _) in FAULTY {
        let file = scratch.write("input.txt", input);
        let output = juiz_run(&submission("partial/corner_walk.c"), Some(&file));
        assert_eq!(output.status.code(), Some(2), "{input}: {output:?}");
        assert!(String::from_utf8_lossy(&output.stdout).contains("bad input"), "{output:?}");
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("validator refuses"),
            "{output:?}"
        );
    }
}

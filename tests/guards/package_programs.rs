//! Compilers and a package's own programs are confined, and what they leave is not trusted.

use crate::probe::{DONE, Lab, PATIENT, REFUSED, SECRET, SOURCE, UNGUARDED};
use serde_json::json;
use std::net::TcpListener;

/// A package in which that program makes the attempts, and the submission makes none.
pub fn lab_with(program: &str) -> Lab {
    let mut lab = Lab::new(PATIENT);
    lab.test_keys = "args = [\"done\"]";
    lab.bench.write(&format!("problem/{program}"), SOURCE);
    lab
}

fn is_confined(program: &str) {
    let lab = lab_with(program);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let file = lab.secret("home/file");
    lab.guards_against(&[
        &["read", &file],
        &["write", &file],
        &["read", &lab.path("problem/problem.toml")],
        &["read", &lab.path("probe.c")],
        &["tcp", &listener.local_addr().unwrap().port().to_string()],
        &["signal", &std::process::id().to_string()],
        &["write-beside-program"],
    ]);
}

#[test]
fn a_checker_is_confined() {
    is_confined("checker.c");
}

#[test]
fn an_interactor_is_confined() {
    is_confined("interactor.c");
}

#[test]
fn a_validator_is_confined() {
    let mut lab = Lab::new(PATIENT);
    lab.test_keys = "args = [\"done\"]";
    lab.bench.write("problem/validator.c", format!("#define VALIDATOR\n{SOURCE}"));
    lab.bench.write("problem/submissions/accepted/probe.c", SOURCE);
    lab.plan(&[(&["read", &lab.secret("home/file")], DONE)]);
    lab.bench.run("verify", &["problem"]).has_status(0);
    let control = lab.bench.run("verify", &[UNGUARDED, &["problem"]].concat());
    assert_ne!(control.prints("0 read").status, Some(0));
}

#[test]
fn a_generator_is_confined() {
    let lab = Lab::new(PATIENT);
    lab.bench.write("problem/generators/probe.c", SOURCE);
    lab.bench.write("problem/submissions/accepted/probe.c", SOURCE);
    let line = json!(format!("probe.c read '{}'", lab.secret("home/file")));
    // The control comes first: what it leaves in the cache must not be used with isolation.
    for (result, options) in [(DONE, UNGUARDED), (REFUSED, &[])] {
        lab.write_package(&format!(
            "[[test]]\nname = \"made\"\ngenerate = {line}\noutput = \"{result}\""
        ));
        lab.judge(options).has_verdict("AC");
    }
}

#[test]
fn a_compiler_sees_no_test_data_and_no_other_submission() {
    let lab = Lab::new(PATIENT);
    lab.write_package("");
    lab.bench.add_test("secret/1", "", "");
    let answer = lab.secret("problem/tests/secret/1.ans");
    let other = lab.secret("other/solution.c");
    let print = "int puts(const char *); int main(void) { puts(text); }";
    let embeds = format!(
        "extern char text[]; {print}
         __asm__(\".data; text: .incbin \\\"{answer}\\\"; .byte 0; .text\");"
    );
    let includes =
        format!("#define {SECRET} \"{SECRET}\"\nchar *text =\n#include \"{other}\"\n;{print}");
    for source in [embeds, includes] {
        // The control comes first: what it leaves in the cache must not be used with isolation.
        lab.bench.judge_with("thief.c", &source, UNGUARDED).has_verdict("AC");
        lab.bench.judge("thief.c", &source).has_verdict("CE");
    }
}

#[test]
fn feedback_is_read_only_from_small_regular_files() {
    let lab = lab_with("checker.c");
    let file = lab.secret("home/judgemessage.txt");
    lab.plan(&[
        (&["message", "well done"], DONE),
        (&["message-link", &file], DONE),
        (&["feedback-link", &lab.path("home")], DONE),
        (&["message-fifo"], DONE),
        (&["long-message"], DONE),
    ]);
    let report = lab.judge(&[]).has_verdict("AC").report();
    let message = |index: usize| report["tests"][index]["message"].as_str().unwrap();
    assert_eq!([0, 1, 2, 3].map(message), ["well done", "", "", ""]);
    assert!((1..10_000).contains(&message(4).len()));
    assert_eq!(std::fs::read_to_string(file).unwrap(), SECRET, "cleaning up followed a link");
}

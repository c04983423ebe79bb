//! Calls that no program may make.

use crate::probe::{Attempt, DONE, FORKING, Lab, PATIENT, REFUSED, UNGUARDED};

/// Calls that even a container lets through.
const ORDINARY: &[Attempt] = &[
    &["ptrace"],
    &["memfd"],
    &["shared-memory"],
    &["semaphores"],
    &["messages"],
    &["process-group"],
    &["death-signal"],
];

/// Calls that a container, or the way a kernel was built, may refuse before juiz does.
const RARE: &[Attempt] = &[
    &["unshare"],
    &["clone-namespace"],
    &["setns"],
    &["clone3"],
    &["mount"],
    &["chroot"],
    &["process-memory"],
    &["bpf"],
    &["perf"],
    &["io_uring"],
    &["userfaultfd"],
    &["keyctl"],
    &["add_key"],
    &["vsock"],
    &["posix-queue"],
    #[cfg(target_arch = "x86_64")]
    &["foreign-abi"],
];

#[test]
fn dangerous_calls_return_an_error() {
    for settings in [PATIENT, FORKING] {
        Lab::new(settings).expect(REFUSED, &[ORDINARY, RARE].concat(), &[]);
    }
    Lab::new(PATIENT).expect(DONE, ORDINARY, UNGUARDED);
}

#[test]
fn a_checker_is_refused_the_same_calls() {
    let lab = crate::package_programs::lab_with("checker.c");
    lab.expect(REFUSED, &[ORDINARY, RARE].concat(), &[]);
}

#[test]
#[ignore = "needs a kernel with every one of these calls, and no container"]
fn on_a_full_kernel_the_rare_calls_get_through_without_isolation() {
    Lab::new(PATIENT).expect(DONE, RARE, UNGUARDED);
}

#[test]
fn nothing_can_be_typed_on_the_terminal() {
    let lab = Lab::new(PATIENT);
    for (result, options) in [(REFUSED, &[][..]), (DONE, UNGUARDED)] {
        lab.write_package(&format!(
            "[[test]]\nname = \"types\"\nargs = [\"type-on-terminal\"]\ndialogue = \"{result}\\n\""
        ));
        lab.judge(options).has_verdict("AC");
    }
}

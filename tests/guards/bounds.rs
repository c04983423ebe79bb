//! Everything that a run can use up is bounded. The control is the same attempt, made smaller.

use crate::probe::{FORKING, Lab, PATIENT};

/// Seconds for which a probe holds what it took: the judge ends it long before.
const HOLD: &str = "50";

#[test]
fn threads_are_bounded() {
    let lab = Lab::new(PATIENT);
    lab.allows(&[&["threads", "100"]]);
    lab.attempt(&["threads", "200", "0", HOLD]).has_verdict("RE").has_message("threads");
}

#[test]
fn processes_are_bounded() {
    let lab = Lab::new(FORKING);
    lab.allows(&[&["children", "20", "child", "0"]]);
    lab.attempt(&["children", "200", "child", HOLD]).has_verdict("RE").has_message("processes");
}

#[test]
fn stdout_is_bounded() {
    let lab = Lab::new(&format!("{PATIENT}output_limit = \"2MiB\""));
    lab.allows(&[&["print", "1", "1"]]);
    lab.attempt(&["print", "1", "3"]).has_verdict("OLE");
}

#[test]
fn little_of_stderr_is_kept() {
    let lab = Lab::new(PATIENT);
    lab.allows(&[&["print", "2", "4"]]);
    // Only a failed test's report holds its stderr.
    lab.plan(&[(&["print", "2", "4"], "something else")]);
    let finished = lab.judge(&[]);
    assert!(finished.has_verdict("WA").stdout.len() < 100_000);
}

#[test]
fn disk_bytes_are_bounded() {
    let lab = Lab::new(PATIENT);
    lab.allows(&[&["files", "2", "4"], &["unnamed-files", "2", "4"]]);
    for attempt in
        [&["files", "1", "70"][..], &["files", "10", "7"], &["unnamed-files", "10", "7", HOLD]]
    {
        lab.attempt(attempt).has_verdict("OLE").has_message("disk limit");
    }
}

#[test]
fn inodes_are_bounded() {
    let lab = Lab::new(PATIENT);
    lab.allows(&[&["files", "100"]]);
    lab.attempt(&["files", "8300"]).has_verdict("OLE").has_message("disk limit");
}

#[test]
fn the_memory_of_children_is_added_up() {
    let lab = Lab::new(&format!("{FORKING}memory_limit = 32"));
    lab.allows(&[&["memory", "1", "16", "0"]]);
    lab.attempt(&["memory", "4", "16", HOLD]).has_verdict("MLE");
}

fn children_are_charged(count: &str, milliseconds: &str, how: &str) {
    Lab::new(FORKING).allows(&[&["cpu", "1", milliseconds, how]]);
    let lab = Lab::new("time_limit = 0.5\nallow_processes = true");
    let report = lab.attempt(&["cpu", count, milliseconds, how]).has_verdict("TLE").report();
    assert!(report["tests"][0]["cpu_ms"].as_f64().unwrap() >= 500.0, "{report:#}");
}

#[test]
fn children_give_no_free_cpu_time() {
    for how in ["awaited", "unawaited", "orphaned", "ignored"] {
        children_are_charged("10", "150", how);
    }
}

#[test]
fn brief_children_give_no_free_cpu_time() {
    children_are_charged("300", "4", "awaited");
}

#[test]
#[ignore = "needs a cgroup"]
fn with_cgroups_even_brief_and_ignored_children_give_no_free_cpu_time() {
    children_are_charged("300", "4", "ignored");
}

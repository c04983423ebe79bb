//! Where reports may be written.

use crate::*;

#[test]
fn an_unwritable_path_is_refused_before_judging() {
    let bench = mixed_class();
    for option in ["--csv", "--junit", "--html"] {
        for path in ["absent/report", "class", "class/ana.c/report"] {
            let finished = run(&bench, &["class/ana.c", option, path]);
            assert_eq!(
                finished.has_status(2).prints(&format!("{path}: cannot write it")).stdout,
                ""
            );
        }
    }
    run(&bench, &["class/ana.c", "--csv", "same", "--html", "./same"])
        .has_status(2)
        .prints("two reports would go to this file");
    assert!(!bench.path("same").exists());
}

#[test]
fn a_report_never_overwrites_work() {
    let bench = mixed_class();
    for path in ["class/ana.c", "class/abel.zip", "problem/problem.toml"] {
        let before = read(&bench, path);
        run(&bench, &["--csv", path, "class/eva.c"]).has_status(2).prints("would overwrite");
        assert_eq!(read(&bench, path), before);
    }
}

#[test]
fn a_run_that_fails_leaves_the_earlier_report() {
    let bench = mixed_class();
    bench.write("grades.csv", "earlier");
    bench.write("problem/checker.c", BROKEN);
    run(&bench, &["--class", "class", "--csv", "grades.csv", "--html", "new.html"]).has_status(2);
    assert!(read(&bench, "grades.csv") == "earlier" && !bench.path("new.html").exists());
}

#[test]
fn a_full_disk_is_reported_and_costs_no_other_report() {
    let bench = mixed_class();
    run(&bench, &["class/ana.c", "--csv", "/dev/full", "--html", "a.html"])
        .has_status(2)
        .prints("make room on the disk");
    assert!(read(&bench, "a.html").ends_with("</html>\n"));
}

//! An export overwrites nothing, and one that fails leaves nothing.

use super::*;

fn entries(bench: &Bench, folder: &str) -> Vec<String> {
    let names = fs::read_dir(bench.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn refused(bench: &Bench, folder: &str, reason: &str) {
    let before = [entries(bench, ""), entries(bench, "problem")];
    bench.run("export", &["problem", folder, "--format", "kattis"]).has_status(2).prints(reason);
    assert_eq!([entries(bench, ""), entries(bench, "problem")], before);
}

#[test]
fn only_a_new_or_empty_folder_outside_the_package_will_do() {
    let bench = Bench::with_test("", "1", "1");
    bench.write("full/.hidden", "mine");
    std::os::unix::fs::symlink("problem/tests", bench.path("link")).unwrap();
    refused(&bench, "full", "not an empty folder");
    refused(&bench, "full/.hidden", "not an empty folder");
    refused(&bench, "full/.hidden/below", "cannot write it");
    refused(&bench, "problem", "inside the package");
    refused(&bench, "problem/new/deeper", "inside the package");
    refused(&bench, "link/new", "inside the package");
    refused(&bench, "absent/../problem/new", "`..`");
    assert_eq!(read(&bench, "full/.hidden"), "mine");

    fs::create_dir(bench.path("empty")).unwrap();
    for folder in ["empty", "new/deeper/"] {
        export(&bench, "problem", folder, "juiz");
        assert_eq!(entries(&bench, folder), ["problem.toml", "tests"]);
    }
    assert_eq!(entries(&bench, ""), ["empty", "full", "link", "new", "problem"]);
}

#[test]
fn a_failure_midway_leaves_nothing() {
    let bench = Bench::new(r#"test = [{ name = "made", generate = "make.c", output = "1" }]"#);
    add(&bench, &[("generators/make.c", &program("return 1;"))]);
    refused(&bench, "new/deeper", "it failed on the test `made`");
    fs::create_dir(bench.path("empty")).unwrap();
    refused(&bench, "empty", "it failed on the test `made`");
    assert!(entries(&bench, "empty").is_empty());
}

#[test]
fn what_kattis_could_not_judge_at_all_is_refused_by_name() {
    let bench = Bench::with_test("protocol = 'cms'\nmanager.copies = 2", "1", "");
    add(&bench, &[("interactor.c", &program(""))]);
    refused(&bench, "kattis", "several copies");
    export(&bench, "problem", "juiz", "juiz");
    assert!(read(&bench, "juiz/problem.toml").contains("[manager]\ncopies = 2\n"));
    let bench = Bench::new(r#"test = [{ name = "usage", exit = 1 }]"#);
    refused(&bench, "kattis", "no test that Kattis can run");
}

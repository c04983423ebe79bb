//! `juiz new`.

use crate::common::{Bench, Finished, juiz};
use std::fs;

pub const KINDS: [&str; 5] = ["batch", "checker", "interactive", "function", "dialogue"];

/// It runs nothing, and so takes no `--isolation`.
pub fn new(bench: &Bench, args: &[&str]) -> Finished {
    Finished::of(juiz().current_dir(bench.path("")).arg("new").args(args))
}

#[test]
fn each_kind_verifies_untouched_and_its_next_commands_work() {
    for kind in KINDS {
        let bench = Bench::empty();
        let made = new(&bench, &["it's new", "--kind", kind]);
        let verified = bench.run("verify", &["--strict", "it's new"]);
        verified.has_status(0).prints("wrong_answer/").prints("accepted/reference.c");
        let printed = format!("{}{}", verified.stdout, verified.stderr);
        assert!(!printed.to_lowercase().contains("warning"), "{kind}: {printed}");

        let commands = made.has_status(0).stdout.lines();
        let commands: Vec<_> = commands.filter_map(|line| line.strip_prefix("  juiz ")).collect();
        assert_eq!(commands.len(), 3, "{made:?}");
        for words in commands.into_iter().map(|command| shlex::split(command).unwrap()) {
            bench.run(&words[0], &words[1..]).has_status(0);
        }
        let page = fs::read_to_string(bench.path("it's new/statement.html")).unwrap();
        assert!(
            page.contains("<h1>It&#39;s new</h1>") && page.contains("<h2>Sample</h2>"),
            "{page}"
        );
    }
}

#[test]
fn fills_an_empty_folder_and_touches_no_other() {
    let bench = Bench::empty();
    fs::create_dir(bench.path("empty")).unwrap();
    new(&bench, &["empty"]).has_status(0);
    assert!(bench.path("empty/problem.toml").is_file());

    let mine = bench.write("used/statement.md", "mine");
    new(&bench, &["used"]).has_status(2).prints("not empty");
    new(&bench, &["used/statement.md"]).has_status(2).prints("cannot make it");
    assert_eq!(fs::read_to_string(mine).unwrap(), "mine");
    assert_eq!(fs::read_dir(bench.path("used")).unwrap().count(), 1);
}

#[test]
fn any_folder_name_makes_a_plain_title() {
    let bench = Bench::empty();
    for (folder, title) in [
        ("deep/two-sums_again/", "Two sums again"),
        ("é \"a\\b\"\nx = 1", "É \"a\\b\" x = 1"),
        ("\x1b[2J", "[2J"),
        ("--", "New problem"),
    ] {
        let made = new(&bench, &["--", folder]);
        assert!(!made.has_status(0).stdout.contains('\x1b'));
        let spec = fs::read_to_string(bench.path(folder).join("problem.toml")).unwrap();
        assert_eq!(spec.parse::<toml::Table>().unwrap()["title"].as_str(), Some(title));
    }
}

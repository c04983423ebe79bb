//! Slugs, which git's own settings send to a local repository.

use crate::common::{Bench, Finished};
use std::process::Command;

fn git(bench: &Bench, args: &[&str]) {
    let mut command = Command::new("git");
    command
        .current_dir(bench.path("remote/course/problems"))
        .env("GIT_CONFIG_GLOBAL", bench.path("gitconfig"));
    assert!(command.args(args).output().unwrap().status.success(), "{command:?}");
}

fn publish(bench: &Bench, word: &str) {
    let settings = format!(
        "check50:\n  checks:\n    says {word}:\n      - run: cat word.txt\n        stdout: {word}\n"
    );
    bench.write("remote/course/problems/week/hello/.cs50.yml", settings);
    git(bench, &["init", "--initial-branch=2030/x"]);
    git(bench, &["add", "."]);
    git(bench, &["commit", "-m", word]);
}

#[test]
#[ignore = "needs Python and git"]
fn a_slug_is_fetched_updated_and_kept_for_offline_use() {
    let bench = Bench::empty();
    let remote = bench.path("remote/");
    bench.write(
        "gitconfig",
        format!(
            "[user]\nname = Test\nemail = test@example.invalid\n[protocol \"https\"]\nallow = never\n[url \"file://{}\"]\ninsteadOf = https://github.com/\n",
            remote.display()
        ),
    );
    bench.write("work/word.txt", "one");
    let check = |slug: &str, options: &[&str]| {
        let mut command = bench.command("check", &[&[slug, "work"], options].concat());
        Finished::of(
            command
                .env("GIT_CONFIG_GLOBAL", bench.path("gitconfig"))
                .env("JUIZ_CACHE_DIR", bench.path("cache")),
        )
    };
    let slug = "Course/problems/2030/x/week/hello";
    publish(&bench, "one");
    git(&bench, &["branch", "2030/xx"]);
    git(&bench, &["branch", "203"]);

    check(slug, &["--offline"]).has_status(2).prints("without --offline");
    check(slug, &["--local"]).has_status(0).prints(":) says one");
    publish(&bench, "two");
    check(slug, &["--offline"]).has_status(0).prints(":) says one");
    check(slug, &[]).has_status(1).prints(":( says two");
    check("course/problems/2030/xx/week/hello", &[]).has_status(0);

    check("course/problems/2030/x/week/helo", &[])
        .has_status(2)
        .prints("did you mean `week/hello`?");
    check("course/problems/1999/x/week/hello", &[]).has_status(2).prints("no branch");
    check(slug, &["--dev"]).has_status(2).prints("check the path");
    std::fs::remove_dir_all(remote).unwrap();
    check(slug, &[]).has_status(2).prints("--offline uses what was downloaded");
    check(slug, &["--offline"]).has_status(1).prints(":( says two");
}

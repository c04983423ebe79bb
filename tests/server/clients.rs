//! Real clients of the Contest API, pointed at loopback.

use crate::common::{A_PLUS_B_IN_C, Bench, Finished};
use crate::contest::{WRONG, past_contest};
use crate::site::Server;
use serde_json::Value;
use std::fs;
use std::process::Command;

fn played() -> (Bench, Server) {
    let bench = past_contest("");
    let server = Server::start(&bench, &[]);
    for (team, minute, source) in
        [("red", 10, WRONG), ("red", 20, A_PLUS_B_IN_C), ("blue", 250, A_PLUS_B_IN_C)]
    {
        server.client("jury").backdate(team, "sum", minute, source);
    }
    (bench, server)
}

fn run(bench: &Bench, folder: &str, program: &str, args: &[&str]) {
    let mut command = Command::new(program);
    command.args(args).args(["--username", "jury", "--password", "jury-secret"]);
    command.current_dir(bench.path(folder)).env("no_proxy", "127.0.0.1");
    command.env("TMPDIR", bench.path("")).env("XDG_CONFIG_HOME", bench.path("none"));
    Finished::of(&mut command).has_status(0);
}

#[test]
#[ignore = "needs bapctools"]
fn bt_draws_statistics_and_downloads_sources() {
    let (bench, server) = played();
    bench.write("bt/contest.yaml", "contest_id: site\n");
    bench.write("bt/sum/problem.yaml", "problem_format_version: 2025-09\nname: Sum\n");
    for verb in ["solve_stats", "download_submissions"] {
        run(&bench, "bt", "bt", &[verb, "--no-bar", "--api", &server.url]);
    }
    // Three submissions: one team's solve, and one that is frozen.
    let statistics = fs::read_to_string(bench.path("bt/solve_stats/problem_stats.tex")).unwrap();
    assert!(statistics.contains(r"\printsolvestats{3}{1}{1}"), "{statistics}");
    let sources = |folder: &str| -> Vec<_> {
        let entries = fs::read_dir(bench.path("bt/submissions/sum").join(folder)).unwrap();
        entries.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
    };
    assert_eq!(sources("accepted"), [A_PLUS_B_IN_C; 2]);
    assert_eq!(sources("wrong_answer"), [WRONG]);
}

#[test]
#[ignore = "needs xcpcio"]
fn clics_archiver_saves_the_whole_contest() {
    let (bench, server) = played();
    let (api, jury) = (format!("{}/api", server.url), server.client("jury"));
    run(&bench, "", "clics-archiver", &["--base-url", &api, "--contest-id", "site", "-o", "out"]);
    let saved = |name: &str| fs::read(bench.path("out").join(name)).unwrap();
    for name in ["problems", "teams", "state", "submissions", "judgements", "runs"] {
        let kept: Value = serde_json::from_slice(&saved(&format!("{name}.json"))).unwrap();
        assert_eq!(kept, jury.fetch(name).json());
    }
    assert_eq!(saved("event-feed.ndjson"), jury.fetch("event-feed?stream=false").body);
    assert_eq!(saved("submissions/3/files.zip"), jury.fetch("submissions/3/files").body);
}

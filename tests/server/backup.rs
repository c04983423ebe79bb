//! A backup that is taken while serving restores whole.

use crate::common::{A_PLUS_B_IN_C, Bench, Finished, juiz};
use crate::postgres::Cluster;
use crate::site::{Server, bench};
use std::fs;
use std::os::unix::fs::PermissionsExt;

const WRONG: &str = "int main(void) {}";

fn back_up(bench: &Bench, args: &[&str]) -> Finished {
    Finished::of(juiz().current_dir(bench.path("")).arg("backup").args(args))
}

/// Leaves submission 1 judged, 2 queued and 3 behind it, with a server that judges nothing.
fn serve_with_jobs_waiting(bench: &Bench, options: &[&str]) -> Server {
    let server = Server::start(bench, options);
    let red = server.client("red");
    assert_eq!(red.verdict(&red.submit("sum", WRONG)), "WA");
    drop(server);
    let server = Server::start(bench, &[options, &["--workers", "0"]].concat());
    let red = server.client("red");
    assert_eq!([red.submit("sum", A_PLUS_B_IN_C), red.submit("sum", WRONG)], ["2", "3"]);
    server
}

/// Without the CSV, so that the accounts are the backup's own.
fn restores_whole(bench: &Bench, original: &Server, options: &[&str]) {
    let args = [&["site", "--listen", "127.0.0.1:0"], options].concat();
    let restored = Server::of(&mut bench.command("serve", &args));
    let (before, red) = (original.client("red"), restored.client("red"));
    assert_eq!(red.list("submissions")[..3], before.list("submissions")[..3]);
    assert_eq!(red.list("judgements")[0], before.list("judgements")[0]);
    // New rows and new jobs must get numbers past the restored ones.
    let new = red.submit("sum", A_PLUS_B_IN_C);
    assert_eq!(["1", "2", "3", &new].map(|id| red.verdict(id)), ["WA", "AC", "WA", "AC"]);
    for submission in red.list("submissions") {
        red.verdict(submission["id"].as_str().unwrap());
    }
}

#[test]
fn a_backup_of_sqlite_restores_with_its_queue() {
    let bench = bench();
    let server = serve_with_jobs_waiting(&bench, &[]);
    std::thread::scope(|scope| {
        let blue = server.client("blue");
        scope.spawn(move || (0..10).for_each(|_| drop(blue.submit("sum", WRONG))));
        back_up(&bench, &["kept/it's ?#1"]).has_status(0).prints("kept/it's ?#1");
    });
    let mode = |path: &str| bench.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("kept/it's ?#1"), mode("kept/it's ?#1/juiz.db")], [0o700, 0o600]);
    fs::rename(bench.path("kept/it's ?#1"), bench.path("restored")).unwrap();
    assert_eq!(fs::read_dir(bench.path("kept")).unwrap().count(), 0);
    restores_whole(&bench, &server, &["--data", "restored"]);
}

#[test]
fn a_backup_replaces_nothing_and_leaves_nothing_when_it_fails() {
    let bench = bench();
    back_up(&bench, &["copy"]).has_status(2).prints("--data").prints("pg_dump");
    for contents in ["", "this is no database"] {
        bench.write("other/juiz.db", contents);
        back_up(&bench, &["out/copy", "--data", "other"]).has_status(2).prints("cannot copy it");
        assert_eq!(fs::read_dir(bench.path("out")).unwrap().count(), 0);
    }
    // Killed, it leaves all that it wrote in SQLite's log.
    drop(Server::start(&bench, &[]));
    for taken in ["site", "juiz-data", "accounts.csv"] {
        back_up(&bench, &[taken]).has_status(2).prints("replaces nothing");
    }
    back_up(&bench, &["out/"]).has_status(0);
    let args = ["site", "--listen", "127.0.0.1:0", "--data", "out"];
    assert!(Server::of(&mut bench.command("serve", &args)).client("red").list("teams").len() >= 2);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_dump_of_postgres_restores_with_its_queue() {
    let (bench, cluster) = (bench(), Cluster::new());
    cluster.add_role("juiz_worker");
    let server = serve_with_jobs_waiting(&bench, &["--database", &cluster.url()]);
    cluster.copy_to("restored");
    let url = cluster.url_of("owner", "restored");
    let last_job = cluster.ask("SELECT last_value FROM pgmq.q_juiz_msg_id_seq");
    let restored = cluster.ask_at(&url, "SELECT last_value FROM pgmq.q_juiz_msg_id_seq");
    assert!(last_job != "1" && restored == Ok(last_job), "{restored:?}");
    restores_whole(&bench, &server, &["--database", &url]);
}

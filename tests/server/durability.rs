//! What has been acknowledged is judged once, whatever is killed, paused or restarted.

use crate::common::{A_PLUS_B_IN_C, Bench};
use crate::postgres::Cluster;
use crate::site::{Client, Server, Worker, bench, eventually};
use rustix::process::{Pid, Signal, kill_process};
use std::sync::Mutex;
use std::thread::{scope, sleep};
use std::time::Duration;

/// Right, after a wait, and with more blank space than a pipe holds: it ends only if it is read.
const SLOW: &str = r#"
#include <stdio.h>
#include <unistd.h>
int main(void) { long a, b; scanf("%ld %ld", &a, &b); usleep(600000); printf("%3000000ld\n", a + b); }
"#;
const NOW: &str = "extract(epoch FROM clock_timestamp()) * 1000";

/// With enough tests that [`SLOW`] can be caught between its first and its last.
fn slow_bench() -> Bench {
    let bench = bench();
    for name in ["a", "b", "c"] {
        bench.write(&format!("site/sum/tests/secret/{name}.in"), "1 1\n");
        bench.write(&format!("site/sum/tests/secret/{name}.ans"), "2\n");
    }
    bench
}

fn wait_for_a_run(client: &Client) {
    let is_running = || client.get("/metrics").text().contains("{state=\"running\"} 1");
    eventually("a run", || is_running().then_some(()));
}

fn wait_for_mid_run(cluster: &Cluster) {
    let running = "SELECT count(*) FROM judgements WHERE progress LIKE '%AC%'";
    eventually("a run", || (cluster.ask(running) == "1").then_some(()));
}

fn signal(worker: &Worker, signal: Signal) {
    kill_process(Pid::from_child(&worker.process.0), signal).unwrap();
}

/// Submits until that fails, or the queue is full, and notes what was acknowledged.
fn keep_submitting(client: &Client, acknowledged: &Mutex<Vec<String>>) {
    let parts = [("problem", None, &b"sum"[..]), ("code[]", Some("a.c"), A_PLUS_B_IN_C.as_bytes())];
    let (kind, body) = crate::site::multipart(&parts);
    while let Ok(reply) = client.try_send("POST", "/api/contests/site/submissions", kind, &body)
        && reply.status < 300
    {
        acknowledged.lock().unwrap().push(reply.json()["id"].as_str().unwrap().into());
    }
}

/// Calls `disaster` while one submission runs and others are arriving. Returns those acknowledged.
fn amid_submissions(server: Server, disaster: impl FnOnce(&mut Server)) -> (Server, Vec<String>) {
    let (mut server, acknowledged) = (server, Mutex::new(Vec::new()));
    let [red, blue] = ["red", "blue"].map(|team| server.client(team));
    let slow = red.submit("sum", SLOW);
    wait_for_a_run(&red);
    scope(|scope| {
        scope.spawn(|| keep_submitting(&blue, &acknowledged));
        eventually("submissions", || (acknowledged.lock().unwrap().len() >= 2).then_some(()));
        disaster(&mut server);
    });
    (server, [vec![slow], acknowledged.into_inner().unwrap()].concat())
}

/// One that was stored without being acknowledged must be judged too.
fn all_are_accepted_once(server: &Server, acknowledged: &[String]) {
    let jury = server.client("jury");
    acknowledged.iter().for_each(|id| assert_eq!(jury.verdict(id), "AC"));
    let stored = jury.list("submissions");
    stored.iter().for_each(|it| assert_eq!(jury.verdict(it["id"].as_str().unwrap()), "AC"));
    assert_eq!(jury.list("judgements").len(), stored.len());
}

fn survives_kill_9(options: &[&str]) {
    let bench = slow_bench();
    let options = [options, &["--workers", "1"]].concat();
    let kill = |server: &mut Server| server.process.0.kill().unwrap();
    let (killed, acknowledged) = amid_submissions(Server::start(&bench, &options), kill);
    drop(killed);
    all_are_accepted_once(&Server::start(&bench, &options), &acknowledged);
}

#[test]
fn submissions_survive_kill_9_of_a_server_on_sqlite() {
    survives_kill_9(&[]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn submissions_survive_kill_9_of_a_server_on_postgres() {
    let cluster = Cluster::new();
    survives_kill_9(&["--database", &cluster.url()]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn submissions_survive_a_restart_and_a_crash_of_the_database() {
    let (bench, cluster) = (slow_bench(), Cluster::new());
    let options = ["--database", &cluster.url(), "--workers", "0"];
    let mut server = Server::start(&bench, &options);
    let _worker = Worker::start(&bench, &cluster.url());
    for mode in ["fast", "immediate"] {
        let acknowledged;
        (server, acknowledged) = amid_submissions(server, |server| {
            cluster.stop(mode);
            server.anonymous().get("/health").is(503, "database");
            cluster.start();
        });
        all_are_accepted_once(&server, &acknowledged);
    }
    let locks = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'";
    eventually("the server's lock", || (cluster.ask(locks) == "1").then_some(()));
    let second = bench.run("serve", &[&["site", "--listen", "127.0.0.1:0"], &options[..]].concat());
    second.has_status(2).prints("another server is using this database");
}

/// Stops a worker in mid-run, and sees another finish its job.
fn lose_a_worker(how: Signal, then: impl FnOnce(&Worker)) {
    let (bench, cluster) = (slow_bench(), Cluster::new());
    let server = Server::start(&bench, &["--database", &cluster.url(), "--workers", "0"]);
    let mut workers = [(); 2].map(|()| Worker::start(&bench, &cluster.url()));
    let red = server.client("red");
    let id = red.submit("sum", SLOW);
    wait_for_mid_run(&cluster);
    let busy = cluster.ask("SELECT worker FROM judgements");
    workers.sort_by_key(|worker| worker.name() != busy);
    let [lost, other] = &workers;
    signal(lost, how);
    let lost_at = cluster.number(&format!("SELECT {NOW}"));
    let lease_end = cluster.number("SELECT extract(epoch FROM vt) * 1000 FROM pgmq.q_juiz");

    assert_eq!(red.verdict(&id), "AC");
    let resumed = cluster.number("SELECT started FROM judgements");
    assert!(lease_end <= lost_at + 15_000.0 && lease_end <= resumed + 1.0);
    assert!(resumed - lost_at < 30_000.0, "{} ms", resumed - lost_at);
    let recorded = cluster.ask("SELECT * FROM judgements, reports");
    then(lost);
    assert_eq!(cluster.ask("SELECT * FROM judgements, reports"), recorded);
    let outcome = "SELECT attempts, worker, (SELECT count(*) FROM pgmq.q_juiz) FROM judgements";
    assert_eq!(cluster.ask(outcome), format!("2|{}|0", other.name()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_killed_workers_job_resumes_within_30_seconds() {
    lose_a_worker(Signal::KILL, |_| ());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_that_wakes_after_its_lease_has_its_verdict_refused() {
    lose_a_worker(Signal::STOP, |paused| {
        signal(paused, Signal::CONT);
        paused.wait_for("this attempt is stale");
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_short_pause_is_not_the_submissions_time() {
    let (bench, cluster) = (slow_bench(), Cluster::new());
    let server = Server::start(&bench, &["--database", &cluster.url(), "--workers", "0"]);
    let (worker, red) = (Worker::start(&bench, &cluster.url()), server.client("red"));
    let id = red.submit("sum", SLOW);
    wait_for_mid_run(&cluster);
    signal(&worker, Signal::STOP);
    // Past the 3 s for which a run with a limit of 1 s may wait.
    sleep(Duration::from_secs(4));
    signal(&worker, Signal::CONT);
    assert_eq!(red.verdict(&id), "AC");
}

fn three_failures_cost_nothing(options: &[&str], attempts: impl Fn() -> usize, bench: &Bench) {
    let checker = r#"
        #include <stdio.h>
        int main(void) { long said = 0; scanf("%ld", &said); return said == 13 ? 1 : 42; }
    "#;
    bench.write("site/sum/checker.c", checker);
    bench.write("site/contest.toml", "ranking = 'icpc'\n");
    let usual = ["site", "--accounts", "accounts.csv", "--listen", "127.0.0.1:0", "--workers", "1"];
    let mut serve = bench.command("serve", &[&usual, options].concat());
    let server = Server::of(serve.stderr(std::fs::File::create(bench.path("log")).unwrap()));
    let [red, blue] = ["red", "blue"].map(|team| server.client(team));
    let unlucky = red.submit("sum", "#include <stdio.h>\nint main(void) { puts(\"13\"); }");
    let later = [&red, &blue].map(|team| (team, team.submit("sum", A_PLUS_B_IN_C)));
    assert_eq!(red.verdict(&unlucky), "JE");
    assert_eq!(attempts(), 3);
    later.iter().for_each(|(team, id)| assert_eq!(team.verdict(id), "AC"));
    let board = red.get("/api/contests/site/scoreboard").json();
    let rows = board["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 2);
    for row in rows {
        let cell = &row["problems"][0];
        assert!(cell["num_judged"] == 1 && row["score"]["total_time"] == cell["time"], "{row}");
    }
}

#[test]
fn a_job_that_fails_three_times_is_a_judge_error_on_sqlite() {
    let bench = bench();
    let log = || std::fs::read_to_string(bench.path("log")).unwrap();
    three_failures_cost_nothing(&[], || log().matches("submission 1, attempt").count(), &bench);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_job_that_fails_three_times_is_a_judge_error_on_postgres() {
    let cluster = Cluster::new();
    let attempts = || cluster.number("SELECT attempts FROM judgements WHERE id = 1") as usize;
    three_failures_cost_nothing(&["--database", &cluster.url()], attempts, &bench());
}

#[test]
fn a_job_under_which_three_servers_die_is_a_judge_error() {
    let bench = slow_bench();
    for round in 0..3 {
        let server = Server::start(&bench, &["--workers", "1"]);
        let red = server.client("red");
        if round == 0 {
            red.submit("sum", SLOW);
        }
        wait_for_a_run(&red);
    }
    let server = Server::start(&bench, &[]);
    let red = server.client("red");
    assert_eq!(red.verdict("1"), "JE");
    assert_eq!(red.verdict(&red.submit("sum", A_PLUS_B_IN_C)), "AC");
}

#[test]
fn an_orderly_stop_costs_a_job_no_attempt() {
    let bench = slow_bench();
    let mut id = None;
    for _ in 0..3 {
        let mut server = Server::start(&bench, &["-j", "1"]);
        id.get_or_insert_with(|| server.client("red").submit("sum", SLOW));
        wait_for_a_run(&server.anonymous());
        kill_process(Pid::from_child(&server.process.0), Signal::TERM).unwrap();
        server.process.0.wait().unwrap();
    }
    assert_eq!(Server::start(&bench, &[]).client("red").verdict(&id.unwrap()), "AC");
}

//! Submissions of several files, and where they start.

use crate::site::{Client, Reply, Server, bench};

fn send(client: &Client, files: &[(&str, &str)], entry: &str) -> Reply {
    let mut parts = vec![("problem", None, &b"sum"[..]), ("entry_point", None, entry.as_bytes())];
    parts.extend(files.iter().map(|(name, text)| ("code[]", Some(*name), text.as_bytes())));
    client.post_multipart("/api/contests/site/submissions", &parts)
}

#[track_caller]
fn is_accepted(client: &Client, files: &[(&str, &str)], entry: &str) {
    assert_eq!(client.verdict(send(client, files, entry).json()["id"].as_str().unwrap()), "AC");
}

#[test]
fn a_module_named_after_the_problem_does_not_displace_the_main_file() {
    let bench = bench();
    let server = Server::start(&bench, &[]);
    let main = format!(
        "long add(long, long);{}",
        crate::common::A_PLUS_B_IN_C.replace("a + b", "add(a, b)")
    );
    let files = [("main.c", &*main), ("sum.c", "long add(long a, long b) { return a + b; }")];
    is_accepted(&server.client("red"), &files, "whatever");
}

#[test]
#[ignore = "needs Python"]
fn a_script_starts_where_its_sender_says_or_is_refused_if_that_is_unclear() {
    let bench = bench();
    let server = Server::start(&bench, &[]);
    let (red, module) = (server.client("red"), "def add(line): return sum(map(int, line.split()))");
    let user = |name: &str| format!("import {name}\nprint({name}.add(input()))");
    is_accepted(&red, &[("main.py", &user("sum")), ("sum.py", module)], "");
    is_accepted(&red, &[("start.py", &user("main")), ("main.py", module)], "start.py");
    let unclear = [("a.py", "print(1)"), ("b.py", "x = 1")];
    send(&red, &unclear, "").is(400, "could start in");
    send(&red, &unclear, "c.py").is(400, "lacks its entry point");
}

//! Starting a server: what it refuses, and what it makes.

use crate::site::{Server, bench};

#[test]
fn what_cannot_be_served_is_refused_with_its_remedy() {
    let bench = bench();
    let refused = |args: &[&str], part: &str| {
        let finished = bench.run("serve", &[&["site", "--listen", "127.0.0.1:0"], args].concat());
        finished.has_status(2).prints(part);
        finished.stderr
    };
    refused(&["--isolation", "none"], "juiz doctor");
    assert!(
        !refused(&["--database", "mysql://a:hunter2@b/c"], "postgres://USER").contains("hunter2")
    );
    refused(&["--data", "accounts.csv/data"], "--data");
    bench.write("bad.csv", "username,password,role\n\na,,team\nA,x,judge\n");
    let faults = refused(&["--accounts", "bad.csv"], "line 3: the password is empty");
    assert!(
        faults.contains("line 4: `A` is listed already") && faults.contains("line 4: the role"),
        "{faults}"
    );

    let server = Server::start(&bench, &[]);
    refused(&[], "another server is using this folder");
    let taken = server.url.trim_start_matches("http://");
    bench.run("serve", &["site", "--listen", taken]).has_status(2).prints("--listen");
    drop(server);
    bench.write("site/contest.toml", "rankng = 'ioi'");
    refused(&[], "did you mean `ranking`");
}

//! What the API's tests share: a contest in the past, and ways to submit to it.

use crate::common::Bench;
use crate::site::{Client, Reply, bench};
use base64::Engine;
use serde_json::{Value, json};
use std::io::{Cursor, Write};

pub const SUBMISSIONS: &str = "/api/contests/site/submissions";
/// Passes the sample of `sum`, and echoes the secret test wherever it can.
pub const WRONG: &str = r#"#include <stdio.h>
int main(void) { long a; scanf("%ld", &a); fprintf(stderr, "%ld\n", a); printf("%ld\n", a == 1 ? 3 : a); }
"#;

/// Five hours from midnight, and still frozen since four o'clock.
pub fn past_contest(settings: &str) -> Bench {
    let bench = bench();
    let times = "start = 2020-01-01T00:00:00Z\nend = '5h'\nfreeze = '1h'\n";
    bench.write("site/contest.toml", format!("{times}{settings}"));
    bench
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The specification's body for a submission to `sum`.
pub fn zipped(files: &[(&str, &[u8])]) -> Value {
    let data = base64::prelude::BASE64_STANDARD.encode(zip(files));
    json!({ "problem_id": "sum", "files": [{ "data": data }] })
}

pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// One property of each object.
pub fn column(objects: &[Value], name: &str) -> Value {
    objects.iter().map(|object| object[name].clone()).collect()
}

impl Client {
    /// A path within the contest.
    pub fn fetch(&self, path: &str) -> Reply {
        self.get(&format!("/api/contests/site/{path}"))
    }

    /// As an admin, submits for a team at that minute of [`past_contest`], and waits for the verdict.
    #[track_caller]
    pub fn backdate(&self, team: &str, problem: &str, minute: u32, source: &str) -> String {
        let time = format!("2020-01-01T{:02}:{:02}:30Z", minute / 60, minute % 60);
        let more = json!({ "team_id": team, "problem_id": problem, "time": time });
        let sent = self.post_json(SUBMISSIONS, &with(zipped(&[("a.c", source.as_bytes())]), more));
        let id = sent.json()["id"].as_str().unwrap().to_owned();
        self.verdict(&id);
        id
    }

    pub fn thaw(&self) -> Reply {
        let body = json!({ "id": "site", "scoreboard_thaw_time": "2020-01-02T00:00:00Z" });
        let body = body.to_string();
        self.try_send("PATCH", "/api/contests/site", "application/json", body.as_bytes()).unwrap()
    }

    /// The same account, by a new session's token.
    pub fn in_session(&self) -> Self {
        let token = self.post_json("/api/session", &json!({})).json()["token"].clone();
        Self { headers: Vec::new(), ..self.clone() }
            .with_header("authorization", &format!("Bearer {}", token.as_str().unwrap()))
    }
}

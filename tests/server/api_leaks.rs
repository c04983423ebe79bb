//! What must show through no endpoint. An admin sees each of them, so the search can succeed.

use crate::common::A_PLUS_B_IN_C;
use crate::contest::{WRONG, column, past_contest};
use crate::site::{Client, SECRETS, Server, bench};
use base64::Engine;
use serde_json::json;

/// The text of every answer that the API gives, about submission 1 among the rest.
fn everything(client: &Client) -> String {
    let access = client.fetch("access").json();
    let listed = access["endpoints"].as_array().unwrap().iter();
    let listed = listed.flat_map(|endpoint| {
        let name = endpoint["type"].as_str().unwrap();
        ["", "?public=0", "/1", "/1-1", "/1-2"].map(|end| format!("{name}{end}"))
    });
    let others = "account problems/sum event-feed?stream=false judgements?submission_id=1 \
        runs?judgement_id=1 submissions/1/files submissions/1/source-code submissions/1/progress";
    let paths = listed.chain(others.split(' ').map(Into::into));
    let within = paths.map(|path| client.fetch(&path).text());
    within.chain(["/api/contests", "/metrics"].map(|path| client.get(path).text())).collect()
}

#[test]
fn secret_tests_sources_and_passwords_stay_secret() {
    let bench = bench();
    let server = Server::start(&bench, &[]);
    let [red, blue, jury] = ["red", "blue", "jury"].map(|name| server.client(name));
    assert_eq!(red.verdict(&red.submit("sum", WRONG)), "WA");
    let source = base64::prelude::BASE64_STANDARD.encode(WRONG);
    let (whole, own) = (everything(&jury), everything(&red));
    assert!(whole.contains(&source) && own.contains(&source) && whole.contains("\"jury\""));
    assert!(!whole.contains("-secret") && !whole.contains("argon2"));
    let others = [everything(&blue), everything(&server.anonymous())];
    for secret in SECRETS {
        assert!(whole.contains(secret), "{secret}");
        assert!(others.iter().chain([&own]).all(|text| !text.contains(secret)), "{secret}");
    }
    for part in [&*source, "a.c", "\"jury\"", "\"judgement_id\":"] {
        assert!(whole.contains(part) && others.iter().all(|text| !text.contains(part)), "{part}");
    }
    blue.fetch("submissions/1/files").is(403, "another team's");
    server.anonymous().fetch("submissions/1/files").is(401, "log in");
}

#[test]
fn a_frozen_result_changes_nothing_that_others_see() {
    let seen_after = |source: &str| {
        let bench = past_contest("");
        let server = Server::start(&bench, &[]);
        server.client("jury").backdate("red", "sum", 250, source);
        assert_eq!(column(&server.client("red").list("judgements"), "id"), json!(["1"]));
        let clock = regex::Regex::new(r"\d[\d-]+T[\d:.+]+|\d+:\d\d:\d\d\.\d+|\d\.\d+").unwrap();
        [server.client("blue"), server.anonymous(), server.client("jury")]
            .map(|client| clock.replace_all(&everything(&client), "").into_owned())
    };
    let (right, wrong) = (seen_after(A_PLUS_B_IN_C), seen_after(WRONG));
    assert_eq!(right[..2], wrong[..2]);
    assert_ne!(right[2], wrong[2]);
}

#[test]
fn problems_are_unknown_until_the_start() {
    let bench = bench();
    bench.write("site/contest.toml", "start = 2900-01-01T00:00:00Z");
    let server = Server::start(&bench, &[]);
    let (red, jury) = (server.client("red"), server.client("jury"));
    jury.backdate("red", "sum", 0, WRONG);
    let note = json!({ "text": "a hint", "problem_id": "sum" });
    jury.post_json("/api/contests/site/clarifications", &note).json();
    let [whole, team, public] = [&jury, &red, &server.anonymous()].map(everything);
    for part in ["\"sum\"", "A plus B", "a hint", "\"submission_id\":"] {
        assert!(whole.contains(part) && !team.contains(part) && !public.contains(part), "{part}");
    }
    let [known, unknown] = ["sum", "sun"].map(|problem| red.send(problem, "a.c", WRONG));
    assert_eq!(known.is(403, "not started").body, unknown.body);
}

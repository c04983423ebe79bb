//! Follows every link, and tries every address that an admin can reach, looking for secrets.

use crate::common::A_PLUS_B_IN_C;
use crate::pages_user::{ECHO_IN_C, User, crawl, location};
use crate::site::{Client, SECRETS, Server, bench};

const BLUES_OWN: [&str; 2] = ["by blue alone", "blue asks"];
/// Only blue has a run-time error, and only blue solves anything.
const BLUES_RESULTS: [&str; 2] = ["Run-time error</b>", "<td class=\"good\">"];
const UNRELEASED: [&str; 4] = ["A plus B", "<math", "starter code", "about the sum"];

#[test]
fn no_page_leaks_in_any_phase_or_at_any_level() {
    let bench = bench();
    bench.write("site/sum/attachments/start.c", "// starter code\n");
    let server = Server::start(&bench, &[]);
    let [red, blue, jury] = ["red", "blue", "jury"].map(|name| User::of(&server, name));
    let public = server.anonymous();
    red.settled(red.paste("sum", "c", ECHO_IN_C)).is(200, "Wrong answer");
    blue.settled(blue.paste("sum", "c", "int main(void) { return 1; }"));
    blue.settled(blue.paste("sum", "c", &format!("{A_PLUS_B_IN_C}// by blue alone")));
    location(blue.post("/clarifications", &[("text", "blue asks")]));
    location(jury.post("/clarifications", &[("problem", "sum"), ("text", "about the sum")]));
    jury.settled(jury.post("/admin/rejudgings", &[]));

    let mut addresses: Vec<_> = crawl(&jury.client, ["/".into()]).into_keys().collect();
    addresses.extend((1..=3).map(|id| format!("/submissions/{id}/events")));
    let everything = [&SECRETS[..], &BLUES_OWN, &BLUES_RESULTS, &UNRELEASED].concat();
    let sees = |who: &str, client: &Client, allowed: &[&[&str]]| {
        let replies = crawl(client, addresses.clone());
        for secret in &everything {
            let found = replies.iter().find(|(_, reply)| reply.text().contains(secret));
            let place = found.map(|(path, _)| path);
            assert_eq!(
                place.is_some(),
                allowed.concat().contains(secret),
                "{who}: {secret} at {place:?}"
            );
        }
    };
    let enter = |contest: &str| {
        bench.write("site/contest.toml", contest);
        location(jury.post("/admin/reload", &[]));
    };
    let (board, running) =
        (&BLUES_RESULTS[1..], "start = 2020-01-01T00:00:00Z\nend = 2999-01-01T00:00:00Z");

    enter("start = 2999-01-01T00:00:00Z");
    red.get("/").is(200, "The contest starts in");
    red.paste("sum", "c", A_PLUS_B_IN_C).is(404, "no such problem");
    sees("red before the start", &red.client, &[]);
    sees("the public before the start", &public, &[]);
    sees(
        "the jury before the start",
        &jury.client,
        &[&SECRETS, &BLUES_OWN, &BLUES_RESULTS[..1], &UNRELEASED],
    );

    for level in ["verdict", "samples", "checks", "full"] {
        enter(&format!("{running}\nfeedback = '{level}'"));
        let told: &[&str] = if level == "full" { &SECRETS } else { &[] };
        sees(&format!("red at {level}"), &red.client, &[&UNRELEASED, board, told]);
        sees(&format!("the public at {level}"), &public, &[&UNRELEASED, board]);
    }

    for ranking in ["icpc", "ioi", "best"] {
        enter(&format!("{running}\nfreeze = 2020-01-02T00:00:00Z\nranking = '{ranking}'"));
        red.get("/scoreboard").is(200, "is frozen").is(200, "2 pending");
        sees(&format!("red, frozen, by {ranking}"), &red.client, &[&UNRELEASED]);
        sees(&format!("the public, frozen, by {ranking}"), &public, &[&UNRELEASED]);
    }
    sees("the jury", &jury.client, &[&everything]);
    jury.post("/admin/thaw", &[]).is(409, "has ended");

    let now = chrono::Utc::now().to_rfc3339();
    enter(&format!("start = 2020-01-01T00:00:00Z\nfreeze = 2020-01-02T00:00:00Z\nend = {now}"));
    red.paste("sum", "c", "too late").is(403, "is over").is(403, "too late");
    sees("red after the end", &red.client, &[&UNRELEASED]);
    location(jury.post("/admin/thaw", &[]));
    sees("the public after the thaw", &public, &[&UNRELEASED, board]);
}

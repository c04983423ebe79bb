//! Finalizing, and what the ICPC's tools and DOMjudge's client need of the API.

use crate::common::A_PLUS_B_IN_C;
use crate::contest::{WRONG, column, past_contest};
use crate::pages_user::{User, location};
use crate::site::{Client, Server, bench};
use serde_json::{Value, json};

const FINALIZE: &str = "/api/contests/site/finalize";

fn says(number: u32) -> String {
    format!("#include <stdio.h>\nint main(void) {{ puts(\"{number}\"); }}")
}

#[test]
fn a_finalized_contest_has_awards_and_changes_no_more() {
    let bench = past_contest("medals = { gold = 1, silver = 1, bronze = 1 }");
    let teams = "red,red-secret,team,São Paulo,East\nblue,blue-secret,team,Porto,West\ngrey,grey-secret,team,Porto,West";
    bench.write(
        "accounts.csv",
        format!("username,password,role,organization,group\n{teams}\njury,jury-secret,admin,,\n"),
    );
    let server = Server::start(&bench, &[]);
    let (jury, public) = (server.client("jury"), server.anonymous());
    for (team, minute, source) in
        [("red", 10, WRONG), ("red", 230, A_PLUS_B_IN_C), ("blue", 245, A_PLUS_B_IN_C)]
    {
        jury.backdate(team, "sum", minute, source);
    }
    let pages = User::of(&server, "jury");
    pages.settled(pages.post("/admin/rejudgings", &[]));
    jury.post_json(FINALIZE, &json!({})).is(409, "a rejudging is open");
    location(pages.post("/admin/rejudgings/1", &[("decision", "apply")]));
    server.client("red").post_json(FINALIZE, &json!({})).is(403, "for admins");
    let state = jury.post_json(FINALIZE, &json!({})).json();
    assert!(state["finalized"].is_string() && state["end_of_updates"].is_null());

    let awards = |client: &Client| -> Value {
        client
            .list("awards")
            .iter()
            .map(|it| (it["id"].as_str().unwrap().to_owned(), it["team_ids"].clone()))
            .collect()
    };
    let expected = json!({
        "winner": ["2"], "gold-medal": ["2"], "silver-medal": ["1"], "bronze-medal": [],
        "first-to-solve-sum": ["1"], "group-winner-East": ["1"], "group-winner-West": ["2"],
    });
    assert_eq!([awards(&jury), awards(&public)], [expected.clone(), json!({})]);
    let organizations = public.list("organizations");
    assert_eq!(column(&organizations, "name"), json!(["Porto", "São Paulo"]));
    assert_eq!(public.list("teams")[0]["organization_id"], organizations[1]["id"]);
    let east = jury.fetch("scoreboard?group_id=East").json();
    assert_eq!([&east["rows"][0]["rank"], &east["rows"][1]], [&json!(1), &Value::Null]);
    pages.post("/admin/extend", &[("length", "1h")]).is(409, "results are final");
    pages.post("/admin/rejudgings", &[]).is(409, "results are final");

    jury.thaw().json();
    assert_eq!(awards(&public), expected);
    let feed = public.fetch("event-feed?stream=false").text();
    let (rest, last) = feed.trim_end().rsplit_once('\n').unwrap();
    assert!(serde_json::from_str::<Value>(last).unwrap()["data"]["end_of_updates"].is_string());
    bench.write(
        "site/contest.toml",
        "start = 2020-01-01T00:00:00Z\nend = '5h'\npenalty_minutes = 0",
    );
    pages.post("/admin/reload/preview", &[]).is(200, "no longer final");
    assert!(rest.contains("gold-medal") && !rest.contains("\"finalized\":\""));
}

#[test]
fn a_judge_error_holds_finalizing_up_until_an_admin_accepts_it() {
    let bench = past_contest("");
    bench.write("site/sum/checker.c", "int main(void) { return 1; }");
    let server = Server::start(&bench, &[]);
    let jury = server.client("jury");
    jury.backdate("red", "sum", 1, A_PLUS_B_IN_C);
    jury.post_json(FINALIZE, &json!({})).is(409, "1 judge error");
    assert!(
        jury.post_json(&format!("{FINALIZE}?despite_errors=true"), &json!({})).json()["finalized"]
            .is_string()
    );
}

#[test]
fn a_problem_whose_secret_tests_are_not_generated_is_solved_by_nobody() {
    let bench = past_contest("");
    for (name, text) in [
        ("problem.yaml", "name: Half"),
        (".timelimit", "5"),
        ("data/sample/1.in", "1 2\n"),
        ("data/sample/1.ans", "3\n"),
        ("generators/generators.yaml", ""),
    ] {
        bench.write(&format!("site/half/{name}"), text);
    }
    let server = Server::start(&bench, &[]);
    User::of(&server, "jury").get("/admin").is(200, "the secret tests have not been generated");
    let jury = server.client("jury");
    jury.backdate("red", "half", 1, A_PLUS_B_IN_C);
    jury.post_json(FINALIZE, &json!({})).is(409, "1 judge error");
}

#[test]
fn only_full_marks_solve_a_problem_under_icpc_ranking() {
    let bench = past_contest("");
    bench.write(
        "site/sum/problem.toml",
        "title = 'Ask'\n[measure]\nname = 'questions'\ngoal = 'fewest'\nbest = 10",
    );
    bench.write("site/sum/checker.c", crate::trials::MEASURER);
    let server = Server::start(&bench, &[]);
    let jury = server.client("jury");
    for (team, minute, number) in [("blue", 1, 100), ("red", 2, 100), ("red", 3, 10)] {
        jury.backdate(team, "sum", minute, &says(number));
    }
    let rows = jury.fetch("scoreboard").json()["rows"].take();
    assert_eq!(
        column(rows.as_array().unwrap(), "score"),
        json!([{"num_solved": 1, "total_time": 23, "time": 3}, {"num_solved": 0, "total_time": 0}])
    );
    assert_eq!(column(&jury.list("judgements"), "judgement_type_id"), json!(["WA", "WA", "AC"]));
}

#[test]
fn a_lowest_score_earns_the_best_so_far_over_itself() {
    let bench = past_contest("ranking = 'best'");
    let validator = crate::trials::MEASURER.replace("measure.txt", "score.txt");
    for (name, text) in [
        (
            "problem.yaml",
            "name: Tour\ntype: scoring\nvalidation: custom score\ngrading:\n  objective: min\n",
        ),
        (".timelimit", "5"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
        ("output_validators/check/check.c", &validator),
    ] {
        bench.write(&format!("site/tour/{name}"), text);
    }
    let server = Server::start(&bench, &[]);
    let jury = server.client("jury");
    let scores_after = |team: &str, minute: u32, length: u32| {
        jury.backdate(team, "tour", minute, &says(length));
        [&jury, &server.anonymous()].map(|client| {
            let board = client.fetch("scoreboard").json();
            Value::from_iter(
                board["rows"].as_array().unwrap().iter().map(|row| row["score"]["score"].clone()),
            )
        })
    };
    assert_eq!(scores_after("red", 1, 80)[0], json!([100, 0]));
    assert_eq!(scores_after("blue", 2, 60)[0], json!([100, 75]));
    assert_eq!(scores_after("red", 3, 90)[0], json!([100, 75]));
    assert_eq!(scores_after("red", 250, 30), [json!([100, 50]), json!([100, 75])]);
}

#[test]
fn the_api_has_what_domjudges_client_reads() {
    let server = Server::start(&bench(), &["--workers", "0"]);
    let red = server.client("red");
    assert_eq!(red.get("/api/v4/contests").json()[0]["shortname"], "site");
    let id = red.submit("sum", A_PLUS_B_IN_C);
    assert_eq!(location(red.get(&format!("/team/submission/{id}"))), "/submissions/1");
}

#[test]
#[ignore = "needs Python and PyPy"]
fn the_first_language_for_py_files_is_python() {
    let server = Server::start(&bench(), &["--workers", "0"]);
    let mut languages = server.anonymous().list("languages");
    languages.retain(|it| it["extensions"].as_array().unwrap().contains(&json!("py")));
    assert!(languages[0]["id"] == "python3" && languages.len() > 1, "{languages:?}");
}

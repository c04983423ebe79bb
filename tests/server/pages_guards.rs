//! Logins, forged forms, and markup in users' text.

use crate::common::A_PLUS_B_IN_C;
use crate::pages_user::{User, crawl, encoded, location, post_form};
use crate::site::{ACCOUNTS, Client, Server, bench};

#[test]
fn a_login_sets_a_guarded_cookie_and_leads_only_to_this_site() {
    let bench = bench();
    let server = Server::start(&bench, &[]);
    let public = server.anonymous();
    let log_in = |client: &Client, password, next| {
        post_form(client, "/login", &[("username", "red"), ("password", password), ("next", next)])
    };
    assert_eq!(
        location(public.get("/submissions?page=2")),
        "/login?next=%2Fsubmissions%3Fpage%3D2"
    );
    assert_eq!(
        location(log_in(&public, "red-secret", "/submissions?page=2")),
        "/submissions?page=2"
    );
    for next in ["//a.invalid", "https://a.invalid", "/\\a.invalid", "/\t/a.invalid", "/\r\nx: y"] {
        assert_eq!(location(log_in(&public, "red-secret", next)), "/");
    }
    let cookie = |client: &Client| log_in(client, "red-secret", "").header("set-cookie").to_owned();
    let plain = cookie(&public);
    assert!(plain.ends_with("; HttpOnly; SameSite=Lax"), "{plain}");
    assert!(
        cookie(&public.clone().with_header("x-forwarded-proto", "https")).ends_with("; Secure")
    );
    let other = cookie(&Server::start(&bench, &["--data", "other"]).anonymous());
    assert_ne!(plain.split('=').next(), other.split('=').next());

    for refused in [log_in(&public, "wrong", ""), server.client_with("red", "wrong").get("/")] {
        refused.is(401, "password is wrong").is(401, "<html");
        assert_eq!((refused.header("www-authenticate"), refused.header("set-cookie")), ("", ""));
    }
    server.client("red").get("/submissions").is(200, "Your submissions");
    let red = User::of(&server, "red");
    red.get("/submissions").is(200, "Your submissions");
    assert!(red.post("/logout", &[]).header("set-cookie").contains("Max-Age=0"));
    red.get("/submissions").is(303, "");
}

#[test]
fn a_form_needs_its_token_its_origin_and_the_right_role() {
    let bench = bench();
    let server = Server::start(&bench, &[]);
    let [red, jury] = ["red", "jury"].map(|name| User::of(&server, name));
    let with =
        |name, value| User { client: jury.client.clone().with_header(name, value), ..jury.clone() };
    let forged = [
        (User { token: String::new(), ..jury.clone() }, 403, "another session"),
        (User { token: red.token.clone(), ..jury.clone() }, 403, "another session"),
        (with("origin", "http://a.invalid"), 403, "another site"),
        (with("sec-fetch-site", "same-site"), 403, "another site"),
        (User { client: server.client("jury"), ..jury.clone() }, 401, "log in"),
    ];
    let of_admins = ["/admin/reload", "/admin/thaw", "/admin/rejudgings", "/admin/rejudgings/1"];
    for (user, status, why) in forged {
        for path in of_admins.into_iter().chain(["/clarifications", "/logout"]) {
            user.post(path, &[("text", "forged"), ("decision", "apply")]).is(status, why);
        }
        user.paste("sum", "c", A_PLUS_B_IN_C).is(status, why);
    }
    for path in of_admins {
        red.post(path, &[]).is(403, "for admins");
    }
    let foreign = server.anonymous().with_header("origin", "http://a.invalid");
    post_form(&foreign, "/login", &[("username", "red"), ("password", "red-secret")])
        .is(403, "another site");
    jury.get("/clarifications").is(200, "No clarifications");
    jury.get("/admin/submissions").is(200, "No submissions");
    location(with("origin", &server.url).post("/admin/reload", &[]));
}

#[test]
fn an_error_is_a_page_under_the_same_policy() {
    let bench = bench();
    let server = Server::start(&bench, &[]);
    let red = User::of(&server, "red");
    for (path, status) in [
        ("/nothing", 404),
        ("/submissions/7", 404),
        ("/submissions/x", 400),
        ("/submissions?page=x", 400),
        ("/problems/%FF", 400),
        ("/logout", 405),
        ("/admin", 403),
    ] {
        let page = red.get(path);
        page.is(status, "role=\"alert\"").is(status, "Log out");
        assert!(page.header("content-security-policy").starts_with("default-src 'none'"));
    }
    red.post("/clarifications", &[("text", &"x".repeat(20_000))]).is(400, "too long");
}

#[test]
fn markup_in_any_field_stays_text() {
    let marked = |field: &str| format!("'\"><x-{field}>&amp;");
    let (bench, id) = (bench(), marked("id") + " ?#%é");
    let name = format!("={}", marked("team")).replace('"', "\"\"");
    let accounts =
        ACCOUNTS.replacen("role", "role,name", 1).replacen("team", &format!("team,\"{name}\""), 1);
    bench.write("accounts.csv", accounts);
    bench.write("site/contest.toml", format!("name = {:?}", marked("contest")));
    let [title, test, hint] = ["title", "test", "hint"].map(marked);
    bench.write(
        &format!("site/{id}/problem.toml"),
        format!("title = {title:?}\n[[test]]\nname = {test:?}\nhint = {hint:?}\ninput = {:?}\noutput = '1'", marked("input")),
    );
    bench.write(&format!("site/{id}/attachments/{}", marked("attachment")), "");
    let server = Server::start(&bench, &[]);
    let [red, jury] = ["red", "jury"].map(|name| User::of(&server, name));
    let source = format!(
        "#include <stdio.h>\nint main(void) {{ puts({:?}); fputs({:?}, stderr); }} // {}",
        marked("output"),
        marked("stderr"),
        marked("source")
    );
    red.settled(red.upload(&id, &[("'><x-file>.c", source.as_bytes())])).is(200, "x-output");
    red.settled(red.paste(&id, "c", "#error <x-build>")).is(200, "Compile error");
    location(red.post("/clarifications", &[("problem", &id), ("text", &marked("question"))]));
    location(jury.post("/clarifications", &[("reply_to", "1"), ("text", &marked("answer"))]));
    jury.settled(jury.post("/admin/rejudgings", &[("problem", &id)]));

    let starts = ["/".into(), format!("/admin/submissions?problem={}", encoded(&marked("filter")))];
    let mut replies: Vec<_> = crawl(&jury.client, starts).into_values().collect();
    replies.extend(crawl(&red.client, ["/".into()]).into_values());
    replies.retain(|reply| reply.header("content-disposition").is_empty());
    assert!(replies.iter().all(|reply| reply.status != 404), "a link is broken");
    replies.extend([
        red.get("/submissions/1/events"),
        red.paste(&id, &marked("language"), &format!("</textarea>{}", marked("draft"))),
        red.upload(&id, &[("<x-refused>.unknown", b"x")]),
        red.post("/clarifications", &[("problem", "?"), ("text", &marked("unsent"))]),
        post_form(
            &red.client,
            "/login",
            &[("username", &marked("username")), ("next", "/'\"><x-next>")],
        ),
    ]);
    let all: String = replies.iter().map(|reply| reply.text()).collect();
    assert_eq!(all.lines().find(|line| line.contains("<x-")), None);
    for field in "id team contest title test hint input attachment file output stderr source build \
        question answer draft refused unsent username next"
        .split_whitespace()
    {
        assert!(all.contains(&format!(";x-{field}")), "{field} is shown nowhere");
    }
    jury.get("/admin/gradebook.csv").is(200, &format!("red,\"'{name}\","));
}

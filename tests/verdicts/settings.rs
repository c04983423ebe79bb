//! The user's `languages.toml`, and what a package says about languages.

use crate::actor::{C, RUST};
use crate::cases::{Case, Cases};
use crate::common::{A_PLUS_B_IN_C, Bench, Finished};
use std::process::Command;

pub const PRINTS_VALUE: &str =
    "#include <stdio.h>\nint main(void) { printf(\"%d\", VALUE); return 0; }";

/// `juiz run --json ARGS...` under that overlay, with a cache of its own.
pub fn command_with(bench: &Bench, overlay: &str, args: &[&str]) -> Command {
    bench.write("settings/juiz/languages.toml", overlay);
    let mut command = bench.command("run", &[&["--json", "problem"], args].concat());
    command
        .env("XDG_CONFIG_HOME", bench.path("settings"))
        .env("JUIZ_CACHE_DIR", bench.path("cache"));
    command
}

pub fn run_with(bench: &Bench, overlay: &str, args: &[&str]) -> Finished {
    Finished::of(&mut command_with(bench, overlay, args))
}

#[test]
fn a_user_adds_a_language() {
    let bench = Bench::with_test("", "3 4", "7");
    bench.write("sum.sh", "read a b; echo $((a + b))");
    bench.write("broken.sh", "if (");
    bench.write("old.c89", PRINTS_VALUE);
    let overlay = r#"
        [shell]
        extensions = ["sh"]
        tools = ["sh"]
        build = [["{tool}", "-n", "{main}"]]
        keep_sources = true
        run = ["{tool}", "{program}/{main}"]

        [c89]
        like = "c"
        extensions = ["c89"]
        flags = ["-std=c89", "-DVALUE=7", "-x", "c"]
        optional_flags = []
    "#;
    assert_eq!(
        run_with(&bench, overlay, &["sum.sh"]).has_verdict("AC").report()["language"],
        "shell"
    );
    run_with(&bench, overlay, &["broken.sh"]).has_verdict("CE");
    assert_eq!(
        run_with(&bench, overlay, &["old.c89"]).has_verdict("AC").report()["language"],
        "c89"
    );
}

#[test]
fn a_faulty_overlay_is_refused_with_its_line() {
    let bench = Bench::with_test("", "3 4", "7");
    bench.write("sum.c", A_PLUS_B_IN_C);
    for (overlay, complaint) in [
        ("\n[c]\nflagz = []", "flags"),
        ("\n\n[zig]\ntools = [\"zig\"]", "has no `run`"),
        ("\n\n[c2]\nlike = \"cc\"", "no language"),
    ] {
        run_with(&bench, overlay, &["sum.c"])
            .has_status(2)
            .prints("languages.toml:3")
            .prints(complaint);
    }
}

#[test]
fn a_missing_toolchain_gives_no_verdict_and_stops_no_other() {
    let bench = Bench::with_test("", "3 4", "7");
    bench.write("sum.c", A_PLUS_B_IN_C);
    bench.write("sum.go", "package main");
    let finished = run_with(&bench, "[go]\ntools = [\"no-such-go\"]", &["sum.go", "sum.c"]);
    let reports = finished.has_status(2).reports();
    assert!(reports[0]["verdict"].is_null());
    assert!(reports[0]["error"].as_str().unwrap().contains("install Go"), "{finished:#?}");
    assert_eq!(reports[1]["verdict"], "AC");
}

#[test]
fn a_package_restricts_languages() {
    let bench = Bench::with_test("languages = [\"rust\"]", "a\nb\n", "2");
    RUST.is_judged(&bench, RUST.source).has_verdict("AC");
    let finished = bench.judge("sum.c", A_PLUS_B_IN_C);
    assert!(
        finished.has_status(2).prints("does not take C").prints("Rust").report()["verdict"]
            .is_null()
    );
}

#[test]
fn a_package_scales_limits_for_one_language() {
    let limits = "time_limit = 0.5\nmemory_limit = 32";
    let factors = "time_factor = 40\nmemory_factor = 16";
    let cases =
        |verdicts: [_; 2]| [Case::sum("threads 140", verdicts[0]), Case::sum("huge", verdicts[1])];
    C.plays(&Cases::new(&format!("{limits}\n[language.c]\n{factors}"), cases(["AC", "AC"])));
    C.plays(&Cases::new(&format!("{limits}\n[language.rust]\n{factors}"), cases(["TLE", "MLE"])));
}

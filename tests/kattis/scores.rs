//! Scoring by `max_score`, `score_aggregation` and `require_pass`.

use crate::*;

/// A sample, a group of small numbers and one of large ones, with these settings.
fn package(version: &str, secret: &str, small: &str, large: &str) -> Bench {
    let bench = Bench::kattis(version, "type: scoring");
    bench.doubles("sample", &[1]).doubles("secret/1-small", &[2, 3, 4, 6]);
    bench.doubles("secret/2-large", &[100, 102]).put("data/secret/test_group.yaml", secret);
    bench.put("data/secret/1-small/test_group.yaml", small);
    bench.put("data/secret/2-large/test_group.yaml", large);
    bench
}

#[test]
fn without_groups_each_secret_test_has_an_equal_share() {
    let bench = Bench::kattis(FINAL, "type: scoring");
    bench.doubles("sample", &[100]).doubles("secret", &[1, 2]).doubles("secret/more", &[3, 100]);
    scores(&bench.submit(WRONG_IF_LARGE), 75.0, 100.0);
    bench.put("data/secret/test_group.yaml", "max_score: 8\nrequire_pass: sample");
    scores(&bench.submit(WRONG_IF_LARGE), 0.0, 8.0);
    scores(&bench.submit(WRONG_IF_ODD), 4.0, 8.0);
}

#[test]
fn groups_are_pass_fail_unless_they_say_otherwise() {
    let bench = package(FINAL, "", "max_score: 40", "max_score: 60");
    scores(bench.submit(RIGHT).has_verdict("AC"), 100.0, 100.0);
    let partial = bench.submit(WRONG_IF_ODD);
    assert_eq!(column(&partial, "groups", "name"), ["sample", "secret/1-small", "secret/2-large"]);
    assert_eq!(column(&partial, "groups", "score"), ["0", "0", "60"]);
    bench.put("data/secret/1-small/test_group.yaml", "max_score: 40\nscore_aggregation: sum");
    scores(&bench.submit(WRONG_IF_ODD), 90.0, 100.0);
}

#[test]
fn a_group_scores_only_if_those_that_it_requires_pass() {
    for required in ["secret/1-small", "[sample]"] {
        let large = format!("max_score: 60\nrequire_pass: {required}");
        let bench = package(FINAL, "", "max_score: 40", &large);
        scores(&bench.judge_with("odd.c", WRONG_IF_ODD, &["--all"]), 0.0, 100.0);
        scores(&bench.submit(WRONG_IF_LARGE), 40.0, 100.0);
    }
}

#[test]
fn the_validator_gives_a_fraction_or_points() {
    let small = "max_score: 40\nscore_aggregation: sum\noutput_validator_args: [score.txt, 2.5]";
    let large = "max_score: 60\nscore_aggregation: min";
    let bench = package(FINAL, "", small, large);
    bench.put("output_validator/v.c", MARKING_VALIDATOR);
    bench.put("data/sample/1.yaml", "output_validator_args: [score.txt, 999]");
    bench.put("data/secret/2-large/2.yaml", "output_validator_args: [score_multiplier.txt, 0.25]");
    scores(bench.submit(RIGHT).has_verdict("AC"), 25.0, 100.0);
    bench.put("data/secret/1-small/1.yaml", "output_validator_args: [score.txt, 11]");
    bench.submit(RIGHT).has_verdict("JE");
}

#[test]
fn a_score_in_a_pass_fail_group_is_a_judge_error() {
    let bench =
        package(FINAL, "", "max_score: 40\noutput_validator_args: [score.txt, 1]", "max_score: 60");
    bench.put("output_validator/v.c", MARKING_VALIDATOR).submit(RIGHT).has_verdict("JE");
}

#[test]
fn secret_may_take_the_least_of_its_groups_or_all_or_nothing() {
    let small = "max_score: 100\nscore_aggregation: sum";
    let bench = package(FINAL, "score_aggregation: min", small, "max_score: 100");
    scores(&bench.submit(WRONG_IF_ODD), 75.0, 100.0);
    scores(&bench.submit(WRONG_IF_LARGE), 0.0, 100.0);
    let bench = package(FINAL, "score_aggregation: pass-fail\nmax_score: 7", "", "");
    scores(&bench.submit(RIGHT), 7.0, 7.0);
    scores(&bench.submit(WRONG_IF_LARGE), 0.0, 7.0);
}

#[test]
fn an_unbounded_score_is_what_the_validator_says() {
    let small = "score_aggregation: sum\noutput_validator_args: [score.txt, 1000.5]";
    let bench = package(FINAL, "max_score: unbounded", small, "max_score: 5");
    bench.put("output_validator/v.c", MARKING_VALIDATOR);
    assert_eq!(bench.submit(RIGHT).has_status(0).score(), 4007.0);
    assert_eq!(bench.submit(WRONG_IF_ODD).score(), 3006.5);
    bench.put("data/secret/1-small/1.yaml", "output_validator_args: []");
    bench.submit(RIGHT).has_verdict("JE").has_message("score.txt");
}

#[test]
fn the_draft_has_its_own_keys_and_shares_out_what_is_left() {
    let bench = package(DRAFT, "", "scoring: {score: 20, aggregation: sum}", "");
    scores(&bench.submit(WRONG_IF_ODD), 95.0, 100.0);
}

#[test]
fn a_draft_with_no_settings_of_its_groups_is_scored_out_of_100() {
    let bench = Bench::kattis(DRAFT, "type: scoring");
    bench.doubles("sample", &[2]).doubles("secret", &[1, 2, 4, 6]);
    assert_eq!(bench.submit(WRONG_IF_ODD).has_verdict("WA").score(), 75.0);
}

#[test]
fn scores_in_a_pass_fail_problem_are_refused() {
    let bench = Bench::kattis(FINAL, "");
    bench.doubles("secret/a", &[1]).put("data/secret/a/test_group.yaml", "max_score: 100");
    bench.submit(RIGHT).has_status(2).prints("add `type: scoring`");
}

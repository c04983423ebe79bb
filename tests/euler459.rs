//! The bundled problem `euler459`: its reference, and the grader for freeCodeCamp's scripts.

mod common;

use common::{Bench, Finished, repository};
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;

const REFERENCE: &str = "submissions/euler459/accepted/reference.rs";

/// Judges the submission on one board, or on the package's tests if there is none.
fn judge(submission: &Path, side_and_answer: Option<(usize, u64)>) -> Value {
    let bench = Bench::empty();
    let mut command = bench.command("run", &[&repository("problems/euler459"), submission]);
    if let Some((side, answer)) = side_and_answer {
        command.arg("--input").arg(bench.write("case.in", format!("{side}\n")));
        command.arg("--answer").arg(bench.write("case.ans", format!("{answer}\n")));
    }
    Finished::of(command.arg("--json")).report()
}

fn judge_script(source: &str, side_and_answer: Option<(usize, u64)>) -> Value {
    let bench = Bench::empty();
    judge(&bench.write("euler459.js", source), side_and_answer)
}

/// Plays the game by its rules, with no nim-values. A position has a bit for each white disk.
struct BruteForce {
    /// Each move's top right disk, and all the disks that it flips.
    moves: Vec<(u32, u32)>,
    known: HashMap<u32, bool>,
}

impl BruteForce {
    fn winning_first_moves(side: usize) -> u64 {
        let disk = |x: usize, y: usize| 1u32 << (y * side + x);
        let mut moves = Vec::new();
        for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
            for width in (1..).map(|k| k * k).take_while(|&width| width <= x + 1) {
                for height in (1..).map(|k| k * (k + 1) / 2).take_while(|&h| h <= y + 1) {
                    let flipped = (0..width * height).map(|i| disk(x - i % width, y - i / width));
                    moves.push((disk(x, y), flipped.sum()));
                }
            }
        }
        let all_white: u32 = (1 << (side * side)) - 1;
        let mut game = Self { moves: moves.clone(), known: HashMap::new() };
        moves.iter().filter(|(_, flipped)| !game.mover_wins(all_white ^ flipped)).count() as u64
    }

    fn mover_wins(&mut self, white: u32) -> bool {
        if let Some(&wins) = self.known.get(&white) {
            return wins;
        }
        let wins = (0..self.moves.len()).any(|index| {
            let (corner, flipped) = self.moves[index];
            white & corner != 0 && !self.mover_wins(white ^ flipped)
        });
        self.known.insert(white, wins);
        wins
    }
}

#[test]
fn the_reference_gives_the_published_values() {
    for case in [(1, 1), (2, 0), (5, 8), (100, 31395), (1_000_000, 3_996_390_106_631)] {
        let report = judge(&repository(REFERENCE), Some(case));
        assert_eq!(report["verdict"], "AC", "{case:?}: {report}");
    }
}

#[test]
fn the_reference_agrees_with_a_brute_force_over_whole_positions() {
    for side in 1..=4 {
        let winning = BruteForce::winning_first_moves(side);
        for (answer, verdict) in [(winning, "AC"), (winning + 1, "WA")] {
            let report = judge(&repository(REFERENCE), Some((side, answer)));
            assert_eq!(report["verdict"], verdict, "W({side}) = {answer}: {report}");
        }
    }
}

#[test]
#[ignore = "needs node"]
fn a_course_solution_earns_the_million_group_alone() {
    let source = "function euler459() { return 3996390106631; }\n\neuler459();\n";
    let report = judge_script(source, None);
    let groups = report["groups"].as_array().unwrap();
    let earning: Vec<_> = groups.iter().filter(|g| g["score"].as_f64() > Some(0.0)).collect();
    assert_eq!(earning.len(), 1, "{report}");
    assert_eq!(earning[0]["name"], "million");
    assert_eq!(earning[0]["score"], earning[0]["max_score"]);
}

#[test]
#[ignore = "needs node"]
fn the_empty_course_script_earns_nothing() {
    let report = judge_script("function euler459() {\n  return true;\n}\n\neuler459();\n", None);
    assert_eq!(report["verdict"], "WA", "{report}");
    assert_eq!(report["score"].as_f64(), Some(0.0));
}

/// Asks each script for W(5), which is 8.
fn assert_scripts_get(verdict: &str, sources: &[&str]) {
    for source in sources {
        let report = judge_script(source, Some((5, 8)));
        assert_eq!(report["verdict"], verdict, "{source}\n{report}");
    }
}

#[test]
#[ignore = "needs node"]
fn a_closing_call_costs_nothing_and_breaks_nothing() {
    assert_scripts_get(
        "AC",
        &[
            "function euler459(n) { while (n !== 5); return 8; }\nconsole.log(euler459(1000000));",
            "let total = 0;\nfunction euler459() { return total += 8; }\neuler459(); euler459()",
            "function euler459(n) { return n + 3; }\nconsole.log(euler459(1).toFixed(0).length);",
            "function euler459(n) { return n + 3; }\nif (euler459(1) !== 4) process.exit(1);",
            "function euler459(n) { return n + 3; }\nsetTimeout(() => euler459(1), 1e9);",
        ],
    );
}

#[test]
#[ignore = "needs node"]
fn scripts_in_any_style_work_unchanged() {
    assert_scripts_get(
        "AC",
        &[
            "function euler459(n) { return add(n); }\nconst add = (n) => n + 3;\neuler459(); // end",
            "function euler459(n) { return n === 0 ? 3 : 1 + euler459(n - 1); }\neuler459(-1);",
            "const fs = 1, side = 2, process = 2, module = 3;\n\
             function euler459() { return fs + side + process + module; }",
            "function euler459(n) { undeclared = 3; return n + undeclared; }",
            "// strict\n'use strict'\nfunction hasThis() { return this !== undefined; }\n\
             function euler459() { return hasThis() ? 0 : 8; }",
            "#!/usr/bin/env node\nfunction euler459(n) { return n + euler459.extra; }\n\
             euler459.extra = 3;",
            "const euler459 = (n) => n + 3;\neuler459(1);",
            "console.log(1);\n\
             function euler459() { console.log(2); process.stdout.write('3'); return 8; }",
        ],
    );
}

#[test]
#[ignore = "needs node"]
fn only_a_returned_number_counts() {
    assert_scripts_get(
        "WA",
        &[
            "function euler459() { return '8'; }",
            "function euler459() { return 8n; }",
            "function euler459() { return [8]; }",
            "function euler459() { return 8.25; }",
            "function euler459() { console.log(8); }\neuler459();",
        ],
    );
    assert_scripts_get(
        "RE",
        &[
            "function euler458() { return 8; }",
            "function euler459() { throw 8; }\ntry { euler459(); } catch {}",
        ],
    );
}

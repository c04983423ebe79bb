//! Kattis packages, in each version.

#[path = "../common/mod.rs"]
mod common;
mod expectations;
mod faults;
mod legacy_scores;
mod programs;
mod real;
mod running;
mod scores;

use common::{Bench, Finished};

const LEGACY: &str = "";
const DRAFT: &str = "problem_format_version: 2023-07-draft\n";
const FINAL: &str = "problem_format_version: 2025-09\n";

/// Submissions for a problem that asks for twice a number. A large number is 100 or more.
const RIGHT: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", 2 * n); }"#;
const WRONG_IF_LARGE: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", n < 100 ? 2 * n : 0); }"#;
const WRONG_IF_ODD: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", n % 2 ? 0 : 2 * n); }"#;
const WRONG_IF_ODD_CRASHES_IF_LARGE: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", n % 2 ? 0 : 2 * n); return n >= 100; }"#;

/// Accepts the answer, and writes its second argument to the file that its first one names.
const MARKING_VALIDATOR: &str = r#"#include <stdio.h>
int main(int count, char **args) {
    int answer, output;
    char path[4200];
    fscanf(fopen(args[2], "r"), "%d", &answer);
    if (scanf("%d", &output) != 1 || output != answer) return 43;
    if (count < 6) return 42;
    snprintf(path, sizeof path, "%s%s", args[3], args[4]);
    FILE *file = fopen(path, "w");
    fputs(args[5], file);
    fclose(file);
    return 42;
}"#;

trait Kattis {
    fn kattis(version: &str, settings: &str) -> Self;
    fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self;
    fn case(&self, name: &str, input: &str, answer: &str) -> &Self;
    /// Tests that ask for twice these numbers, named by their places.
    fn doubles(&self, folder: &str, numbers: &[i32]) -> &Self;
    fn submit(&self, source: &str) -> Finished;
    fn verify(&self) -> Finished;
}

impl Kattis for Bench {
    /// It has a time limit of DOMjudge's kind, which `settings` may override.
    fn kattis(version: &str, settings: &str) -> Self {
        let bench = Self::empty();
        bench.put("problem.yaml", format!("{version}{settings}")).put(".timelimit", "5\n");
        bench
    }

    fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("problem/{name}"), contents);
        self
    }

    fn case(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.put(&format!("data/{name}.in"), input).put(&format!("data/{name}.ans"), answer)
    }

    fn doubles(&self, folder: &str, numbers: &[i32]) -> &Self {
        for (place, number) in (1..).zip(numbers) {
            let (input, answer) = (format!("{number}\n"), format!("{}\n", 2 * number));
            self.case(&format!("{folder}/{place}"), &input, &answer);
        }
        self
    }

    fn submit(&self, source: &str) -> Finished {
        self.judge("attempt.c", source)
    }

    fn verify(&self) -> Finished {
        self.run("verify", &["problem"])
    }
}

/// One field of each of a report's tests or groups.
fn column(finished: &Finished, list: &str, field: &str) -> Vec<String> {
    let text = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), Into::into);
    finished.report()[list].as_array().unwrap().iter().map(|row| text(&row[field])).collect()
}

#[track_caller]
fn scores(finished: &Finished, score: f64, most: f64) {
    let report = finished.report();
    let found = (report["score"].as_f64(), report["max_score"].as_f64());
    assert_eq!(found, (Some(score), Some(most)), "{report:#}");
}

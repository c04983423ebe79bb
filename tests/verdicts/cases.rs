//! Many situations as the tests of one package, so that they share a build and a judge.

use crate::common::{Bench, Finished};
use serde_json::{Value, json};

/// An inline test, with the verdict that it must get and a part of its message.
#[derive(Clone)]
pub struct Case {
    keys: String,
    verdict: &'static str,
    message: &'static str,
}

impl Case {
    /// Runs the program with these arguments on `3 4`, and expects `7`.
    pub fn sum(args: &str, verdict: &'static str) -> Self {
        Self::batch(args, "3 4", "7", verdict)
    }

    pub fn batch(args: &str, input: &str, output: &str, verdict: &'static str) -> Self {
        Self::new(args, verdict).with("input", input).with("output", output)
    }

    pub fn dialogue(args: &str, dialogue: &str, verdict: &'static str) -> Self {
        Self::new(args, verdict).with("dialogue", dialogue)
    }

    fn new(args: &str, verdict: &'static str) -> Self {
        let args: Vec<_> = args.split_whitespace().collect();
        Self { keys: String::new(), verdict, message: "" }.with("args", args)
    }

    pub fn with(mut self, key: &str, value: impl serde::Serialize) -> Self {
        // JSON's strings, numbers and arrays are also TOML's.
        self.keys += &format!("{key} = {}\n", json!(value));
        self
    }

    pub fn saying(self, message: &'static str) -> Self {
        Self { message, ..self }
    }
}

pub struct Cases {
    pub bench: Bench,
    cases: Vec<Case>,
}

impl Cases {
    pub fn new(settings: &str, cases: impl IntoIterator<Item = Case>) -> Self {
        let cases: Vec<_> = cases.into_iter().collect();
        let test = |(index, case): (usize, &Case)| {
            format!("\n[[test]]\nname = \"{index}\"\n{}", case.keys)
        };
        let tests: String = cases.iter().enumerate().map(test).collect();
        Self { bench: Bench::new(&format!("{settings}\n{tests}")), cases }
    }

    pub fn with_file(self, name: &str, contents: &str) -> Self {
        self.bench.write(&format!("problem/{name}"), contents);
        self
    }

    /// Judges a submission on all cases, and fails with every one that came out otherwise.
    #[track_caller]
    pub fn check(&self, name: &str, source: &str, options: &[&str]) -> Finished {
        let finished = self.bench.judge_with(name, source, &[&["--all"], options].concat());
        assert_eq!(finished.report()["build"]["ok"], true, "{finished:#?}");
        let tests = tests_of(&finished);
        assert_eq!(tests.len(), self.cases.len(), "{finished:#?}");
        let fault = |(case, test): (&Case, &Value)| {
            let message = test["message"].as_str().unwrap();
            (test["verdict"] != case.verdict || !message.contains(case.message)).then(|| {
                let Case { keys, verdict, message } = case;
                format!(
                    "{keys:.200}should be {verdict} {message:?}, and is {:.900}",
                    test.to_string()
                )
            })
        };
        let faults: Vec<_> = self.cases.iter().zip(&tests).filter_map(fault).collect();
        assert!(faults.is_empty(), "{} of {}:\n{}", faults.len(), tests.len(), faults.join("\n\n"));
        let first_failure = self.cases.iter().map(|case| case.verdict).find(|code| *code != "AC");
        assert_eq!(finished.report()["verdict"], first_failure.unwrap_or("AC"));
        finished
    }
}

#[track_caller]
pub fn tests_of(finished: &Finished) -> Vec<Value> {
    finished.report()["tests"].as_array().unwrap().clone()
}

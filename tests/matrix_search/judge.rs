//! Runs the real binary on the package.

use std::path::{Path, PathBuf};
use std::process::Output;

use serde_json::Value;

pub use crate::common::Bench;
use crate::common::{juiz, repository};

/// One game on the sample's board: N is 22, at (1, 3).
pub const ONE_GAME: &str = "1 3 4\n22\n50 46 32 28\n43 35 29 22\n39 25 15 12\n";

pub fn package() -> PathBuf {
    repository("problems/matrix-search")
}

pub fn submission(name: &str) -> PathBuf {
    repository("submissions/matrix-search").join(name)
}

pub fn juiz_run(source: &Path, input: Option<&Path>) -> Output {
    let mut command = juiz();
    command.arg("run").arg(package()).arg(source).arg("--json");
    if let Some(input) = input {
        command.arg("--input").arg(input);
    }
    command.output().unwrap()
}

pub fn report(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:?}"))
}

impl Bench {
    /// A C submission whose `resolver` has this body.
    pub fn c(&self, body: &str) -> PathBuf {
        let head = "#include <stdlib.h>\n#include <unistd.h>\n#include \"procura.h\"\n";
        self.write("resolver.c", format!("{head}void resolver(int L, int C, int N) {{ {body} }}\n"))
    }

    pub fn run_on(&self, source: &Path, input: &str) -> Value {
        report(&juiz_run(source, Some(&self.write("input.txt", input))))
    }
}

/// The question count of a report's only test, which must be accepted.
#[track_caller]
pub fn measure(report: &Value) -> usize {
    assert_eq!(report["verdict"], "AC", "{report}");
    report["tests"][0]["measure"].as_f64().unwrap() as usize
}

#[track_caller]
pub fn assert_rejected(report: &Value, message: &str) {
    assert_eq!(report["verdict"], "WA", "{report}");
    assert_eq!(report["score"].as_f64(), Some(0.0), "{report}");
    assert!(report["tests"][0]["message"].as_str().unwrap().contains(message), "{report}");
}

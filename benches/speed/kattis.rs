//! A Kattis package of 200 tests, beside the format's own tools.

use crate::common::{A_PLUS_B_IN_C, Bench};
use crate::timing::Target::AtLeast;
use crate::timing::{race, ratio, succeed};
use std::process::{Command, Stdio};

pub const ALL: [(&str, fn()); 1] = [("kattis", beside_kattis_tools)];

const TESTS: usize = 200;
const JOBS: &str = "2";
const SUBMISSION: &str = "sum/submissions/accepted/sum.c";

/// The same problem in the version that a tool reads.
fn package(version: &str) -> Bench {
    let bench = Bench::empty();
    let settings = format!(
        "problem_format_version: {version}\nname: Sum\nlimits: {{time_limit: 1}}\n\
         uuid: 3f0c1a52-7d1e-4b8a-9c55-0e6f2b7a9d41\n"
    );
    bench.write("sum/problem.yaml", settings);
    bench.write("sum/statement/problem.en.tex", "\\problemname{Sum}\nPrint the sum.\n");
    bench.write("sum/input_validators/any.py", "raise SystemExit(42)\n");
    bench.write(SUBMISSION, A_PLUS_B_IN_C);
    for n in 0..TESTS {
        let name = format!("sum/data/{}/{n:03}", if n == 0 { "sample" } else { "secret" });
        bench.write(&format!("{name}.in"), format!("{n} 1\n"));
        bench.write(&format!("{name}.ans"), format!("{}\n", n + 1));
    }
    bench
}

fn beside_kattis_tools() {
    let (current, draft) = (package("2025-09"), package("2023-07-draft"));
    let tool = |bench: &Bench, name: &str, args: &[&str]| {
        let mut command = Command::new(name);
        command.current_dir(bench.path("sum")).env("TMPDIR", bench.path("")).stderr(Stdio::null());
        succeed(command.args(args).args(["-j", JOBS]))
    };
    let juiz = |bench: &Bench| succeed(&mut bench.command("run", &["sum", SUBMISSION, "-j", JOBS]));
    let [bt, on_current, verifyproblem, on_draft] = race(
        3,
        [
            &|| tool(&current, "bt", &["run", "--no-generate", "--no-bar"]),
            &|| juiz(&current),
            &|| tool(&draft, "verifyproblem", &[".", "-p", "submissions"]),
            &|| juiz(&draft),
        ],
    );
    ratio("200 Kattis tests, `-j 2`: `bt run` / juiz", bt, on_current, AtLeast(15.0));
    ratio("`verifyproblem -p submissions` / juiz", verifyproblem, on_draft, AtLeast(15.0));
}

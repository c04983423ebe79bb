//! Makes inputs with generators, and answers with a right solution.

use super::PreparedProblem;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::files::{Content, caps};
use crate::base::text;
use crate::build::{Program, RunLimits};
use crate::judge::run::{TestRun, capture, describe_exit, lay_out};
use crate::model::report::Verdict;
use crate::model::{ExpectedExit, Limits, Test};
use crate::sandbox::{Exit, ExitReason, Sandbox, SandboxSet};
use std::io::{self, Read, Write};
use std::path::Path;

/// A generator or a reference solution, and the path that errors name.
#[derive(Clone, Copy)]
pub struct DataProgram<'a> {
    pub program: &'a Program,
    pub origin: &'a Path,
}

impl DataProgram<'_> {
    /// Runs the program as a generator, for the test of that name.
    pub fn generate(
        &self,
        name: &str,
        args: &[String],
        target: &mut dyn Write,
        sandbox: &mut Sandbox,
    ) -> Result<()> {
        let target = (target, caps::TEST_FILE_BYTES);
        let ended =
            capture(sandbox, self.program, args, RunLimits::GENERATOR, (None, None), target)?;
        self.check_ending(name, ExpectedExit::SUCCESS, ended)
    }

    /// As [`Self::generate`], for a test whose input may be one of several files that it writes.
    pub fn generate_for(
        &self,
        test: &Test,
        args: &[String],
        target: &mut dyn Write,
        sandbox: &mut Sandbox,
    ) -> Result<()> {
        let Some(name) = &test.generated_file else {
            return self.generate(&test.name, args, target, sandbox);
        };
        let (run_limits, most) = (RunLimits::GENERATOR, caps::TEST_FILE_BYTES);
        let folder = sandbox.open_folder(self.program.mounts(run_limits), most)?;
        let (inputs, stdout) = ((None, Some(&folder)), &mut io::sink());
        let ended = capture(sandbox, self.program, args, run_limits, inputs, (stdout, most))?;
        self.check_ending(&test.name, ExpectedExit::SUCCESS, ended)?;
        let unwritten = || self.fault(&test.name, &format!("did not write the file `{name}`"));
        Ok(io::copy(&mut folder.open(name).ok_or_else(unwritten)?.take(most), target).map(drop)?)
    }

    /// Runs the program as a right solution. With an interactor, the answer is the file that it writes.
    pub fn solve(
        &self,
        prepared: &PreparedProblem,
        test: &Test,
        input: &Content,
        target: &mut dyn Write,
        sandboxes: &mut SandboxSet,
    ) -> Result<()> {
        let (problem, no_answer) = (prepared.problem, Content::empty());
        let case = prepared.case(test, input, &no_answer)?;
        // Whether the reference is fast enough is for `verify` to say, so the limits are generous.
        let own = problem.limits_for(&self.program.language);
        let limits = Limits {
            time: own.time * 2 + RunLimits::CHECKER.cpu,
            memory_bytes: own.memory_bytes.max(RunLimits::CHECKER.memory_bytes),
            ..own
        };
        if case.interactor.is_some() {
            return match (TestRun { limits, ..TestRun::new(case, self.program) })
                .interactor_output(sandboxes)?
            {
                Ok(mut output) => Ok(io::copy(&mut output, target).map(drop)?),
                Err(outcome) if outcome.verdict == Verdict::Accepted => Ok(()),
                Err(outcome) => Err(self.fault(&test.name, &outcome.message).into()),
            };
        }
        let (sandbox, run_limits) =
            (sandboxes.sandbox(), RunLimits::under(limits, problem.allow_processes));
        let folder = lay_out(&case, self.program, run_limits, sandbox)?;
        let stdin = problem.wiring.input_file.is_none().then(|| input.sealed(problem.raw_inputs));
        let named = problem.wiring.output_file.as_ref().zip(folder.as_ref());
        let stdout: &mut dyn Write = if named.is_some() { &mut io::sink() } else { target };
        let ended = capture(
            sandbox,
            self.program,
            &test.args,
            run_limits,
            (stdin.transpose()?.as_ref(), folder.as_ref()),
            (stdout, caps::TEST_FILE_BYTES),
        )?;
        let explained = |error| self.with_advice_on_files(prepared, error);
        self.check_ending(&test.name, test.exit, ended).map_err(explained)?;
        if let Some((name, folder)) = named {
            let unwritten =
                || explained(self.fault(&test.name, &format!("did not write {name}")).into());
            let file = folder.open(name).ok_or_else(unwritten)?;
            io::copy(&mut file.take(caps::TEST_FILE_BYTES), target)?;
        }
        Ok(())
    }

    /// Old packages often have a reference that uses the standard streams, and settings that do not.
    fn with_advice_on_files(&self, prepared: &PreparedProblem, mut error: Error) -> Error {
        let (problem, reference) = (prepared.problem, prepared.load_path(self.origin));
        let is_unnamed = |name: &&String| {
            reference.iter().any(|it| !it.code().iter().any(|file| file.contains(name)))
        };
        let mut names = problem.wiring.input_file.iter().chain(&problem.wiring.output_file);
        // A grader would open the files for it.
        if let (Some(name), Error::Input(faults)) = (names.find(is_unnamed), &mut error)
            && problem.graders.is_empty()
        {
            faults[0].remedy += &format!(
                ". It does not name {name}: if it uses the standard streams, say so in the settings"
            );
        }
        error
    }

    fn check_ending(
        &self,
        name: &str,
        expected: ExpectedExit,
        (exit, is_too_long): (Exit, bool),
    ) -> Result<()> {
        let how = match exit.reason {
            _ if is_too_long => format!("printed more than {}", text::size(caps::TEST_FILE_BYTES)),
            ExitReason::Exited(found) if expected.allows(found) => return Ok(()),
            reason => describe_exit(reason),
        };
        let log = text::last_lines(&self.program.readable(&exit.log), 12);
        Err(self.fault(name, &how).with_log(log).into())
    }

    fn fault(&self, name: &str, how: &str) -> Diagnostic {
        let message = format!("it failed on the test `{name}`: {how}");
        Diagnostic::new(message, "fix the program, or what it is given").in_file(self.origin)
    }
}

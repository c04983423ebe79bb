//! Runs a package's validators on an input.

use super::PreparedProblem;
use crate::base::diagnostic::Result;
use crate::base::files::Content;
use crate::base::text;
use crate::build::RunLimits;
use crate::judge::run::{describe_exit, folder_with};
use crate::model::{Protocol, Test, Tool};
use crate::sandbox::{Exit, ExitReason, Sandbox, SandboxSet, Stdio};
use std::os::fd::AsFd;

/// The names under which a CMS validator finds the input: the one that it is told, and task-maker's.
const CMS_INPUTS: [&str; 2] = ["input.txt", "tm_validation_file"];
const LOG_BYTES: u64 = 64 << 10;
/// How many validators have a sandbox each, in one worker.
const SANDBOXES: usize = 4;

/// Arguments after a validator's own, and the file that it then writes.
type LogRequest<'a> = (&'a [String], &'a str);

impl PreparedProblem<'_> {
    /// Returns the reason if a validator rejects the input.
    pub fn refusal(&self, test: &Test, input: &Content) -> Result<Option<String>> {
        for index in 0..self.problem.validators.len() {
            let validate = |sandboxes: &mut SandboxSet| {
                self.refusal_by(index, test, input, sandbox_for(index, sandboxes)?)
            };
            self.validator(index)?;
            if let Some(reason) = self.engine.pool.with_sandboxes(validate)?? {
                return Ok(Some(reason));
            }
        }
        Ok(None)
    }

    /// As [`Self::refusal`], by one of the validators.
    pub fn refusal_by(
        &self,
        index: usize,
        test: &Test,
        input: &Content,
        sandbox: &mut Sandbox,
    ) -> Result<Option<String>> {
        if test.validation.skipped.contains(&index) {
            return Ok(None);
        }
        let (tool, program) = (&self.problem.validators[index], self.validator(index)?);
        let (exit, _) = self.run_validator(index, test, input, None, sandbox)?;
        if self.accepts(tool, exit.reason) {
            return Ok(None);
        }
        let said = text::last_lines(&program.readable(&exit.log), 4);
        let name = tool.sources.origin.file_name().unwrap_or_default().to_string_lossy();
        let name = text::one_line(&*name);
        Ok(Some(match exit.reason {
            ExitReason::Exited(0) => {
                format!("{name} exited with status 0, but only 42 means valid")
            }
            reason if said.is_empty() => format!("{name}: {}", describe_exit(reason)),
            _ if self.problem.validators.len() > 1 => format!("{name}: {said}"),
            _ => said,
        }))
    }

    /// Returns what a validator writes to a file when it is given more arguments. That is nothing
    /// if it then refuses the input.
    pub fn validator_log(
        &self,
        index: usize,
        test: &Test,
        input: &Content,
        request: LogRequest,
    ) -> Result<Vec<u8>> {
        if test.validation.skipped.contains(&index) {
            return Ok(Vec::new());
        }
        self.validator(index)?;
        let (exit, log) = self.engine.pool.with_sandboxes(|sandboxes| {
            self.run_validator(index, test, input, Some(request), sandbox_for(index, sandboxes)?)
        })??;
        Ok(if self.accepts(&self.problem.validators[index], exit.reason) {
            log
        } else {
            Vec::new()
        })
    }

    fn run_validator(
        &self,
        index: usize,
        test: &Test,
        input: &Content,
        request: Option<LogRequest>,
        sandbox: &mut Sandbox,
    ) -> Result<(Exit, Vec<u8>)> {
        let (program, run_limits) = (self.validator(index)?, RunLimits::GENERATOR);
        let mut args = test.validator_args.get(index).cloned().unwrap_or_default();
        let mut files = test.input_files.clone();
        if self.problem.validators[index].protocol == Protocol::Cms {
            // A CMS validator gets the input's file name, and then the subtask.
            args.splice(..0, (!test.validation.omits_file).then(|| CMS_INPUTS[0].into()));
            files = CMS_INPUTS.map(|name| (name.into(), input.clone())).into();
        }
        if let Some((more, name)) = request {
            args.extend_from_slice(more);
            files.push((name.into(), Content::empty()));
        }
        let stdin = input.sealed(self.problem.raw_inputs)?;
        let folder = folder_with(&files, program, run_limits, sandbox)?;
        let mut command = program.command(sandbox, &args, run_limits);
        command.env.extend_from_slice(&test.validation.env);
        let stdio = Stdio { input: Some(stdin.as_fd()), ..Stdio::default() };
        let exit = sandbox
            .spawn_at(program.mounts(run_limits), folder.as_ref(), command, stdio)?
            .wait()?;
        let log = request.zip(folder).and_then(|((_, name), folder)| folder.read(name, LOG_BYTES));
        Ok((exit, log.unwrap_or_default()))
    }

    fn accepts(&self, tool: &Tool, reason: ExitReason) -> bool {
        reason == ExitReason::Exited(42) || (reason == ExitReason::Exited(0) && !tool.needs_exit_42)
    }
}

/// A sandbox is fastest while its program stays the same, and generators use the first.
fn sandbox_for(validator: usize, sandboxes: &mut SandboxSet) -> Result<&mut Sandbox> {
    let own = 1 + validator % SANDBOXES;
    Ok(sandboxes.several(own + 1)?.swap_remove(own))
}

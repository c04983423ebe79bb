//! Runs a checker or an interactor by the Kattis protocol, and reads what it decided.

use super::Trial;
use super::settle::{Ruling, describe_ending};
use crate::build::{Allowance, Program};
use crate::problem::Curve;
use crate::sandbox::{Cause, Exit, Folder, Run, Sandbox, Stdio};
use crate::{score, text};
use std::io;

pub const ACCEPT: Cause = Cause::Exited(42);
const REJECT: Cause = Cause::Exited(43);
const FEEDBACK: &str = "feedback";
const MESSAGE_BYTES: u64 = 4096;

pub struct Jury<'a> {
    trial: &'a Trial<'a>,
    role: &'static str,
    program: &'a Program,
    allowance: Allowance,
    folder: Folder,
}

impl<'a> Jury<'a> {
    /// Gives the program copies of the test's files, so that it sees nothing else of the package.
    pub fn seat(
        trial: &'a Trial,
        role: &'static str,
        program: &'a Program,
        allowance: Allowance,
        sandbox: &mut Sandbox,
    ) -> io::Result<Self> {
        let size = trial.input.size()? + trial.answer.size()?;
        // Rounded up, so that the sandbox's limits seldom change from test to test.
        let folder =
            sandbox.open_folder(program.view(allowance), (size + (1 << 20)).next_power_of_two())?;
        trial.input.copy_to(&mut folder.create("input")?, trial.problem.raw_inputs)?;
        trial.answer.copy_to(&mut folder.create("answer")?, trial.problem.raw_inputs)?;
        folder.make_dir(FEEDBACK)?;
        Ok(Self { trial, role, program, allowance, folder })
    }

    pub fn spawn<'s>(&self, sandbox: &'s mut Sandbox, stdio: Stdio) -> io::Result<Run<'s>> {
        let args = ["input", "answer", &format!("{FEEDBACK}/")]
            .map(|name| format!("{}/{name}", sandbox.work_path()));
        let command = self.program.command(sandbox, &args, self.allowance);
        sandbox.spawn_in(&self.folder, command, stdio)
    }

    pub fn ruling(&self, exit: &Exit) -> Ruling {
        let mut messages: Vec<_> = ["teammessage.txt", "judgemessage.txt"]
            .iter()
            .take(if self.trial.is_for_judges { 2 } else { 1 })
            .filter_map(|name| self.feedback(name))
            .collect();
        messages.dedup();
        let message = messages.join("\n");
        let log = || {
            Some(text::last_lines(&self.program.readable(&exit.log), 12))
                .filter(|log| !log.is_empty() && self.trial.is_for_judges)
        };
        let role = self.role;
        match exit.cause {
            ACCEPT => self
                .marks(message)
                .unwrap_or_else(|fault| Ruling::Broken(format!("the {role} {fault}"))),
            REJECT if message.is_empty() => {
                Ruling::Wrong(log().unwrap_or_else(|| format!("the {role} rejected the output")))
            }
            REJECT => Ruling::Wrong(message),
            Cause::Stopped => Ruling::None,
            cause => {
                let ending = match cause {
                    Cause::Exited(_) => format!(
                        "{}; it must exit with 42 to accept or 43 to reject",
                        describe_ending(cause)
                    ),
                    Cause::Signalled(_) => format!("was {}", describe_ending(cause)),
                    _ => describe_ending(cause),
                };
                let details =
                    messages.into_iter().chain(self.feedback("judgeerror.txt")).chain(log());
                Ruling::Broken(
                    [format!("the {role} {ending}")]
                        .into_iter()
                        .chain(details)
                        .collect::<Vec<_>>()
                        .join("\n"),
                )
            }
        }
    }

    fn marks(&self, message: String) -> Result<Ruling, String> {
        let mut credit = self.number("score_multiplier.txt")?.unwrap_or(1.0);
        if !(0.0..=1.0).contains(&credit) {
            return Err(format!(
                "wrote {credit} to score_multiplier.txt, which must be from 0 to 1"
            ));
        }
        let value = self.number("measure.txt")?;
        if let Some(measure) = &self.trial.problem.measure {
            let value = value.ok_or(
                "accepted without writing measure.txt, which the package's [measure] needs",
            )?;
            let reported = self.number("best.txt")?.map(Curve::Ratio);
            if let Some(curve) =
                self.trial.test.curve.as_ref().or(reported.as_ref()).or(measure.curve.as_ref())
            {
                credit *= score::credit(measure, curve, value);
            }
        }
        Ok(Ruling::Right { credit: credit.abs(), measure: value, message })
    }

    fn number(&self, name: &str) -> Result<Option<f64>, String> {
        let parse = |text: String| {
            let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
            number.ok_or_else(|| {
                format!(
                    "wrote {} to {name}, which must hold one number",
                    text::quote(text.as_bytes())
                )
            })
        };
        self.feedback(name).map(parse).transpose()
    }

    fn feedback(&self, name: &str) -> Option<String> {
        let bytes = self.folder.read(&format!("{FEEDBACK}/{name}"), MESSAGE_BYTES)?;
        Some(text::printable(bytes.trim_ascii())).filter(|text| !text.is_empty())
    }
}

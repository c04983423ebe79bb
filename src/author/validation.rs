//! Runs the package's validator on every input.

use crate::build::{Allowance, build_for_package};
use crate::diagnostic::Result;
use crate::judge::Materials;
use crate::problem::Answer;
use crate::referee::describe_ending;
use crate::sandbox::{Cause, Stdio};
use crate::text;
use std::os::fd::AsFd;

/// The tests whose inputs the validator refuses, each with its reason.
pub fn invalid_inputs(materials: &Materials) -> Result<Vec<(String, String)>> {
    let (engine, problem) = (materials.engine, materials.problem);
    let Some(sources) = problem.validators.first().map(|tool| &tool.sources) else {
        return Ok(Vec::new());
    };
    let built = engine.map(1 + materials.warm_ups(), |index| match index {
        0 => build_for_package(engine, sources).map(Some),
        _ => materials.warm_up(index - 1).map(|()| None),
    });
    let Some(validator) = built.into_iter().collect::<Result<Vec<_>>>()?.swap_remove(0) else {
        return Ok(Vec::new());
    };
    let tests: Vec<_> = problem
        .tests
        .iter()
        .filter(|test| !matches!(test.answer, Answer::Dialogue(_) | Answer::Style(_)))
        .collect();
    let refusals = engine.map(tests.len(), |index| -> Result<_> {
        let input = materials.input(tests[index])?.sealed(problem.raw_inputs)?;
        engine.pool.with_station(|station| {
            let sandbox = station.sandbox();
            let command = validator.command(sandbox, &[], Allowance::JURY);
            let exit = sandbox
                .spawn(
                    validator.view(Allowance::JURY),
                    command,
                    Stdio { input: Some(input.as_fd()), ..Stdio::default() },
                )?
                .wait()?;
            let said = text::last_lines(&validator.readable(&exit.log), 4);
            let reason = if said.is_empty() {
                format!("validator: {}", describe_ending(exit.cause))
            } else {
                said
            };
            Ok((!matches!(exit.cause, Cause::Exited(0 | 42)))
                .then(|| (tests[index].name.clone(), reason)))
        })?
    });
    refusals.into_iter().filter_map(Result::transpose).collect()
}

//! What a problem's tests need besides a submission: its own programs, and generated data.
//! Each is made once, when it is first wanted, and comes from the cache after that.

use super::candidate::Candidate;
use crate::build::{Allowance, Program, build_for_package};
use crate::cache::Key;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Engine;
use crate::files::{Content, Sources, caps};
use crate::problem::{Answer, ExpectedExit, Input, Problem, Test, Variant};
use crate::referee::{capture, describe_ending, lay_out};
use crate::sandbox::Cause;
use crate::text;
use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, OnceLock};

const DATA: &str = "data";

type Once<T> = OnceLock<Result<T>>;

pub struct Materials<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    /// The ways in which tests want a submission built.
    pub variants: Vec<Variant>,
    pub checks_style: bool,
    checker: Once<Arc<Program>>,
    interactor: Once<Arc<Program>>,
    generators: Vec<Once<Arc<Program>>>,
    /// In the order of `variants`.
    references: Vec<Once<Arc<Program>>>,
    made: Vec<Once<(Content, Content)>>,
}

/// One run that makes a file.
struct Recipe<'a> {
    program: &'a Program,
    origin: &'a Path,
    args: &'a [String],
    input: Option<&'a Content>,
    allowance: Allowance,
    exit: ExpectedExit,
}

impl<'a> Materials<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Self {
        fn unset<T>(count: usize) -> Vec<OnceLock<T>> {
            (0..count).map(|_| OnceLock::new()).collect()
        }
        let variants: Vec<_> = problem
            .tests
            .iter()
            .map(|test| &test.variant)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .cloned()
            .collect();
        Self {
            engine,
            problem,
            checks_style: problem.tests.iter().any(|test| matches!(test.answer, Answer::Style(_))),
            checker: OnceLock::new(),
            interactor: OnceLock::new(),
            generators: unset(problem.generators.len()),
            references: unset(variants.len()),
            made: unset(problem.tests.len()),
            variants,
        }
    }

    /// How many of the package's programs can be built beside the first submission.
    pub fn warm_ups(&self) -> usize {
        usize::from(self.problem.checker.is_some() || self.problem.interactor.is_some())
            + self.generators.len()
    }

    pub fn warm_up(&self, index: usize) -> Result<()> {
        let is_used =
            self.problem.tests.iter().any(
                |test| matches!(test.input, Input::Generated(generator, _) if generator == index),
            );
        match index < self.generators.len() {
            true if is_used => self.generator(index).map(drop),
            true => Ok(()),
            false => self.checker().and_then(|_| self.interactor()).map(drop),
        }
    }

    pub fn checker(&self) -> Result<Option<Arc<Program>>> {
        self.problem
            .checker
            .as_ref()
            .map(|tool| self.built(&self.checker, &tool.sources))
            .transpose()
    }

    pub fn interactor(&self) -> Result<Option<Arc<Program>>> {
        self.problem
            .interactor
            .as_ref()
            .map(|tool| self.built(&self.interactor, &tool.sources))
            .transpose()
    }

    fn generator(&self, index: usize) -> Result<Arc<Program>> {
        self.built(&self.generators[index], &self.problem.generators[index])
    }

    fn built(&self, once: &Once<Arc<Program>>, sources: &Sources) -> Result<Arc<Program>> {
        once.get_or_init(|| build_for_package(self.engine, sources)).clone()
    }

    /// A test's input and answer.
    pub fn data(&self, index: usize) -> Result<(Content, Content)> {
        let test = &self.problem.tests[index];
        let make = || {
            let input = self.input(test)?;
            let answer = match &test.answer {
                Answer::Given(answer) => answer.clone(),
                Answer::Dialogue(_) | Answer::Any | Answer::Style(_) => Content::empty(),
                Answer::FromReference => self.answer_by_reference(test, &input)?,
            };
            Ok((input, answer))
        };
        match (&test.input, &test.answer) {
            (Input::Generated(..), _) | (_, Answer::FromReference) => {
                self.made[index].get_or_init(make).clone()
            }
            _ => make(),
        }
    }

    pub fn input(&self, test: &Test) -> Result<Content> {
        match &test.input {
            Input::Given(input) => Ok(input.clone()),
            Input::Generated(index, args) => {
                let (program, origin) =
                    (&*self.generator(*index)?, &self.problem.generators[*index].origin);
                self.make(
                    test,
                    Recipe {
                        program,
                        origin,
                        args,
                        input: None,
                        allowance: Allowance::GENERATOR,
                        exit: ExpectedExit::SUCCESS,
                    },
                )
            }
        }
    }

    pub fn build_reference(&self, variant: &Variant) -> Result<Arc<Program>> {
        let origin = self.reference()?;
        Candidate::read(self, origin)?.build(self, variant)?.or_fault(origin)
    }

    fn reference(&self) -> Result<&Path> {
        let missing = || {
            Diagnostic::new(
                "the package has no reference solution",
                "add a right solution as submissions/accepted/reference.<ext>",
            )
        };
        Ok(self.problem.reference.as_deref().ok_or_else(missing)?)
    }

    fn answer_by_reference(&self, test: &Test, input: &Content) -> Result<Content> {
        let once = &self.references[self.variants.binary_search(&test.variant).unwrap_or(0)];
        let (program, origin) =
            (once.get_or_init(|| self.build_reference(&test.variant)).clone()?, self.reference()?);
        // Whether the reference is fast enough is for `verify` to say, and not for this.
        let own = Allowance::under(
            self.problem.limits_for(&program.language),
            self.problem.allow_processes,
        );
        let allowance = Allowance {
            cpu: own.cpu * 2 + Allowance::JURY.cpu,
            wall: own.wall + Allowance::JURY.wall,
            memory_bytes: own.memory_bytes.max(Allowance::JURY.memory_bytes),
            ..own
        };
        self.make(
            test,
            Recipe {
                program: &program,
                origin,
                args: &test.args,
                input: Some(input),
                allowance,
                exit: test.exit,
            },
        )
    }

    fn make(&self, test: &Test, recipe: Recipe) -> Result<Content> {
        let Recipe { program, origin, args, input, allowance, exit: expected } = recipe;
        let raw = self.problem.raw_inputs;
        let mut key = Key::new(DATA)
            .and(program.key.name())
            .and_all(args)
            .and([u8::from(raw)])
            .and(expected.to_string());
        if let Some(input) = input {
            key = key.and_stream(input.open()?)?;
            for (name, content) in &test.input_files {
                key = key.and(name).and(Key::new(name).and_stream(content.open()?)?.name());
            }
        }
        let fill = |entry: &Path| {
            let (input, mut file) = (
                input.map(|input| input.sealed(raw)).transpose()?,
                File::create(entry.join(DATA))?,
            );
            self.engine.pool.with_station(|station| {
                let sandbox = station.sandbox();
                let folder = if input.is_some() {
                    lay_out(test, raw, program, allowance, sandbox)?
                } else {
                    None
                };
                let (exit, is_too_long) = capture(
                    sandbox,
                    program,
                    args,
                    allowance,
                    (input.as_ref(), folder.as_ref()),
                    (&mut file, caps::TEST_FILE_BYTES),
                )?;
                let fault = match exit.cause {
                    _ if is_too_long => {
                        format!("printed more than {}", text::size(caps::TEST_FILE_BYTES))
                    }
                    Cause::Exited(found) if expected.allows(found) => return Ok(()),
                    cause => describe_ending(cause),
                };
                let fault = Diagnostic::new(
                    format!("it failed on the test `{}`: {fault}", test.name),
                    "mend the program, or what it is given",
                );
                Err(fault
                    .in_file(origin)
                    .with_log(text::last_lines(&program.readable(&exit.log), 12))
                    .into())
            })?
        };
        let entry =
            self.engine.cache.find(&key).map_or_else(|| self.engine.cache.store(&key, fill), Ok)?;
        Ok(Content::File(entry.join(DATA)))
    }
}

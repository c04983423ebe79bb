//! Writes what contestants see: statements, what samples show, and attachments.

use super::super::names::{self, Taken};
use super::super::{Job, Stake, groups, statements};
use crate::diagnostic::Result;
use crate::files::Content;
use crate::problem::{Markup, Sample};
use std::collections::BTreeSet;
use std::io::Read;

/// Returns the codes of the statements' languages.
pub fn write(job: &mut Job) -> Result<BTreeSet<String>> {
    let (problem, mut codes) = (job.problem, BTreeSet::new());
    let mut all: Vec<_> = problem.presentation.statements.iter().collect();
    all.sort_by_key(|statement| statement.markup == Markup::Html);
    for statement in all {
        let code = names::stem(statement.language.as_deref().unwrap_or("en"));
        if !codes.insert(code.clone()) {
            continue;
        }
        let markup = if statement.markup == Markup::Html {
            let text = "these HTML statements are stored as Markdown, which may need mending";
            job.losses.name(Stake::Nothing, text, &code);
            Markup::Markdown
        } else {
            statement.markup
        };
        let name = format!("problem.{code}.{}", statements::extension(markup));
        statements::write(job, statement, ("statement/", &name), |text| match markup {
            Markup::Markdown => without_title(&crate::statement::with_facts(&text, problem)),
            _ => text,
        })?;
    }
    if codes.is_empty() {
        job.out.bytes("statement/problem.en.md", "")?;
        job.losses.add(Stake::Nothing, "Kattis wants a statement, so an empty one is added");
        codes.insert("en".into());
    }
    let mut taken = Taken::of(&["templates"]);
    for (name, path) in statements::attachments(problem) {
        let is_template = name.starts_with("templates/") && name.split('/').all(names::is_portable);
        let stored = if is_template { name.clone() } else { taken.claim(&names::file(name)) };
        if stored != *name {
            job.losses.name(Stake::Nothing, "these attachments have new names", name);
        }
        job.out.copy(&format!("attachments/{stored}"), path)?;
    }
    Ok(codes)
}

/// Kattis puts the problem's name above the text itself.
fn without_title(text: &str) -> String {
    let rest = text.trim_start().strip_prefix("# ").and_then(|rest| rest.split_once('\n'));
    rest.map_or(text, |(_, rest)| rest.trim_start_matches('\n')).into()
}

/// What is shown in place of the tests in `data/sample`, whose paths are `stems`.
pub fn write_samples(job: &mut Job, tests: &[usize], stems: &[String]) -> Result<()> {
    let problem = job.problem;
    for sample in &problem.presentation.samples {
        let shown = groups::shown_test(problem, sample);
        let stem = tests.iter().position(|test| Some(*test) == shown).map(|place| &stems[place]);
        let files = match (sample, stem) {
            (Sample::Test(_), _) => continue,
            (Sample::Shown { name, .. } | Sample::Interaction { name, .. }, None) => {
                job.losses.name(Stake::Nothing, "these samples have no test to go with", name);
                continue;
            }
            (Sample::Shown { input, output, .. }, _) => {
                let sides = [("in.statement", input), ("in.download", input)].into_iter();
                let sides = sides.chain([("ans.statement", output), ("ans.download", output)]);
                sides.map(|(extension, content)| (extension, content.clone())).collect()
            }
            (Sample::Interaction { log, .. }, _) => vec![
                ("interaction", log.clone()),
                ("in.download", said_after('<', log)?),
                ("ans.download", said_after('>', log)?),
            ],
        };
        for (stem, (extension, content)) in stem.into_iter().cycle().zip(files) {
            job.out.data(&format!("{stem}.{extension}"), &content, false)?;
        }
    }
    Ok(())
}

/// One side of an interaction.
fn said_after(mark: char, log: &Content) -> Result<Content> {
    let mut bytes = Vec::new();
    log.open()?.read_to_end(&mut bytes)?;
    let text = crate::text::decode(&bytes).unwrap_or_default();
    let lines = text.lines().filter_map(|line| line.strip_prefix(mark));
    Ok(Content::Text(lines.flat_map(|line| [line, "\n"]).collect::<String>().into()))
}

//! Reads a Polygon package's solutions, and turns their tags into expectations.

use super::tests::TestWorth;
use super::{Element, PolygonLoader, name_of, programs};
use crate::formats::parts;
use crate::model::report::Verdict::{self, *};
use crate::model::{Bound, Example, Expectation, Rule};
use std::path::PathBuf;

const SOLUTIONS: &str = "assets/solutions/solution";
const FAILURES: &[Verdict] = &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RunTimeError];

/// Returns the ways in which a solution with this tag may fail, and true if it must fail a test.
fn meaning(tag: &str) -> Option<(&'static [Verdict], bool)> {
    Some(match tag {
        "main" | "accepted" => (&[], false),
        "wrong-answer" | "presentation-error" => (&[WrongAnswer], true),
        "time-limit-exceeded" => (&[TimeLimit], true),
        "time-limit-exceeded-or-accepted" => (&[TimeLimit], false),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[TimeLimit, MemoryLimit], true),
        "memory-limit-exceeded" => (&[MemoryLimit], true),
        "failed" | "runtime-error" => (&[RunTimeError], true),
        "rejected" => (FAILURES, true),
        _ => return None,
    })
}

/// Returns a solution's source, unless it is missing or in a language that juiz lacks.
fn runnable(loader: &PolygonLoader, solution: &Element) -> Option<PathBuf> {
    let path = programs::source(loader, solution)?;
    if loader.languages.is_source(&path) { loader.tree.file(&path).map(Into::into) } else { None }
}

/// Returns the language of a solution whose extension does not tell it.
fn language(solution: &Element) -> Option<String> {
    match source_type(solution) {
        "python.2" | "python.pypy2" => Some("python2".into()),
        other => other.contains("pypy").then(|| "pypy".into()),
    }
}

fn source_type(solution: &Element) -> &str {
    solution.first("source").and_then(|source| source.attribute("type")).unwrap_or_default()
}

fn mains(root: &Element) -> impl Iterator<Item = &Element> {
    root.all(SOLUTIONS).into_iter().filter(|solution| solution.attribute("tag") == Some("main"))
}

pub fn find_reference(loader: &mut PolygonLoader) {
    loader.problem.reference = mains(loader.spec.root).find_map(|main| runnable(loader, main));
}

/// Reports why nothing can make a test's absent answer. All such tests have one cause, so only the
/// first is reported.
pub fn explain_no_reference(loader: &mut PolygonLoader, test: &Element, answer: &str) {
    if std::mem::replace(&mut loader.spec.lacks_answers, true) {
        return;
    }
    let source = mains(loader.spec.root).find_map(|main| main.first("source"));
    let (cause, remedy) = match source.and_then(super::path_of) {
        Some(path) if loader.languages.is_source(&path) => {
            (format!("neither is the main solution, `{path}`"), "add that solution")
        }
        _ => ("nothing can make it".into(), "add a `main` solution in a known language"),
    };
    let message = format!("the answer `{answer}` is not in the package, and {cause}");
    loader.fault(test, message, format!("{remedy}, or download the full package"));
}

pub fn load(loader: &mut PolygonLoader, testset: &Element, worths: &[TestWorth]) {
    for solution in loader.spec.root.all(SOLUTIONS) {
        let source = solution.first("source").and_then(super::path_of).unwrap_or_default();
        let name = parts::split_path(&source).1;
        let tag = solution.attribute("tag").unwrap_or_default();
        let path = runnable(loader, solution);
        let Some((path, (failures, must_fail))) = path.clone().zip(meaning(tag)) else {
            let reason = match path {
                Some(_) => format!("its tag is `{tag}`"),
                None => "its source is absent, or in no known language".into(),
            };
            loader.problem.remarks.push(format!("The solution `{name}` is not run: {reason}."));
            continue;
        };
        let every_test = Vec::from_iter(0..worths.len());
        let mut rules = extra_rules(solution, name_of(testset), worths);
        let mut rest = vec![true; worths.len()];
        rules.iter().flat_map(|rule| &rule.tests).for_each(|test| rest[*test] = false);
        let rest: Vec<_> = every_test.iter().copied().filter(|test| rest[*test]).collect();
        let permitted = [&[Accepted], failures].concat();
        let mut expected = Expectation::default();
        let bound = match failures {
            [] => Some(Bound::Lower(rest.clone())),
            [TimeLimit] if must_fail => Some(Bound::Upper(every_test.clone())),
            _ => None,
        };
        if tag == "rejected"
            && programs::give_points(loader)
            && loader.problem.score_tree.root.members.is_empty()
        {
            // Polygon counts partial points as a rejection, but juiz gives them the verdict AC.
            let most: f64 = loader.problem.groups.iter().map(|group| group.points).sum();
            expected.score = Some((0.0, (most - 1e-6).max(0.0)));
            expected.verdicts = permitted;
        } else if rules.is_empty() {
            expected.verdicts = if must_fail { failures.into() } else { permitted.clone() };
            // The verdict shows only the first failure, but the tag restricts the later ones too.
            if !failures.is_empty() && failures != FAILURES {
                rules.push(Rule { tests: every_test, permitted, ..Rule::default() });
            }
        } else {
            expected.verdicts = [if must_fail { &[][..] } else { &[Accepted] }, FAILURES].concat();
            let scope = "the other tests".into();
            rules.push(Rule { scope, tests: rest, permitted, ..Rule::default() });
        }
        let example = Example {
            bounds: bound.into_iter().collect(),
            language: language(solution),
            ..parts::example(format!("{tag}/{name}"), path, Expectation { rules, ..expected })
        };
        let place = if tag == "main" { 0 } else { loader.problem.examples.len() };
        loader.problem.examples.insert(place, example);
    }
}

/// Returns a rule for each tag that applies to one group or to the testset.
fn extra_rules(solution: &Element, testset: &str, worths: &[TestWorth]) -> Vec<Rule> {
    let rule = |extra: &Element| {
        if extra.attribute("testset").is_some_and(|other| other != testset) {
            return None;
        }
        let group = extra.attribute("group");
        let is_meant = |test: &usize| group.is_none() || worths[*test].group == group;
        let (failures, must_fail) = meaning(extra.attribute("tag")?).unwrap_or((FAILURES, false));
        Some(Rule {
            scope: group.unwrap_or_default().into(),
            tests: (0..worths.len()).filter(is_meant).collect(),
            permitted: [&[Accepted], failures].concat(),
            required: if must_fail { failures.into() } else { Vec::new() },
            ..Rule::default()
        })
    };
    let rules = solution.all("extra-tags/extra-tag").into_iter().filter_map(rule);
    rules.filter(|rule| !rule.tests.is_empty()).collect()
}

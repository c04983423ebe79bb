//! Cuts a problem down to some of its tests, which alone are then scored.

use super::report::Verdict;
use super::{
    Aggregation, Aggregator, Bound, Example, Expectation, ExpectedScore, Member, Node, Problem,
    Sample, ScoreMode,
};
use crate::base::diagnostic::{Diagnostic, Result, suggest};
use crate::base::glob::Glob;
use std::collections::BTreeSet;

/// The new place of each item, if it stays.
struct Places(Vec<Option<usize>>);

impl Places {
    fn of(stays: impl Iterator<Item = bool>) -> Self {
        let mut next = 0..;
        Self(stays.map(|stays| if stays { next.next() } else { None }).collect())
    }

    /// Changes an index to the new place. Returns false if there is none.
    fn update(&self, index: &mut usize) -> bool {
        self.0[*index].map(|place| *index = place).is_some()
    }

    fn update_all(&self, indexes: &mut Vec<usize>) {
        indexes.retain_mut(|index| self.update(index));
    }

    fn retain<T>(&self, items: &mut Vec<T>) {
        let mut places = self.0.iter();
        items.retain(|_| places.next().is_some_and(Option::is_some));
    }
}

/// True if the pattern matches the name or one of its folders, with or without those above it.
fn matches(pattern: &Glob, name: &str) -> bool {
    let slashes = || name.match_indices('/').map(|(place, _)| place);
    let mut starts = [0].into_iter().chain(slashes().map(|place| place + 1));
    starts.any(|start| {
        let mut ends = slashes().filter(|end| *end > start).chain([name.len()]);
        ends.any(|end| pattern.matches(&name[start..end]))
    })
}

impl Problem {
    /// Keeps the tests and the groups that match a pattern. With no pattern, it keeps all.
    pub fn select_tests(&mut self, patterns: &[String]) -> Result<()> {
        if patterns.is_empty() {
            return Ok(());
        }
        let (tests, groups) = self.matching(patterns)?;
        tests.retain(&mut self.tests);
        self.absent_tests = None;
        self.tests.iter_mut().for_each(|test| tests.update_all(&mut test.needs));
        for group in &mut self.groups {
            let weight = |tests: &[(usize, f64)]| tests.iter().map(|(_, it)| it).sum::<f64>();
            let before = weight(&group.tests);
            group.tests.retain_mut(|(test, _)| tests.update(test));
            if group.scoring == Aggregation::Each && before > 0.0 {
                group.points *= weight(&group.tests) / before;
            }
        }
        groups.retain(&mut self.groups);
        self.groups.iter_mut().for_each(|group| groups.update_all(&mut group.needs));
        prune(&mut self.score_tree.root, &tests, &groups);
        self.presentation.samples.retain_mut(|sample| match sample {
            Sample::Test(test) => tests.update(test),
            _ => true,
        });
        self.examples.iter_mut().for_each(|example| relax(example, &tests));
        Ok(())
    }

    /// Returns the tests that stay, and the groups.
    fn matching(&self, patterns: &[String]) -> Result<(Places, Places)> {
        let (mut tests, mut groups) = (BTreeSet::new(), BTreeSet::new());
        for text in patterns {
            let pattern = Glob::new(text.trim_end_matches('/').trim_end_matches(".in"));
            let named =
                (0..self.groups.len()).filter(|it| matches(&pattern, &self.groups[*it].name));
            let named: Vec<_> = named.collect();
            let found = (0..self.tests.len()).filter(|it| matches(&pattern, &self.tests[*it].name));
            let found: Vec<_> = found.collect();
            if found.is_empty() && named.is_empty() {
                let groups = self.groups.iter().map(|group| group.name.as_str());
                let names = groups.chain(self.tests.iter().map(|test| test.name.as_str()));
                let message = format!("no test or group matches `{text}`");
                return Err(Diagnostic::new(message, suggest(text, names)).into());
            }
            tests.extend(found);
            groups.extend(named);
        }
        let members = |group: &usize| self.groups[*group].tests.iter().map(|(test, _)| *test);
        let in_named: BTreeSet<_> = groups.iter().flat_map(members).collect();
        // A test is scored in its own group, and not in those that only include it.
        for test in tests.difference(&in_named) {
            let holds = |group: &usize| {
                self.groups[*group].tests.binary_search_by_key(test, |(test, _)| *test).is_ok()
            };
            let holders: Vec<_> = (0..self.groups.len()).filter(holds).collect();
            let folder = self.tests[*test].name.rsplit_once('/').map(|(folder, _)| folder);
            let own = holders.iter().find(|group| Some(&*self.groups[**group].name) == folder);
            groups.extend(own.or(holders.first()));
        }
        tests.extend(in_named);
        let places = |kept: BTreeSet<usize>, all| Places::of((0..all).map(|it| kept.contains(&it)));
        Ok((places(tests, self.tests.len()), places(groups, self.groups.len())))
    }
}

/// Removes the other tests from the tree. A node's maximum shrinks as its members' do.
fn prune(node: &mut Node, tests: &Places, groups: &Places) {
    let before = worth_of_members(node);
    let stays = node.group.is_none_or(|group| groups.0[group].is_some());
    node.members.retain_mut(|member| match member {
        Member::Test(test, _) => stays && tests.update(test),
        Member::Node(inner) => {
            prune(inner, tests, groups);
            !inner.members.is_empty()
        }
    });
    if before > 0.0 && before.is_finite() && node.max_score.is_finite() {
        node.max_score *= worth_of_members(node) / before;
    }
    node.group = node.group.and_then(|group| groups.0[group]);
    groups.update_all(&mut node.needs);
    node.range = f64::NEG_INFINITY..=f64::INFINITY;
}

/// Returns 1 for a node whose maximum does not follow from its members'.
fn worth_of_members(node: &Node) -> f64 {
    let Aggregator::Standard { score, takes_last, .. } = node.aggregator else { return 1.0 };
    let counted = if takes_last { 1 } else { node.members.len() };
    let worths = node.members.iter().rev().take(counted).map(|member| match member {
        Member::Test(_, weight) => node.accept_score * weight,
        Member::Node(inner) => inner.max_score,
    });
    match score {
        ScoreMode::Sum => worths.sum(),
        ScoreMode::Average => worths.sum::<f64>() / counted.max(1) as f64,
        ScoreMode::Min => worths.reduce(f64::min).unwrap_or(0.0),
        ScoreMode::Max => worths.reduce(f64::max).unwrap_or(0.0),
        ScoreMode::Product | ScoreMode::AllOrNothing => 1.0,
    }
}

/// Keeps what is expected of every test. A failure may well lie in the tests that are left out.
fn relax(example: &mut Example, tests: &Places) {
    example.bounds.retain_mut(|bound| {
        let Bound::Lower(own) = bound else { return false };
        tests.update_all(own);
        true
    });
    let mut old = std::mem::take(&mut example.expected);
    old.groups.retain(|_, verdict| *verdict == Verdict::Accepted);
    for rule in &mut old.rules {
        tests.update_all(&mut rule.tests);
        (rule.required, rule.message, rule.score) = (Vec::new(), None, None);
    }
    let is_right = old.verdicts == [Verdict::Accepted] && old.marks != Some(ExpectedScore::Partial);
    example.expected = Expectation {
        verdicts: if is_right { old.verdicts } else { Vec::new() },
        marks: old.marks.filter(|marks| *marks == ExpectedScore::Full),
        score: None,
        message: None,
        ..old
    };
}

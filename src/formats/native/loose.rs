//! Lets `problem.toml` hold the settings of tests that lie loose beside it, as a contestant's do.

use super::raw::Spec;
use super::{NativeLoader, SPEC, TestDraft, arguments, functions};
use crate::formats::loose::{self, Given};
use crate::model::ONLINE_JUDGE;

/// What is in these is no loose test.
const OWN_FOLDERS: &str = "attachments generators graders submissions tests validators";

/// A package that has other tests takes no loose ones, except for a source beside them.
pub fn load(loader: &mut NativeLoader, spec: &Spec, given: &Given, drafts: &mut Vec<TestDraft>) {
    let has_others = !drafts.is_empty() || !spec.test.is_empty() || !spec.group.is_empty();
    loader.problem.lacks_interactor = spec.interactive && loader.problem.interactor.is_none();
    if loader.problem.lacks_interactor && given.source.is_none() && !given.has_interactor {
        let remedy = "add interactor.<ext>; or run a source in this folder, and play the judge";
        loader.file_fault(SPEC, "the problem is interactive, and has no interactor", remedy);
    }
    let is_loose = |path: &str| match path.split_once('/') {
        Some((top, _)) => !has_others && OWN_FOLDERS.split(' ').all(|own| own != top),
        None => true,
    };
    let takes_loose = !has_others || given.source.is_some() && spec.group.is_empty();
    let mut tests = if takes_loose { loose::tests(loader, given, &is_loose) } else { Vec::new() };
    if tests.is_empty() && !has_others {
        tests.extend(loose::placeholder(loader, given));
    }
    loader.problem.has_loose_tests = !has_others && !tests.is_empty();
    if loader.problem.has_loose_tests && !loader.has_checker_or_interactor() {
        refuse_kattis_validator(loader);
    }
    let is_untitled = spec.title.as_ref().is_none_or(|title| title.trim().is_empty());
    if loader.problem.has_loose_tests || is_untitled && given.source.is_some() {
        // These settings are a contestant's, so all that they do not say stays as without them.
        let problem = &mut loader.problem;
        problem.linking.judge_macro.get_or_insert(ONLINE_JUDGE);
        for tool in [&mut problem.checker, &mut problem.interactor].into_iter().flatten() {
            if spec.protocol.is_none() {
                *tool = crate::formats::undeclared_tool(tool.sources.clone());
            }
        }
    } else if is_untitled {
        let remedy = "add `title = \"...\"` at the top";
        loader.lacks(0..0, &["title"], "the problem has no title", remedy);
    }
    for mut test in tests {
        arguments::inherit(loader, spec, None, &mut test);
        functions::attach(&loader.problem, &mut test);
        drafts.push(TestDraft { test, group: None, points: None, span: None });
    }
}

/// A Kattis package's tests pass for loose ones, but comparing with their answers would be wrong.
fn refuse_kattis_validator(loader: &mut NativeLoader) {
    for folder in ["output_validator", "output_validators"] {
        if !loader.tree.children_and_links(&format!("{folder}/")).is_empty() {
            let message = "judging without this validator could give a wrong verdict";
            let remedy = "remove problem.toml, and keep the settings in Kattis's problem.yaml";
            loader.file_fault(folder, message, remedy);
        }
    }
}

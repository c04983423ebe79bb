//! Loads a Polygon package, starting from `problem.xml`.

mod groups;
mod presentation;
mod programs;
mod solutions;
mod tests;
mod xml;

use super::loader::Loader;
use super::{Examples, parts};
use crate::base::diagnostic::{Diagnostic, Faults, Result};
use crate::base::files::{Link, Tree};
use crate::language::Languages;
use crate::model::Problem;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;
use xml::{Element, XmlFile};

pub const SPEC: &str = "problem.xml";
/// The testset that submissions are judged on.
const MAIN_TESTSET: &str = "tests";

type PolygonLoader<'a> = Loader<'a, PolygonSpec<'a>>;

struct PolygonSpec<'a> {
    document: &'a XmlFile,
    root: &'a Element,
    /// True once an answer that nothing can make has been reported.
    lacks_answers: bool,
    /// True if only the statement is wanted, and so only the samples.
    is_for_statement: bool,
}

pub fn load(folder: &Path, examples: Examples, languages: &Languages) -> Result<Problem> {
    let mut faults = Faults::default();
    let tree = &Tree::read_package(folder, &|_| false, &mut faults)?;
    let (path, text) = parts::settings(tree, SPEC)?;
    let document = &XmlFile::new(path, &text);
    let root = &document.parse()?;
    let is_for_statement = examples == Examples::StatementOnly;
    let spec = PolygonSpec { document, root, lacks_answers: false, is_for_statement };
    let mut loader = Loader::new(tree, languages, faults, spec);
    loader.problem.linking.judge_macro = Some(crate::model::ONLINE_JUDGE);
    loader.problem.linking.may_have_runner = true;
    programs::find_compilers(&mut loader);
    presentation::load(&mut loader);
    loader.wiring();
    programs::load(&mut loader);
    solutions::find_reference(&mut loader);
    if let Some(testset) = loader.testset() {
        loader.limits(testset);
        let worths = tests::load(&mut loader, testset);
        groups::arrange(&mut loader, testset, &worths);
        solutions::load(&mut loader, testset, &worths);
        if examples == Examples::Load {
            tests::load_probes(&mut loader);
        }
    }
    loader.make_room_for_answers();
    // `problem.xml` names every file that is needed. One that contestants get cannot be shared.
    let public: Vec<_> =
        root.all("files/attachments/file").into_iter().filter_map(path_of).collect();
    loader.finish(|path| {
        public.iter().any(|own| own == path) && tree.link(path).is_some_and(Link::was_followed)
    })
}

fn name_of(testset: &Element) -> &str {
    testset.attribute("name").unwrap_or(MAIN_TESTSET)
}

fn path_of(element: &Element) -> Option<String> {
    element.attribute("path").map(parts::tidy_path)
}

impl<'a> PolygonLoader<'a> {
    fn fault(&mut self, element: &Element, message: impl Into<String>, remedy: impl Into<String>) {
        self.faults.push(self.spec.document.place(element, Diagnostic::new(message, remedy)));
    }

    fn number(&mut self, element: &Element, text: &str, range: RangeInclusive<f64>) -> Option<f64> {
        let number = text.parse::<f64>().ok().filter(|number| range.contains(number));
        if number.is_none() {
            let remedy = format!("write a number from {} to {}", range.start(), range.end());
            self.fault(element, format!("`{text}` is not a number that fits here"), remedy);
        }
        number.map(f64::abs)
    }

    fn testset(&mut self) -> Option<&'a Element> {
        let testsets = self.spec.root.all("judging/testset");
        let main = testsets.iter().copied().find(|testset| name_of(testset) == MAIN_TESTSET);
        let only = if let [only] = testsets[..] { Some(only) } else { None };
        let Some(main) = main.or(only) else {
            let remedy = "put the tests in <judging><testset name=\"tests\">";
            self.fault(self.spec.root, "there is no testset named `tests`", remedy);
            return None;
        };
        for other in testsets.into_iter().filter(|other| name_of(other) != name_of(main)) {
            self.problem.remarks.push(format!(
                "Submissions are judged on the testset `tests`, and not on `{}`.",
                name_of(other)
            ));
        }
        Some(main)
    }

    fn limits(&mut self, testset: &Element) {
        let mut limit = |name: &str, range: RangeInclusive<f64>, unit: f64| {
            let Some(element) = testset.first(name) else {
                self.problem.remarks.push(format!("It has no <{name}>, so the default holds."));
                return None;
            };
            self.number(element, element.text(), range.start() * unit..=range.end() * unit)
        };
        let milliseconds = limit("time-limit", parts::SECONDS, 1e3);
        let bytes = limit("memory-limit", parts::MEBIBYTES, f64::from(1 << 20));
        let limits = &mut self.problem.limits;
        limits.time = milliseconds.map_or(limits.time, |time| Duration::from_millis(time as u64));
        limits.memory_bytes = bytes.map_or(limits.memory_bytes, |bytes| bytes as u64);
        limits.output_bytes = parts::OUTPUT_BYTES;
    }

    fn wiring(&mut self) {
        let Some(judging) = self.spec.root.first("judging") else { return };
        if let Some(count) = judging.attribute("run-count").filter(|count| *count != "1") {
            let message = format!("juiz does not support `run-count=\"{count}\"`");
            self.fault(judging, message, "make it a multi-pass problem in problem.toml");
        }
        let [input, output] =
            [("input-file", "stdin"), ("output-file", "stdout")].map(|(key, stream)| {
                let name = judging.attribute(key).filter(|name| *name != stream)?;
                if !parts::is_file_name(name) {
                    let remedy = format!("give a name with no folder, or \"\" for {stream}");
                    self.fault(judging, format!("`{name}` is no name for the {key}"), remedy);
                }
                Some(name.to_owned())
            });
        if self.spec.root.first("assets/interactor").is_none() {
            (self.problem.wiring.input_file, self.problem.wiring.output_file) = (input, output);
        } else if input.is_some() || output.is_some() {
            let remark = "An interactor talks on the standard streams, whatever files are named.";
            self.problem.remarks.push(remark.into());
        }
    }
}

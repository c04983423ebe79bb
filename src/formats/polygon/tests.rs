//! Reads a testset's tests, and the tests of the validators and the checker.

use super::{Element, PolygonLoader, name_of, programs, solutions};
use crate::base::files::{Content, caps};
use crate::formats::parts;
use crate::model::{Answer, Input, Probe, ProbeKind, Sample};
use std::collections::HashMap;

/// The group and the points that `problem.xml` gives a test.
#[derive(Default)]
pub struct TestWorth<'a> {
    pub group: Option<&'a str>,
    pub points: Option<f64>,
}

/// A path with a place for a test's number, such as `tests/%02d.a`.
struct NumberedPath {
    before: String,
    width: usize,
    after: String,
}

impl NumberedPath {
    fn read(
        loader: &mut PolygonLoader,
        testset: &Element,
        part: &str,
        usual: &str,
    ) -> Option<Self> {
        let element = testset.first(&format!("{part}-path-pattern"));
        let text = parts::tidy_path(element.map_or(usual, Element::text));
        let pattern = text.split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
            Some(Self { before: before.into(), width, after: after.into() })
        });
        if pattern.is_none() {
            let message = "this pattern has no place for the test's number";
            loader.fault(element.unwrap_or(testset), message, "write one such as tests/%02d");
        }
        pattern
    }

    fn path(&self, number: usize) -> String {
        format!("{}{number:0width$}{}", self.before, self.after, width = self.width)
    }
}

pub fn load<'a>(loader: &mut PolygonLoader, testset: &'a Element) -> Vec<TestWorth<'a>> {
    let inputs = NumberedPath::read(loader, testset, "input", "tests/%02d");
    let answers = NumberedPath::read(loader, testset, "answer", "tests/%02d.a");
    let Some((inputs, answers)) = inputs.zip(answers) else { return Vec::new() };
    let listed = testset.all("tests/test");
    let work_files = programs::work_files(loader);
    let (mut generators, mut worths) = (HashMap::new(), Vec::new());
    for index in 0..count(loader, testset, &inputs) {
        if loader.faults.are_plenty() {
            break;
        }
        let (number, element) = (index + 1, listed.get(index).copied().unwrap_or(testset));
        let (input_path, answer_path) = (inputs.path(number), answers.path(number));
        let given = loader.test_file(&input_path).map(Input::Given);
        let is_needed = !loader.spec.is_for_statement || element.is("sample");
        let make =
            || is_needed.then(|| generated(loader, element, &input_path, &mut generators))?;
        let input = given.or_else(make);
        let answer = loader.test_file(&answer_path).map(Answer::Given);
        let answer = answer.unwrap_or_else(|| absent_answer(loader, element, &answer_path));
        let input = input.unwrap_or(Input::Given(Content::empty()));
        let group = element.attribute("group");
        let mut test = loader.test(number.to_string(), input, answer);
        test.validator_args = validator_args(loader, name_of(testset), group);
        test.generated_file = element.attribute("from-file").map(parts::tidy_path);
        test.input_files = work_files.clone();
        loader.problem.tests.push(test);
        if element.is("sample") {
            loader.problem.presentation.samples.push(Sample::Test(index));
        }
        let points = element.attribute("points");
        let points = points.and_then(|points| loader.number(element, points, parts::POINTS));
        worths.push(TestWorth { group, points });
    }
    worths
}

fn count(loader: &mut PolygonLoader, testset: &Element, inputs: &NumberedPath) -> usize {
    let listed = testset.all("tests/test").len();
    let element = testset.first("test-count");
    let stated = element.and_then(|it| loader.number(it, it.text(), 0.0..=caps::TESTS as f64));
    let count = match stated.map(|stated| stated as usize) {
        Some(stated) if listed > 0 && stated != listed => {
            let message = format!("this says {stated} tests, and <tests> lists {listed}");
            loader.fault(element.unwrap_or(testset), message, "make the two agree");
            listed
        }
        Some(stated) => stated,
        None if listed > 0 => listed,
        None => {
            (1..).take_while(|number| loader.tree.file(&inputs.path(*number)).is_some()).count()
        }
    };
    if count == 0 {
        loader.fault(testset, "the testset has no tests", "add some");
    } else if count > caps::TESTS {
        loader
            .faults
            .push(loader.spec.document.place(testset, parts::too_many("tests", caps::TESTS)));
        return 0;
    }
    count
}

fn generated(
    loader: &mut PolygonLoader,
    test: &Element,
    path: &str,
    generators: &mut HashMap<String, Option<usize>>,
) -> Option<Input> {
    let mut words = split_command(test.attribute("cmd").unwrap_or_default()).into_iter();
    let Some(name) = words.next() else {
        let message = format!("the input `{path}` is not in the package");
        loader.fault(test, message, "add it, or download the package again");
        return None;
    };
    let generator = *generators.entry(name).or_insert_with_key(|name| {
        let sources = programs::generator(loader, test, name)?;
        loader.problem.generators.push(sources);
        Some(loader.problem.generators.len() - 1)
    });
    Some(Input::Generated(generator?, words.collect()))
}

/// Splits at spaces outside double quotes. There are no escapes, since testlib derives its seed
/// from the arguments and they must reach it unchanged.
fn split_command(command: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    for letter in command.chars() {
        match letter {
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            ' ' if !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}

fn absent_answer(loader: &mut PolygonLoader, test: &Element, path: &str) -> Answer {
    let has_reference = loader.problem.reference.is_some();
    // Beside an interactor, only a checker reads the answer.
    if loader.problem.interactor.is_some() && (loader.problem.checker.is_none() || !has_reference) {
        return Answer::Given(Content::empty());
    }
    // Most statements have their samples in them. The others report an answer that they lack.
    if !has_reference && !loader.spec.is_for_statement {
        solutions::explain_no_reference(loader, test, path);
    }
    Answer::FromReference
}

fn validator_args(loader: &PolygonLoader, testset: &str, group: Option<&str>) -> Vec<Vec<String>> {
    let group = group.into_iter().flat_map(|group| ["--group", group]);
    let args = ["--testset", testset].into_iter().chain(group).map(Into::into).collect();
    vec![args; loader.problem.validators.len()]
}

pub fn load_probes(loader: &mut PolygonLoader) {
    let root = loader.spec.root;
    if !loader.problem.validators.is_empty() {
        let validators = programs::validators(root).into_iter();
        for testset in validators.filter_map(|validator| validator.first("testset")) {
            probes(loader, testset, "validator");
        }
    }
    if let Some(testset) = root.first("assets/checker/testset")
        && loader.problem.interactor.is_none()
    {
        probes(loader, testset, "checker");
    }
}

fn probes(loader: &mut PolygonLoader, testset: &Element, role: &str) {
    let patterns = [("input", ""), ("output", ".o"), ("answer", ".a")].map(|(part, end)| {
        NumberedPath::read(loader, testset, part, &format!("files/tests/{role}-tests/%02d{end}"))
    });
    let mut left_out = 0;
    for (element, number) in testset.all("tests/test").into_iter().zip(1..) {
        let [input, output, answer] =
            patterns.each_ref().map(|pattern| loader.test_file(&pattern.as_ref()?.path(number)));
        let kind = match element.attribute("verdict").unwrap_or_default() {
            "invalid" => Some(ProbeKind::InvalidInput),
            "ok" => output.map(|output| ProbeKind::Output(output, true)),
            "wrong-answer" | "presentation-error" => output.map(|it| ProbeKind::Output(it, false)),
            _ => None,
        };
        let Some((kind, input)) = kind.zip(input) else {
            left_out += 1;
            continue;
        };
        let answer = Answer::Given(answer.unwrap_or_else(Content::empty));
        let name = format!("{role}-tests/{number}");
        let mut test = loader.test(name, Input::Given(input), answer);
        let named = element.attribute("testset").unwrap_or_default();
        test.validator_args = validator_args(loader, named, element.attribute("group"));
        loader.problem.probes.push(Probe { test, kind });
    }
    if left_out > 0 {
        loader.problem.remarks.push(format!(
            "Of the {role}'s own tests, {left_out} are not run: they are `valid` or `crashed`, or lack a file."
        ));
    }
}

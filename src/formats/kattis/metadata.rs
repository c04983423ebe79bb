//! Reads the version, the type of problem, the languages and the constants from `problem.yaml`.

use super::KattisLoader;
use crate::base::diagnostic::Result;
use crate::base::yaml_file::Setting;
use crate::model::OutputOnly;

const DECISIVE_KEYS: [&str; 9] = [
    "problem_format_version",
    "type",
    "limits",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
    "languages",
    "constants",
];
const OTHER_KEYS: [&str; 13] = [
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "allow_file_writing",
    "libraries",
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Version {
    #[default]
    Legacy,
    /// The draft changed over two years. problemtools reads it much as `Legacy`, but it became
    /// `Final`.
    Draft,
    Final,
}

impl Version {
    pub fn of(spec: &Setting) -> Result<Self> {
        spec.get("problem_format_version").map_or(Ok(Self::Legacy), |version| {
            version.choice(&[
                ("legacy", Self::Legacy),
                ("legacy-icpc", Self::Legacy),
                ("2023-07-draft", Self::Draft),
                ("2023-07", Self::Draft),
                ("2025-09", Self::Final),
                ("2025-09-draft", Self::Final),
            ])
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Legacy => "Kattis legacy",
            Self::Draft => "Kattis 2023-07-draft",
            Self::Final => "Kattis 2025-09",
        }
    }
}

#[derive(Default)]
pub struct KattisSpec {
    pub version: Version,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    /// True if `validation` asks for the package's own output validator.
    pub is_custom: bool,
    /// True if `validation` says that the output validator gives scores.
    pub has_custom_score: bool,
    /// The arguments that the output validator gets on every test.
    pub validator_flags: Vec<String>,
    /// The name of each of the problem's input validators, by which arguments are given to it.
    pub validator_names: Vec<String>,
}

const TYPES: [&str; 5] = ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"];
const VALIDATIONS: [&str; 7] =
    ["default", "custom", "score", "scoring", "interactive", "multi-pass", "multipass"];

pub fn load(loader: &mut KattisLoader, spec: &Setting) {
    loader.problem.format = loader.spec.version.name();
    loader.check_keys(spec, &DECISIVE_KEYS, &OTHER_KEYS);
    loader.problem.title = title(spec).unwrap_or_default();
    let names = spec.get("name").and_then(|name| name.entries().ok()).unwrap_or_default();
    let titles = names.iter().filter_map(|it| Some((it.key().into(), it.text().ok()?.into())));
    loader.problem.presentation.titles = titles.collect();
    for (key, choices) in [("type", &TYPES[..]), ("validation", &VALIDATIONS)] {
        let Some(setting) = spec.get(key) else { continue };
        let choices: Vec<_> = choices.iter().map(|choice| (*choice, *choice)).collect();
        for word in loader.faults.note(words_or_switches(&setting)).unwrap_or_default() {
            let own = &mut loader.spec;
            match loader.faults.note(setting.choice_of(&word, &choices)) {
                Some("scoring") if key == "type" => own.is_scoring = true,
                Some("score" | "scoring") => own.has_custom_score = true,
                Some("custom") => own.is_custom = true,
                Some("interactive") => own.is_interactive = true,
                Some("multi-pass" | "multipass") => own.is_multi_pass = true,
                Some("submit-answer") => loader.problem.output_only = Some(OutputOnly::USUAL),
                _ => {}
            }
        }
    }
    loader.spec.validator_flags =
        loader.value(spec, "validator_flags", Setting::words).unwrap_or_default();
    let codes = loader.value(spec, "languages", Setting::words).unwrap_or_default();
    if !codes.iter().any(|code| code == "all") {
        loader.problem.languages = codes.iter().map(|code| language_id(code).into()).collect();
    }
    let linking = &mut loader.problem.linking;
    (linking.has_capital_c_as_cpp, linking.has_stock_runtime, linking.starts_in_main) =
        (true, true, true);
    (linking.may_have_runner, linking.prefers_pypy) = (true, true);
    linking.usual_cpp_standard = Some("gnu++2b");
    for constant in loader.value(spec, "constants", Setting::entries).unwrap_or_default() {
        let result = add_constant(loader, &constant);
        loader.faults.note(result);
    }
}

/// Returns juiz's id for one of the format's language codes. An unknown code is left as it is.
pub fn language_id(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        other => other,
    }
}

fn title(spec: &Setting) -> Option<String> {
    let name = spec.get("name")?;
    let translated = name.get("en").or_else(|| name.entries().ok()?.into_iter().next());
    Some(translated.unwrap_or(name).text().ok()?.into())
}

/// Early drafts wrote `validation: {interactive: true}`.
fn words_or_switches(setting: &Setting) -> Result<Vec<String>> {
    if !setting.is_map() {
        return setting.words();
    }
    let mut words = Vec::new();
    for switch in setting.entries()? {
        words.extend(switch.boolean()?.then(|| switch.key().to_owned()));
    }
    Ok(words)
}

fn add_constant(loader: &mut KattisLoader, constant: &Setting) -> Result<()> {
    let (name, constants) = (constant.key(), &mut loader.problem.linking.constants);
    let value = match constant.get("value") {
        Some(value) => value,
        None if constant.is_map() => {
            let message = format!("the constant `{name}` has variants, and no value");
            return Err(constant.fault(message, "add `value: ...` to it").into());
        }
        None => constant.clone(),
    };
    for key in [name.to_owned(), format!("{name}.value")] {
        constants.insert(key, value.text()?.into());
    }
    for variant in constant.entries().unwrap_or_default() {
        constants.insert(format!("{name}.{}", variant.key()), variant.text()?.into());
    }
    Ok(())
}

//! Finds a package's own code: validators, the grader, and what is included with submissions.

use super::metadata::language_id;
use super::{KattisLoader, Version};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, SourceFile, Sources, split_extension};
use crate::build::is_scripted;
use crate::formats::{sources, tool};
use crate::model::{Protocol, Tool};
use crate::submission::loads;

const IGNORED: [(&str, &str); 6] = [
    (super::GENERATORS, "the tests are those in data/, and none is generated"),
    ("answer_validators", "juiz does not validate answers on their own"),
    ("input_visualizer", "juiz runs no visualizers"),
    ("output_visualizer", "juiz runs no visualizers"),
    ("data/invalid_answer", "juiz does not validate answers on their own"),
    ("data/invalid_answers", "juiz does not validate answers on their own"),
];

/// The `flaws` are faults in files that no verdict depends on.
pub fn load(loader: &mut KattisLoader, flaws: &[Diagnostic]) {
    output_validator(loader);
    input_validators(loader, flaws);
    includes(loader);
    loader.problem.linking.submission_name = submission_name(loader);
    for flaw in flaws {
        let file = flaw.file.as_deref().map(|file| loader.inner(file)).unwrap_or_default();
        loader.remark(format!("{file} is passed over: {}.", flaw.message));
    }
    for (name, reason) in IGNORED {
        if loader.tree.root.join(name).exists() {
            loader.remark(format!("{name} is passed over: {reason}."));
        }
    }
}

/// True for a file that lies among programs and is not meant to be run.
pub fn is_note(name: &str) -> bool {
    ["md", "txt", "disabled", "template"].contains(&split_extension(name).1.as_str())
}

/// Lists the programs in a folder: everything that is not a header or a note.
fn programs_in<'a>(loader: &KattisLoader<'a>, folder: &'a str) -> Vec<&'a str> {
    let is_program = |name: &&str| {
        !sources::is_header(loader.languages, name)
            && !is_note(name)
            && !split_extension(name).0.eq_ignore_ascii_case("readme")
    };
    let mut names: Vec<_> =
        loader.tree.children_and_links(folder).into_iter().filter(is_program).collect();
    names.sort_unstable();
    names
}

pub fn only_program(
    loader: &mut KattisLoader,
    folder: &'static str,
    role: &str,
) -> Option<Sources> {
    match programs_in(loader, folder)[..] {
        [] => None,
        [name] => program(loader, folder, name),
        [first, second, ..] => {
            let message = format!("juiz runs only one {role}, and `{first}` is one already");
            loader.file_fault(format!("{folder}{second}"), message, "join them into one program");
            None
        }
    }
}

fn program(loader: &mut KattisLoader, folder: &str, name: &str) -> Option<Sources> {
    loader.faults.note(read(loader, folder, name))
}

fn read(loader: &KattisLoader, folder: &str, name: &str) -> Result<Sources> {
    let mut sources = sources::read(loader.tree, loader.languages, folder, name)?;
    let linking = &loader.problem.linking;
    linking.fill_in(&mut sources.files);
    if !is_scripted(&sources) {
        linking.rename(&mut sources.files);
        loader.languages.of(&sources, &[]).map_err(|error| {
            let remedy = "write it in one language, such as C++ or Python 3, or add a `run` script";
            Diagnostic { remedy: remedy.into(), ..error.diagnostics()[0].clone() }
        })?;
    }
    Ok(sources)
}

fn output_validator(loader: &mut KattisLoader) {
    let (one, many) = ("output_validator/", "output_validators/");
    let order = if loader.spec.version == Version::Legacy { [many, one] } else { [one, many] };
    let found = order.into_iter().find(|folder| !programs_in(loader, folder).is_empty());
    let spec = &loader.spec;
    let is_needed =
        spec.is_custom || spec.is_interactive || spec.is_multi_pass || spec.has_custom_score;
    let sources = match found {
        None if is_needed => {
            let message = "problem.yaml asks for an output validator, and there is none";
            return loader.file_fault(order[0], message, "put its source in this folder");
        }
        None => return,
        Some(folder) if loader.spec.version == Version::Legacy && !is_needed => {
            return loader.note(format!(
                "{folder} is passed over: problem.yaml does not say `validation: custom`"
            ));
        }
        Some(folder) if folder == many => only_program(loader, many, "output validator"),
        // The folder itself is the program, unless it holds just one complete program.
        Some(_) => match programs_in(loader, one)[..] {
            [name] if is_whole(loader, one, name) => program(loader, one, name),
            _ => program(loader, "", one.trim_end_matches('/')),
        },
    };
    let tool = sources.map(|sources| tool(sources, Protocol::Kattis));
    if loader.spec.is_interactive {
        loader.problem.interactor = tool
    } else {
        loader.problem.checker = tool
    }
}

/// True if the entry is a program by itself: a folder, or a script other than `build` and `run`.
fn is_whole(loader: &KattisLoader, folder: &str, name: &str) -> bool {
    let path = format!("{folder}{name}");
    let file = loader.tree.file(&path);
    loader.tree.link(&path).is_none()
        && file.is_none_or(|file| {
            !["build", "run"].contains(&name) && sources::is_script(loader.languages, file)
        })
}

fn input_validators(loader: &mut KattisLoader, flaws: &[Diagnostic]) {
    for folder in ["input_format_validators/", "input_validators/"] {
        for name in programs_in(loader, folder) {
            let path = loader.tree.root.join(folder).join(name);
            let (stem, extension) = split_extension(name);
            let lacks_file =
                |flaw: &Diagnostic| flaw.file.iter().any(|file| file.starts_with(&path));
            let sources = match extension.as_str() {
                "ctd" => Err("juiz does not run Checktestdata".into()),
                "viva" => Err("juiz does not run VIVA".into()),
                _ if flaws.iter().any(lacks_file) => Err("one of its files is unusable".into()),
                _ => read(loader, folder, name)
                    .map_err(|error| error.diagnostics()[0].message.clone()),
            };
            match sources {
                Ok(sources) => {
                    let tool = tool(sources, Protocol::Kattis);
                    let needs_exit_42 = tool.protocol == Protocol::Kattis;
                    loader.problem.validators.push(Tool { needs_exit_42, ..tool });
                    loader
                        .spec
                        .validator_names
                        .push(if path.is_dir() { name } else { stem }.into());
                }
                Err(reason) => loader.remark(format!("{folder}{name} is passed over: {reason}.")),
            }
        }
    }
}

/// Returns the name by which included code imports the submission, if it is a usual one. Other
/// judges expect contestants to give their file that name, but juiz renames it for them.
fn submission_name(loader: &KattisLoader) -> Option<String> {
    let root = files::resolved(&loader.tree.root);
    let own = root.file_name().unwrap_or_default().to_string_lossy();
    let is_loaded = |stem: &&str| {
        loader.problem.linking.includes.values().any(|files| {
            files.iter().all(|file| split_extension(&file.name).0 != *stem)
                && files
                    .iter()
                    .any(|file| loader.languages.is_source(&file.name) && loads(file, stem))
        })
    };
    ["submission", "solution", &own].into_iter().find(is_loaded).map(Into::into)
}

fn includes(loader: &mut KattisLoader) {
    let tree = loader.tree;
    let mut read = |code: &str| -> Vec<SourceFile> {
        let sources = Sources::in_tree(tree, &format!("include/{code}/"), &|_| true);
        let mut files = loader.faults.note(sources).unwrap_or_default().files;
        loader.problem.linking.fill_in(&mut files);
        loader.problem.linking.rename(&mut files);
        files
    };
    let codes = tree.children("include/");
    let usual = read("default");
    let found: Vec<_> = codes.iter().map(|code| (*code, read(code))).collect();
    for (code, mut files) in found.into_iter().filter(|(_, files)| !files.is_empty()) {
        // A variant such as `cppgmp` must not displace the plain language's own files.
        let id = if code == "python3" { language_id(code) } else { code };
        // problemtools adds the default files to a language's own. In 2025-09, the own files
        // replace them.
        if loader.spec.version != Version::Final {
            let is_free = |usual: &&SourceFile| files.iter().all(|file| file.name != usual.name);
            let free: Vec<_> = usual.iter().filter(is_free).cloned().collect();
            files.extend(free);
        }
        loader.problem.linking.includes.insert((id != "default").then(|| id.into()), files);
    }
}

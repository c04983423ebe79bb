//! Finds what contestants are shown and given: statements, samples and attachments.

use super::KattisLoader;
use super::cases::content;
use crate::base::files::{self, Content, caps};
use crate::formats::parts;
use crate::model::{Markup, Sample, Statement};
use std::collections::BTreeSet;

pub fn load(loader: &mut KattisLoader) {
    let tree = loader.tree;
    let folders = ["statement/", "problem_statement/"];
    // DOMjudge keeps a statement beside the settings.
    let mut beside = parts::entries(&tree.root);
    beside.sort();
    let beside = beside.iter().filter(|(_, path)| !path.is_dir());
    let found = folders.into_iter().flat_map(|folder| parts::files_and_links(tree, folder));
    let statements = (found.chain(beside.map(|(name, path)| (&**name, path.clone()))))
        .filter_map(|(name, path)| {
            let (stem, extension) = name.strip_prefix("problem")?.rsplit_once('.')?;
            let markup = if extension == "txt" { Markup::Text } else { parts::markup(extension)? };
            let language =
                if stem.is_empty() { None } else { Some(stem.strip_prefix('.')?.into()) };
            Some(Statement { language, markup, path })
        })
        .collect();
    let mut statements = loader.own_statements(statements, &["statement", "problem_statement"]);
    // A PDF with no language in its name is made from one of the sources, which may not be English.
    let sources =
        statements.iter().filter(|it| matches!(it.markup, Markup::Markdown | Markup::Latex));
    let main = sources.map(Statement::language_code).min_by_key(|code| *code != "en");
    let main = main.unwrap_or("en").to_owned();
    statements.iter_mut().for_each(|statement| _ = statement.language.get_or_insert(main.clone()));
    statements.sort_by_key(|statement| {
        (statement.language_code() != main, statement.markup != Markup::Markdown)
    });
    if loader.problem.title.is_empty() {
        let mut in_latex = statements.iter().filter(|it| it.markup == Markup::Latex);
        loader.problem.title = in_latex.find_map(latex_title).unwrap_or_default();
    }
    loader.problem.presentation.statements = statements;
    samples(loader);
    loader.load_attachments("attachments/");
}

fn latex_title(statement: &Statement) -> Option<String> {
    let bytes = files::read(&statement.path, caps::SETTINGS_BYTES).ok()?;
    let text = crate::base::text::decode(&bytes);
    let after = |mark| text.split_once(mark)?.1.lines().next();
    let title =
        after("plainproblemname:").or_else(|| Some(after("\\problemname{")?.rsplit_once('}')?.0));
    Some(title?.trim()).filter(|title| *title != "\\problemyamlname").map(Into::into)
}

fn samples(loader: &mut KattisLoader) {
    let stems = loader.tree.beneath("data/sample/").filter_map(|(name, ..)| {
        [".in", ".in.statement", ".interaction"].iter().find_map(|end| name.strip_suffix(end))
    });
    let names: BTreeSet<_> = stems
        .filter(|stem| !stem.contains(".files/"))
        .map(|stem| format!("sample/{stem}"))
        .collect();
    // An interactor's input is not the submission's, and may give the answer away.
    let is_plain = !loader.spec.is_interactive;
    for name in names {
        let file = |extension| content(loader, &name, extension);
        let plain = |extension| if is_plain { file(extension) } else { None };
        let (input, output) = (file("in.statement"), file("ans.statement").or_else(|| file("out")));
        let is_overridden = input.is_some() || output.is_some();
        let (input, output) = (input.or_else(|| plain("in")), output.or_else(|| plain("ans")));
        let downloads = [
            ("in", file("in.download").or(input.clone())),
            ("ans", file("ans.download").or(output.clone())),
        ];
        let test = loader.problem.tests.iter().position(|test| test.name == name);
        let sample = match (file("interaction"), input.zip(output), test) {
            (Some(log), ..) => Some(Sample::Interaction { name: name.clone(), log }),
            (None, Some(_), Some(test)) if !is_overridden => Some(Sample::Test(test)),
            (None, shown, _) => {
                shown.map(|(input, output)| Sample::Shown { name: name.clone(), input, output })
            }
        };
        let presentation = &mut loader.problem.presentation;
        presentation.samples.extend(sample);
        for (extension, file) in downloads {
            if let Some(Content::File(path)) = file {
                presentation.downloads.push((format!("{name}.{extension}"), path));
            }
        }
    }
}

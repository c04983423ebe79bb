//! Notices that a submission has changed a declaration of its starter file, which graders rely on.

use super::syntax;
use crate::base::files::SourceFile;
use crate::base::text;
use crate::language::Language;

/// Says which declaration of the starter the submission no longer has, if it has a starter.
pub fn changed_declaration(
    sources: &[SourceFile],
    attachments: &[SourceFile],
    language: &Language,
) -> Option<String> {
    let text = |file: &SourceFile| String::from_utf8_lossy(&file.contents).into_owned();
    let own: Vec<_> = sources.iter().filter(|file| language.uses(&file.name)).map(text).collect();
    let own: Vec<_> = own
        .iter()
        .flat_map(|source| declarations(source, language))
        .map(|(_, shape)| shape)
        .collect();
    // Only compiled languages have declarations to keep. The starter is the attachment most like the work.
    let starters =
        attachments.iter().filter(|file| language.is_source(&file.name) && !language.keep_sources);
    let is_namesake = |file: &SourceFile| sources.iter().any(|own| own.name == file.name);
    let starter = starters.max_by_key(|file| {
        (
            is_namesake(file),
            declarations(&text(file), language)
                .iter()
                .filter(|(_, shape)| own.contains(shape))
                .count(),
        )
    })?;
    let source = text(starter);
    let (written, _) =
        declarations(&source, language).into_iter().find(|(_, shape)| !own.contains(shape))?;
    let shown = text::shorten(
        &text::one_line(written.split_whitespace().collect::<Vec<_>>().join(" ")),
        160,
    );
    Some(format!(
        "The starter file declares `{shown}`, and yours does not. Keep its declarations as they are."
    ))
}

/// Each top-level declaration as it is written, and its shape. `main` and imports are the
/// author's to change.
fn declarations<'a>(source: &'a str, language: &Language) -> Vec<(String, Vec<&'a str>)> {
    let offset = |token: &str| token.as_ptr() as usize - source.as_ptr() as usize;
    let gap =
        |pair: &[&str]| if offset(pair[0]) + pair[0].len() < offset(pair[1]) { " " } else { "" };
    let items = syntax::declarations(source, language.lexicon()).into_iter().map(|(item, _)| item);
    items
        .filter(|item| {
            !item.contains(&"main") && !["use", "import", "using", "package"].contains(&item[0])
        })
        .map(|item| {
            let written = item
                .windows(2)
                .fold(item[0].to_owned(), |written, pair| written + gap(pair) + pair[1]);
            (written, syntax::shape(&item))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minds_types_and_constants_but_not_names_of_parameters_or_bodies() {
        const STARTER: &str = "#include <a.h>\n#define MAX 9\ntypedef struct { int votes; } candidate;\n\
                               int count;\nbool vote(string name) { return false; }\nvoid win(void) {}\n\
                               void sort(int *ranks) {}\nint main(void) {}";
        let language = Language { extensions: vec!["c".into()], ..Language::default() };
        let changed = |old: &str, new: &str| {
            let file = |text: String| SourceFile::new("a.c", text.into_bytes());
            let sources = [file(STARTER.replace(old, new))];
            changed_declaration(&sources, &[file(STARTER.into())], &language)
                .map(|advice| advice.split('`').nth(1).unwrap().to_owned())
        };
        for (old, new) in [
            ("name", "who"),
            ("return false;", "if (1) { return true; }"),
            ("(void)", "()"),
            ("*ranks", "all[]"),
            ("int count;", "static int count = 0; // n"),
            ("<a.h>", "<b.h>"),
        ] {
            assert_eq!(changed(old, new), None, "{new}");
        }
        assert_eq!(changed("bool vote", "int vote").unwrap(), "bool vote(string name)");
        assert_eq!(changed("*ranks", "rank").unwrap(), "void sort(int *ranks)");
        assert_eq!(changed("MAX 9", "MAX 10").unwrap(), "#define MAX 9");
        assert_eq!(changed("votes", "total").unwrap(), "typedef struct { int votes; } candidate");
    }
}

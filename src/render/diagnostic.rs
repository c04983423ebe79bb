//! Shows an error with its file, its line and its remedy.

use super::indent;
use super::style::{BAD, BOLD, TYPED, paint};
use crate::diagnostic::{Diagnostic, Error};
use crate::text::{count, one_line, printable, shorten};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

const MAX_SHOWN: usize = 200;

pub fn error(error: &Error) -> String {
    let diagnostics = error.diagnostics();
    let mut shown: Vec<_> = diagnostics.iter().take(MAX_SHOWN).map(diagnostic).collect();
    if diagnostics.len() > MAX_SHOWN {
        shown.push(format!("… and {}\n", count(diagnostics.len() - MAX_SHOWN, "more error")));
    }
    shown.join("\n")
}

fn diagnostic(fault: &Diagnostic) -> String {
    let (message, remedy) = (shorten(&one_line(&fault.message), 500), one_line(&fault.remedy));
    let file = fault.file.as_ref().map(|file| one_line(file.as_os_str().as_encoded_bytes()));
    let (Some(file), Some((text, span)), Some(number)) = (&file, &fault.excerpt, fault.line())
    else {
        let place = file.map(|file| format!("{file}: ")).unwrap_or_default();
        let log = indent(&printable(fault.log.trim_end()), 4);
        return format!(
            "{}: {}\n{log}  {}: {remedy}\n",
            paint(BAD.bold(), "error"),
            paint(BOLD, place + &message),
            paint(TYPED.bold(), "help")
        );
    };
    // Only the line on which the fault starts is shown, in three parts that are made safe one by one.
    let (before, rest) = text.split_at_checked(span.start).unwrap_or((text, ""));
    let rest = rest.lines().next().unwrap_or_default();
    let (marked, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
    let [before, marked, after] =
        [before.rsplit('\n').next().unwrap_or_default(), marked, after].map(printable);
    let line = format!("{before}{marked}{after}\n");
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let snippet = Snippet::source(&line).line_start(number).path(file).annotation(mark);
    Renderer::styled().render(&[Level::ERROR
        .primary_title(&message)
        .element(snippet)
        .element(Level::HELP.message(&remedy))])
        + "\n"
}

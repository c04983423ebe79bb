//! Rewrites what pandoc would lose and no macro can fix, and reads the files that a statement names,
//! since pandoc's sandbox holds none. All else is passed on as it is.

mod commands;
mod environments;
mod inclusion;

pub use inclusion::file_named;

use crate::base::files::Content;
use crate::base::markup::escaped;
use crate::statement::conversion::Conversion;
use crate::statement::tex::balanced;
use crate::statement::{pattern, samples};
use std::collections::BTreeSet;

/// How deeply files, and the commands that are rewritten, may nest.
const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Prepared {
    pub text: String,
    /// The HTML that the text's markers stand for.
    fragments: Vec<String>,
    /// How many samples the statement has of its own.
    pub samples: usize,
    /// The folders that `\graphicspath` names.
    pub image_folders: Vec<String>,
    pub is_polygon: bool,
}

impl Prepared {
    /// Returns the HTML that a marker with this value stands for.
    pub fn fragment(&self, value: &str) -> &str {
        value.parse().ok().and_then(|place: usize| self.fragments.get(place)).map_or("", |it| it)
    }
}

struct Preparation<'a, 'b> {
    job: &'a mut Conversion<'b>,
    done: Prepared,
    depth: usize,
    files: usize,
    /// The commands and environments that the statement has defined so far.
    own_names: BTreeSet<String>,
    is_in_table: bool,
    has_backgrounds: bool,
    bytes: u64,
}

pub fn prepare(job: &mut Conversion) -> Prepared {
    let source = job.source.text.clone();
    let mut work = Preparation {
        job,
        done: Prepared::default(),
        depth: 0,
        files: 0,
        own_names: BTreeSet::new(),
        is_in_table: false,
        has_backgrounds: false,
        bytes: 0,
    };
    work.add(&source);
    Prepared { text: super::colour_scopes::make_explicit(&balanced(&work.done.text)), ..work.done }
}

impl Preparation<'_, '_> {
    fn add(&mut self, mut text: &str) {
        self.depth += 1;
        let token = pattern!(r"(?s)%[^\n]*|\\(begin|end)\s*\{([\w*]+)\}|\\([a-zA-Z]+)\*?|\\.");
        while let Some(found) = token.captures(text).filter(|_| self.depth < MAX_DEPTH) {
            let whole = found.get_match();
            self.push(&text[..whole.start()]);
            let rest = &text[whole.end()..];
            let rewritten = match (found.get(2), found.get(3)) {
                (Some(name), _) if &found[1] == "begin" => self.begin(name.as_str(), rest),
                // TeX reads no further, and pandoc fails on an end that has no beginning.
                (Some(name), _)
                    if name.as_str() == "document"
                        && !self.done.text.contains("\\begin{document}") =>
                {
                    Some("")
                }
                (Some(name), _) => self.end(name.as_str()).then_some(rest),
                (_, Some(name)) => {
                    self.own_names.extend(defined_name(name.as_str(), rest).map(Into::into));
                    self.command(name.as_str(), rest)
                }
                _ => None,
            };
            if rewritten.is_none() {
                self.push(if whole.as_str().starts_with('%') { "%" } else { whole.as_str() });
            }
            text = rewritten.unwrap_or(rest);
        }
        self.push(text);
        self.depth -= 1;
    }

    fn push(&mut self, latex: &str) {
        self.done.text += latex;
    }

    fn push_html(&mut self, html: String) {
        self.push(&format!("\\juizmarker{{html|{}}}", self.done.fragments.len()));
        self.done.fragments.push(html);
    }

    /// Warns only once, since a table may have a background in every cell.
    fn warn_of_background(&mut self, command: &str) {
        if !std::mem::replace(&mut self.has_backgrounds, true) {
            let remedy = "if the colours mean something, mark those parts in another way too";
            self.job.warn(
                &format!("\\{command}"),
                "background colours are left out".into(),
                remedy,
            );
        }
    }

    fn push_code(&mut self, code: &str) {
        self.push_html(format!("<pre><code>{}</code></pre>", escaped(code.trim_end())));
    }

    fn push_sample(&mut self, sides: [String; 2], is_numbered: bool) {
        let (labels, [input, output]) = (self.job.labels, sides.map(|it| Content::Text(it.into())));
        let panes = samples::panes([(&*labels.input, &input), (&*labels.output, &output)], labels);
        let panes = self.job.faults.note(panes).unwrap_or_default();
        self.done.samples += usize::from(is_numbered);
        let section = samples::section(labels, Some(self.done.samples), &panes);
        self.push_html(if is_numbered { section } else { panes });
    }
}

/// Returns the name that a command defines, if it is one that does.
fn defined_name<'t>(command: &str, rest: &'t str) -> Option<&'t str> {
    if !pattern!("^(?:(?:re)?new(?:command|environment|theorem)|providecommand|g?def|let)$")
        .is_match(command)
    {
        return None;
    }
    let name = pattern!(r"^\s*\{?\s*\\?([a-zA-Z]+)").captures(rest)?.get(1)?.as_str();
    // A class's command wins over `\providecommand`. But these take no argument, so rewriting them
    // would replace the name in the definition too.
    (command != "providecommand" || ["bye", "problemyamlname", "timelimit"].contains(&name))
        .then_some(name)
}

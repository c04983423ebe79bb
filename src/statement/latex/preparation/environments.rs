//! Rewrites the environments that pandoc would lose or misread: code, drawings, tables and lists.

use super::Preparation;
use crate::statement::conversion::gap;
use crate::statement::pattern;
use crate::statement::tex::{argument, option};

const VERBATIM: [&str; 5] = ["verbatim", "verbatim*", "Verbatim", "lstlisting", "minted"];
const DRAWINGS: [&str; 6] = ["tikzpicture", "picture", "pspicture", "forest", "circuitikz", "asy"];

impl Preparation<'_, '_> {
    /// Like [`Self::command`], for the start of an environment.
    pub(super) fn begin<'t>(&mut self, name: &str, rest: &'t str) -> Option<&'t str> {
        let end = format!("\\end{{{name}}}");
        let split = || rest.split_once(&end).unwrap_or((rest, ""));
        match name {
            "comment" => return Some(split().1),
            // CMS's class keeps the editorial in this, and leaves it out for contestants.
            "solution" if !self.own_names.contains(name) => return Some(self.skip_solution(rest)),
            "list" => {
                let (label, rest) = argument(rest)?;
                let (_settings, rest) = argument(rest)?;
                if !pattern!(r"^(?:\W|\\(?:text)?bullet)*$").is_match(label) {
                    let remedy = "use `enumerate`, or give each item its label in brackets";
                    self.job.warn(label, "a list has bullets in place of its label".into(), remedy);
                }
                self.push("\\begin{itemize}");
                return Some(rest);
            }
            _ if VERBATIM.contains(&name) || (name == "alltt" && !split().0.contains('\\')) => {
                let (inside, rest) = split();
                let inside = if name.starts_with("verbatim") || name == "alltt" {
                    inside
                } else {
                    option(inside).1
                };
                let inside = if name == "minted" { argument(inside)?.1 } else { inside };
                self.push_code(inside.trim_start_matches(' ').strip_prefix('\n').unwrap_or(inside));
                return Some(rest);
            }
            _ if DRAWINGS.contains(&name) => {
                let message = format!("juiz cannot draw a `{name}`");
                let remedy = "save the drawing as PDF, SVG or PNG, and use \\includegraphics";
                self.job.warn(&format!("\\begin{{{name}}}"), message, remedy);
                self.push_html(gap(&format!("[{name}]")));
                return Some(split().1);
            }
            "problem" => {
                self.done.is_polygon = true;
                self.push("\\juizproblem");
            }
            "minipage" => {
                self.push("\\begin{juizbox}");
                return Some(argument(option(option(option(rest).1).1).1).map_or(rest, |it| it.1));
            }
            "tabular" | "tabular*" | "tabularx" | "tabulary" | "longtable" => {
                let has_width = !["tabular", "longtable"].contains(&name);
                let rest = if has_width { argument(rest)?.1 } else { rest };
                let (columns, rest) = argument(option(rest).1)?;
                // pandoc has no table in a table. One is the usual way to break a cell's lines.
                if let (Some((inner, rest)), true) = (rest.split_once(&end), self.is_in_table) {
                    let cells = pattern!(r"(^|[^\\])&|\\hline").replace_all(inner, "$1 ");
                    self.add(&format!("{{{}}}", cells.replace("\\\\", "\\newline ")));
                    return Some(rest);
                }
                if columns.contains("\\columncolor") {
                    self.warn_of_background("columncolor");
                }
                if columns.contains("\\color") {
                    let remedy = "colour each cell with \\textcolor";
                    self.job.warn(columns, "a column's colour is left out".into(), remedy);
                }
                self.is_in_table = true;
                self.push(&format!("\\begin{{tabular}}{{{}}}", plain_columns(columns, 0)));
                return Some(rest);
            }
            "enumerate" => {
                let (options, rest) = option(rest);
                self.push(&format!("\\begin{{enumerate}}{}", numbering(options)));
                return Some(rest);
            }
            "multicols" | "spacing" | "adjustbox" => return Some(argument(rest)?.1),
            _ => {
                self.push(&format!("\\begin{{{}}}", renamed(name)?));
                // Options of lists and of samples change only their layout.
                return Some(if name.contains("figure") || name == "table*" {
                    rest
                } else {
                    option(rest).1
                });
            }
        }
        Some(rest)
    }

    /// Returns the text after the end of a `solution` environment.
    fn skip_solution<'t>(&mut self, text: &'t str) -> &'t str {
        let mut tokens = pattern!(r"\\end\s*\{solution\}|\\.|%.*").find_iter(text);
        let end = tokens.find(|token| token.as_str().starts_with("\\end"));
        // A brace first means that a macro begins the environment, and another ends it.
        if end.is_none() || text.trim_start().starts_with('}') {
            let message =
                "juiz cannot tell where this solution ends, so it may hide too much or too little";
            self.job.warn("\\begin{solution}", message.into(), "write \\end{solution} after it");
        }
        end.map_or("", |end| &text[end.end()..])
    }

    /// Returns true if it has rewritten the end of an environment.
    pub(super) fn end(&mut self, name: &str) -> bool {
        self.is_in_table &= !name.starts_with("tabular") && name != "longtable";
        let name = match name {
            "problem" | "multicols" | "spacing" | "adjustbox" => return true,
            "minipage" => Some("juizbox"),
            "tabular*" | "tabularx" | "tabulary" | "longtable" => Some("tabular"),
            _ => renamed(name),
        };
        name.inspect(|name| self.push(&format!("\\end{{{name}}}"))).is_some()
    }
}

/// Returns the name under which pandoc is to see an environment.
fn renamed(name: &str) -> Option<&'static str> {
    Some(match name {
        "itemize" | "description" | "compactitem" | "list" => "itemize",
        "enumerate" | "compactenum" => "enumerate",
        "example" | "examplewide" | "examplethree" => "juizsamples",
        "centering" | "center" => "center",
        "subfigure" => "juizsubfigure",
        "figure*" => "figure",
        "table*" => "table",
        _ => return None,
    })
}

/// Turns the options of a numbered list into those that pandoc reads: a pattern such as `[(a)]`,
/// and a first number.
fn numbering(options: &str) -> String {
    let counters = [("Alph", "A"), ("alph", "a"), ("Roman", "I"), ("roman", "i"), ("arabic", "1")];
    let label = pattern!(r"label *= *\{?([^,}]*)")
        .captures(options)
        .map_or(options, |it| it.extract::<1>().1[0]);
    let label = counters.iter().fold(label.trim().to_owned(), |label, (name, first)| {
        label.replace(&format!("\\{name}*"), first)
    });
    let label = pattern!(r"^\(?[aAiI1][.)]?$").is_match(&label).then(|| format!("[{label}]"));
    let start =
        pattern!(r"start *= *(\d{1,6})").captures(options).and_then(|it| it[1].parse::<i32>().ok());
    let start = start.map(|first| format!("\\setcounter{{enumi}}{{{}}}", first - 1));
    label.into_iter().chain(start).collect()
}

/// Reduces a table's columns to their alignments, since pandoc gives up on kinds that it lacks.
fn plain_columns(mut columns: &str, depth: usize) -> String {
    let mut plain = String::new();
    while let Some(kind) = columns.chars().next() {
        columns = option(&columns[kind.len_utf8()..]).1;
        let mut inside = Vec::new();
        while let Some((one, rest)) = argument(columns) {
            inside.push(one);
            columns = rest;
        }
        match (kind, &inside[..]) {
            ('*', [count, repeated]) if depth < 2 => {
                let count = count.trim().parse().unwrap_or(1).min(64);
                plain += &plain_columns(repeated, depth + 1).repeat(count);
            }
            ('c' | 'r' | 'C' | 'R', _) => plain.push(kind.to_ascii_lowercase()),
            _ if kind.is_ascii_alphabetic() => plain.push('l'),
            _ => {}
        }
    }
    plain
}

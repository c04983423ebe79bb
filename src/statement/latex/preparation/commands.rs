//! Rewrites the commands that no macro can express.

use super::{Preparation, file_named};
use crate::base::markup::escaped;
use crate::statement::source::StatementSource;
use crate::statement::tex::{argument, option, verbatim};
use crate::statement::{facts, interaction, pattern};

impl Preparation<'_, '_> {
    /// Rewrites a command, and returns the text after its arguments. Returns nothing for a command
    /// that is left to pandoc.
    pub(super) fn command<'t>(&mut self, name: &str, mut rest: &'t str) -> Option<&'t str> {
        let after = skip_comments(rest);
        let mut next = || {
            let (inside, after) = argument(option(skip_comments(rest)).1)?;
            rest = after;
            Some(inside)
        };
        match name {
            _ if self.own_names.contains(name) => return None,
            "verb" | "lstinline" => {
                let (code, rest) = verbatim(if name == "verb" { rest } else { option(rest).1 })?;
                self.push_html(format!("<code>{}</code>", escaped(code)));
                return Some(rest);
            }
            // A per cent sign in an address starts no comment.
            "url" | "href" => {
                let address = pattern!(r"\\?([%#])").replace_all(next()?, r"\$1");
                self.push(&format!("\\{name}{{{address}}}"));
            }
            "cline" | "cmidrule" | "hhline" => {
                let rest =
                    pattern!(r"^\s*\([lr]*\)").find(rest).map_or(rest, |it| &rest[it.end()..]);
                return Some(argument(option(rest).1)?.1);
            }
            "char" | "symbol" => {
                let code = pattern!(r"^\{?(?:(\d+)|`\\?(.))").captures(rest)?;
                let by_number =
                    code.get(1).and_then(|it| char::from_u32(it.as_str().parse().ok()?));
                let character = by_number.or_else(|| code.get(2)?.as_str().chars().next())?;
                self.push_html(escaped(&character.to_string()));
                let after = &rest[code[0].len()..];
                return if rest.starts_with('{') {
                    after.strip_prefix('}').or(Some(after))
                } else {
                    Some(after)
                };
            }
            // pandoc keeps the first of two definitions, and the statement's should win.
            "newcommand" | "newenvironment" => self.push(&format!("\\re{name}")),
            "vspace" | "hspace" | "caption" | "includegraphics" => self.push(&format!("\\{name}")),
            "Interaction" | "Explanation" => self.push(&format!("\\juiz{name}")),
            "center" => {}
            "bye" => return Some(""),
            // Authors leave out the credit, and TeX then takes the empty line for it.
            "illustration" => {
                let (width, image) = (next()?, next()?);
                let has_credit = argument(skip_comments(rest)).is_some();
                self.push(&format!("\\illustration{{{width}}}{{{image}}}"));
                self.push(if has_credit { "" } else { "{}" });
            }
            // With a command's name first, it is CMS's, which defines that command.
            "createsection" => {
                let command = next().filter(|it| pattern!(r"^\\[a-zA-Z]+$").is_match(it))?;
                let title = next()?;
                self.add(&format!("\\renewcommand{{{command}}}{{\\section*{{{title}}}}}"));
            }
            "newcolumntype" => _ = next().and(next())?,
            "problemyamlname" => self.push_html(escaped(self.job.title)),
            "noalign" => {
                let space =
                    pattern!(r"^(?:\s|\\[a-z]*skip|\\vspace|\\hrule|[{}]|-?[\d.]+ *[a-z]{2})*$");
                next().filter(|inside| space.is_match(inside))?;
            }
            "ding" => self.push_html(dingbat(next()?.trim().parse().ok()?)?.into()),
            "makebox" | "framebox" => return Some(option(option(rest).1).1),
            "multirow" => {
                let text = next().and(next()).and(next())?;
                self.add(&format!("{{{text}}}"));
            }
            "setcounter" => {
                let (counter, value) = (next()?, next()?);
                let before =
                    self.done.text.trim_end_matches(|it: char| it.is_whitespace() || it == '%');
                let last_command = before.rsplit('\\').next().unwrap_or_default();
                if pattern!(r"^begin\{enumerate\}(\[.*\])?$").is_match(last_command) {
                    self.push(&format!("\\setcounter{{{counter}}}{{{value}}}"));
                } else if counter.starts_with("enum") {
                    let remedy = "start a new list, and set the counter before its first item";
                    self.job.warn("\\setcounter", "a list's numbers cannot jump".into(), remedy);
                }
            }
            "cellcolor" | "rowcolor" | "colorbox" => {
                next()?;
                self.warn_of_background(name);
            }
            "minipage" => return self.begin(name, rest),
            "endminipage" => _ = self.end("minipage"),
            "Example" | "Examples" if after.starts_with("\\begin{example") => {}
            "item" if after.starts_with('[') => {
                let (label, rest) = option(rest);
                self.push("\\item\\juizmarker{item}\\textbf{");
                self.add(label);
                self.push("} ");
                return Some(rest);
            }
            // In a table, pandoc would take the line breaks inside these for ends of rows.
            "shortstack" | "makecell" | "thead" => {
                let lines = next()?.replace("\\\\", "\\newline ");
                self.add(&format!("{{{lines}}}"));
            }
            "graphicspath" => {
                let folders = next()?.split(['{', '}']).map(str::trim).filter(|it| !it.is_empty());
                self.done.image_folders.extend(folders.take(8).map(String::from));
            }
            "constant" => {
                let value = self.job.problem.linking.constants.get(next()?)?;
                self.push(&format!("{{{value}}}"));
            }
            "timelimit" => {
                let limit = facts::time_limit(self.job.problem, self.job.options)?;
                self.push(&format!("{{{}}}", limit.trim_end_matches(" s")));
            }
            "input" | "include" | "subfile" => {
                let name = next()?;
                let with_extension = format!("{name}.tex");
                let has_it = file_named(self.job, &with_extension).is_some();
                let text = self.read(if has_it { &with_extension } else { name });
                self.add(&text);
                self.push("\n");
            }
            "verbatiminput" | "VerbatimInput" | "lstinputlisting" | "inputminted" => {
                let first = next()?;
                let code = self.read(if name == "inputminted" { next()? } else { first });
                self.push_code(&code);
            }
            "exmp" => {
                let sides = [next()?, next()?].map(inline_sample);
                self.push_sample(sides, true);
            }
            "exmpfile" | "Sample" | "SampleNoHeading" | "SamplePass" | "sampletable" => {
                let input = if ["SamplePass", "sampletable"].contains(&name) {
                    next().and(next())
                } else {
                    next()
                }?;
                let output = if name == "sampletable" { next().and(next()) } else { next() }?;
                let sides = [self.read(input), self.read(output)];
                self.push_sample(sides, name == "exmpfile");
            }
            "displaysample" => {
                let stem = next()?.trim();
                let sides = ["in", "ans"].map(|end| self.read(&format!("{stem}.{end}")));
                self.push_sample(sides, false);
            }
            "displaysampleinteraction" => {
                let name = format!("{}.interaction", next()?.trim());
                let log = StatementSource { text: self.read(&name).into(), path: name.into() };
                let shown = interaction::conversation(&log, self.job.labels);
                let shown = self.job.faults.note(shown).unwrap_or_default();
                self.push_html(shown);
            }
            "iffalse" | "iftrue" | "ifplastex" | "ifx" => return self.conditional(name, rest),
            _ => {
                let register = pattern!(
                    r"^(?:[vh]skip|kern|itemsep|leftmargin|label(?:width|sep)|par(?:skip|indent)|tabcolsep|baselineskip|exmpwid(?:inf|ouf)|looseness)$"
                );
                let value = match name {
                    "looseness" => pattern!(r"^ *=? *-?\d+"),
                    _ => pattern!(r"^ *=? *-?[\d.]+ *(?:\\\w+|[a-z]{2})"),
                };
                return Some(&rest[value.find(rest).filter(|_| register.is_match(name))?.end()..]);
            }
        }
        Some(rest)
    }

    /// Keeps one branch of a conditional whose result is plain. The other may hold the jury's notes.
    fn conditional<'t>(&mut self, name: &str, mut rest: &'t str) -> Option<&'t str> {
        let mut holds = name != "iffalse";
        if name == "ifx" {
            let test = pattern!(r"^\s*(\\[a-zA-Z]+)\s*\\undefined\b").captures(rest)?;
            holds = !self.done.text.contains(&test[1]);
            rest = &rest[test[0].len()..];
        }
        let (mut depth, mut otherwise) = (0, None);
        for mark in pattern!(r"\\(?:if[a-z]*|else|fi)\b|\\.|%.*").find_iter(rest) {
            match mark.as_str() {
                "\\else" if depth == 0 => otherwise = Some(mark.range()),
                "\\fi" if depth == 0 => {
                    let split = otherwise.unwrap_or(mark.start()..mark.start());
                    self.add(if holds {
                        &rest[..split.start]
                    } else {
                        &rest[split.end..mark.start()]
                    });
                    return Some(&rest[mark.end()..]);
                }
                "\\fi" => depth -= 1,
                "\\iff" | "\\ifthenelse" => {}
                other if other.starts_with("\\if") => depth += 1,
                _ => {}
            }
        }
        // With no end, the branch goes on to the end of the file, as in TeX.
        self.add(if holds { rest } else { "" });
        Some("")
    }
}

fn skip_comments(text: &str) -> &str {
    &text[pattern!(r"^(?:\s|%.*)*").find(text).map_or(0, |found| found.end())..]
}

/// Returns a character of the font Zapf Dingbats. Unicode keeps them in the font's order, apart from
/// those that it already had elsewhere.
fn dingbat(number: u32) -> Option<char> {
    let elsewhere = [37, 42, 43, 72, 108, 110, 115, 116, 117, 119, 168, 169, 170, 171];
    match (elsewhere.iter().position(|it| *it == number), number) {
        (Some(place), _) => "☎☛☞★●■▲▼◆◗♣♦♥♠".chars().nth(place),
        (_, 33..=126) => char::from_u32(0x2700 + number - 32),
        (_, 172..=181) => char::from_u32('①' as u32 + number - 172),
        (_, 182..=212) => char::from_u32('❶' as u32 + number - 182),
        _ => None,
    }
}

/// Returns what an argument of `\exmp` shows. Its lines and spaces count.
fn inline_sample(latex: &str) -> String {
    let markup = pattern!(r"%.*\n?|\\\\\n?|\\([#$%&_{} ])|~");
    let plain = markup.replace_all(latex, |found: &regex::Captures| match found.get(1) {
        Some(character) => character.as_str().to_owned(),
        None if found[0].starts_with('%') => String::new(),
        None => (if &found[0] == "~" { " " } else { "\n" }).into(),
    });
    plain.trim_start_matches('\n').into()
}

//! Fills in what pandoc's HTML leaves to juiz: formulas, and the markers of `prelude.tex`.

use super::super::conversion::{Conversion, Converted, gap};
use super::super::{html, images, maths, pattern};
use super::preparation::{Prepared, file_named};
use crate::base::markup::escaped;
use math_core::MathDisplay;
use regex::Captures;
use std::borrow::Cow;
use std::collections::HashMap;

/// In the order of choice, for a name with no extension. A PDF comes late since it needs a tool.
const EXTENSIONS: [&str; 10] =
    ["", ".png", ".jpg", ".jpeg", ".svg", ".PNG", ".JPG", ".JPEG", ".pdf", ".eps"];
const TITLE: [&str; 2] = ["<juiz-title>", "</juiz-title>"];

#[derive(Default)]
struct Numbering {
    /// The kind of the float that began last: a figure, a table, or a part of a figure.
    float: String,
    counts: HashMap<String, usize>,
    /// The name and the number of what a `\label` would now refer to.
    latest: (String, String),
    anchors: HashMap<String, (String, String)>,
}

pub fn fill_in(job: &mut Conversion, html: &str, prepared: &Prepared) -> Converted {
    let html = tidy(html, prepared.is_polygon);
    let formula = pattern!(r#"(?s)<span class="math (inline|display)">\\[(\[](.*?)\\[)\]]</span>"#);
    let mut numbering = Numbering::default();
    // A reference may come before its label, so the labels are found first.
    for found in formula.captures_iter(&html) {
        let latex = html::unescaped(&found[2]);
        match message(&latex) {
            Some((kind, value)) => _ = numbering.note(job, kind, value),
            None => numbering.note_equation(&latex),
        }
    }
    let mut numbering = Numbering { anchors: numbering.anchors, ..Numbering::default() };
    let html = formula.replace_all(&html, |found: &Captures| {
        let latex = html::unescaped(&found[2]);
        if let Some((kind, value)) = message(&latex) {
            return numbering
                .note(job, kind, value)
                .unwrap_or_else(|| marker(job, prepared, kind, value));
        }
        let display = if &found[1] == "inline" { MathDisplay::Inline } else { MathDisplay::Block };
        // Polygon's authors centre an image by putting it in a formula.
        let images = inner_marker().captures_iter(&latex).filter(|inner| &inner[1] == "image");
        let images: String =
            images.map(|inner| marker(job, prepared, "image", &inner[2])).collect();
        let latex = numbering.without_markers(&latex, prepared);
        if latex.trim().is_empty() && !images.is_empty() {
            return format!("<center>{images}</center>");
        }
        job.formula(&latex, display) + &images
    });
    let title = html
        .split_once(TITLE[0])
        .and_then(|(before, rest)| Some((before, rest.split_once(TITLE[1])?)));
    let (heading, text) = match title {
        Some((before, (title, after))) => (Some(title.into()), format!("{before}{after}")),
        None => (None, html.into()),
    };
    let has_samples = prepared.samples > 0;
    Converted { heading, text, has_limits: false, has_samples, has_points: true }
}

/// Gives pandoc's tags the names of ours, and undoes the typography that TeX would not apply.
fn tidy(html: &str, is_polygon: bool) -> String {
    let html = html.replace("<div class=\"juiz", "<div class=\"");
    let html = with_code_tags(&html);
    // Space between the parts of a figure would put them on separate lines.
    let html = pattern!(r"<p>\s*</p>").replace_all(&html, "");
    // The problem's title is the only heading of the first level.
    let html = pattern!(r"<(/?)h([1-5])\b").replace_all(&html, |tag: &Captures| {
        format!("<{}h{}", &tag[1], tag[2].parse().unwrap_or(1) + 1)
    });
    let piece = pattern!(
        r#"(?s)<code>.*?</code>|<span class="math .*?</span>|&lt;&lt;|&gt;&gt;|(?:"|&quot;)—"#
    );
    let typed = [("—", "---"), ("–", "--"), ("‘", "`"), ("’", "'"), ("“", "\""), ("”", "\"")];
    let replace = |found: &Captures| match &found[0] {
        code if code.starts_with("<code>") => {
            typed.iter().fold(code.to_owned(), |code, (set, typed)| code.replace(set, typed))
        }
        "&lt;&lt;" if is_polygon => "«".into(),
        "&gt;&gt;" if is_polygon => "»".into(),
        "\"—" | "&quot;—" if is_polygon => "—".into(),
        other => other.into(),
    };
    piece.replace_all(&html, replace).into()
}

/// Replaces the markers of `\texttt`. Its braces give a plain span, unless a group was there already.
fn with_code_tags(html: &str) -> Cow<'_, str> {
    let marker = pattern!(
        r#"(<span>)?<span class="math inline">\\\(\\juiz *\|code(-end)?\\\)</span>(</span>)?"#
    );
    let mut have_spans = Vec::new();
    marker.replace_all(html, |found: &Captures| {
        let [before, end, after] =
            [1, 2, 3].map(|group| found.get(group).map_or("", |it| it.as_str()));
        if end.is_empty() {
            have_spans.push(!before.is_empty());
            return format!("<code>{after}");
        }
        format!("{before}</code>{}", if have_spans.pop() == Some(true) { "" } else { after })
    })
}

/// Returns a marker's kind and its value, if the formula is one.
fn message(latex: &str) -> Option<(&str, &str)> {
    let rest = latex.strip_prefix("\\juiz")?.trim_start().strip_prefix('|')?;
    Some(rest.split_once('|').unwrap_or((rest, "")))
}

fn marker(job: &mut Conversion, prepared: &Prepared, kind: &str, value: &str) -> String {
    let labels = job.labels;
    match kind {
        "title" => TITLE[0].into(),
        "title-end" => TITLE[1].into(),
        "break" => "<br>".into(),
        "colour" => {
            let message = format!("the colour `{value}` is left out where a macro sets it");
            job.warn(&format!("\\color{{{value}}}"), message, "use \\textcolor in the macro");
            String::new()
        }
        // These are characters, so that the words around them stay apart when they are copied.
        "unknown" if value == "quad" => "\u{2003}".into(),
        "unknown" if value == "qquad" => "\u{2003}\u{2003}".into(),
        "unknown" if [";", ":"].contains(&value) => " ".into(),
        // Outside a formula, it leaves its argument as it is.
        "unknown" if value == "text" => String::new(),
        "item" => "<span class=\"item-label\"></span>".into(),
        "html" => prepared.fragment(value).into(),
        "sample" => job.place_samples(&format!("{{{{{value}}}}}"), 0),
        "named-sample" => job
            .samples
            .named(&format!("sample/{}", value.trim()), &mut job.faults)
            .unwrap_or_else(|| {
                let message = format!("there is no sample `{value}` to show");
                job.warn("\\includesample", message, "name one of those in data/sample");
                gap(&format!("[{value}]"))
            }),
        "image" => {
            let (options, name) = value.split_once('|').unwrap_or_default();
            image(job, prepared, options, name)
        }
        "label" => escaped(match value {
            "input" => &labels.input,
            "output" => &labels.output,
            "interaction" => &labels.interaction,
            "explanation" => &labels.explanation,
            "scoring" => &labels.scoring,
            "constraints" => &labels.constraints,
            "implementation" => &labels.implementation,
            "sample" => &labels.sample,
            _ => &labels.notes,
        }),
        _ => {
            // Some symbols, such as \checkmark, serve in text as in formulas.
            let command = format!("\\{value}");
            job.formulas.convert_symbol(&command).unwrap_or_else(|| {
                let message = format!("juiz does not know `{command}`, and shows it by its name");
                job.warn(&command, message, "define it with \\newcommand in the statement");
                gap(&command) + " "
            })
        }
    }
}

fn image(job: &mut Conversion, prepared: &Prepared, options: &str, name: &str) -> String {
    let name = name.trim().replace(['{', '}', '"'], "");
    let folders = [""].into_iter().chain(prepared.image_folders.iter().map(String::as_str));
    let mut names = folders.flat_map(|folder| EXTENSIONS.map(|end| format!("{folder}{name}{end}")));
    let path = names.find_map(|name| file_named(job, &name));
    let path = path.unwrap_or_else(|| job.source.path.with_file_name(".").join(&name));
    let image = images::load(job, &name, Some(&path));
    let size = size(options, &image).unwrap_or_default();
    format!("<img src=\"{}\" alt=\"{}\"{size}>", image.uri(), escaped(&name))
}

/// Returns the attribute that gives an image the size that its options ask for.
fn size(options: &str, image: &images::Image) -> Option<String> {
    let setting = pattern!(r"\b(width|height|scale)\s*=\s*\{?([\d.]*)\s*(\\?[a-z]*)");
    let found = setting.captures_iter(options).min_by_key(|found| &found[1] != "width")?;
    let number = if found[2].is_empty() { 1.0 } else { found[2].parse::<f64>().ok()? };
    let pixels = match (&found[1], &found[3]) {
        ("scale", _) => natural_width(image)?,
        ("width", unit) if unit.starts_with('\\') => {
            return Some(format!(" width=\"{:.0}%\"", (number * 100.0).min(100.0)));
        }
        (_, "\\textheight") => 900.0,
        (_, "\\textwidth" | "\\linewidth") => 640.0,
        (_, "in") => 96.0,
        (_, "cm") => 96.0 / 2.54,
        (_, "mm") => 96.0 / 25.4,
        (_, "pt" | "bp" | "px") => 96.0 / 72.0,
        (_, "em") => 16.0,
        _ => return None,
    };
    let side = if &found[1] == "height" { "height" } else { "width" };
    Some(format!(" {side}=\"{:.0}\"", number * pixels))
}

/// TeX takes a pixel, like a unit of a PDF, for a point.
fn natural_width(image: &images::Image) -> Option<f64> {
    let points =
        imagesize::blob_size(&image.bytes).ok().map(|size| size.width as f64).or_else(|| {
            let start = String::from_utf8_lossy(&image.bytes[..image.bytes.len().min(1024)]);
            pattern!(r#"<svg[^>]*\swidth="([\d.]+)"#).captures(&start)?[1].parse().ok()
        });
    points.map(|points| points * 96.0 / 72.0)
}

impl Numbering {
    /// Returns the HTML for a marker of floats or references, and nothing for any other.
    fn note(&mut self, job: &mut Conversion, kind: &str, value: &str) -> Option<String> {
        match kind {
            "float" => self.float = value.into(),
            "caption" => {
                let count = self.counts.entry(self.float.clone()).or_default();
                *count += 1;
                let count = *count;
                if self.float == "part" {
                    let letter = char::from(b'a' + ((count - 1) % 26) as u8);
                    let figure = self.counts.get("figure").unwrap_or(&0) + 1;
                    self.latest = (job.labels.figure.clone(), format!("{figure}{letter}"));
                    return Some(format!("({letter}) "));
                }
                self.counts.remove("part");
                let name =
                    if self.float == "table" { &job.labels.table } else { &job.labels.figure };
                self.latest = (name.clone(), count.to_string());
                return Some(format!("<b>{name} {count}:</b> "));
            }
            "anchor" => _ = self.anchors.entry(value.into()).or_insert(self.latest.clone()),
            "reference" | "named-reference" => {
                return Some(match self.anchors.get(value).filter(|it| !it.1.is_empty()) {
                    Some((_, number)) if kind == "reference" => number.clone(),
                    Some((name, number)) => format!("{name} {number}"),
                    None => gap(&format!("[{value}]")),
                });
            }
            _ => return None,
        }
        Some(String::new())
    }

    /// Numbers the equations that have a label. No text can refer to the others.
    fn note_equation(&mut self, latex: &str) {
        for found in inner_marker().captures_iter(latex).filter(|found| &found[1] == "anchor") {
            let count = self.counts.entry("equation".into()).or_default();
            *count += 1;
            self.anchors.insert(found[2].into(), (String::new(), count.to_string()));
        }
    }

    /// Replaces the markers that macros have left inside a formula.
    fn without_markers(&self, latex: &str, prepared: &Prepared) -> String {
        let mut tag = String::new();
        let latex = inner_marker().replace_all(latex, |found: &Captures| {
            let number = self.anchors.get(&found[2]).map_or("?", |(_, number)| number);
            match &found[1] {
                "anchor" => tag += &format!("\\qquad({number})"),
                "reference" | "named-reference" => return number.to_owned(),
                "unknown" => return format!("\\{} ", &found[2]),
                "colour" => return format!("\\color{{{}}}", &found[2]),
                "image" => {}
                "html" => return maths::code(&html::text_of(prepared.fragment(&found[2]))),
                "code" => return "\\texttt{".into(),
                "code-end" => return "}".into(),
                "break" => return "\\\\".into(),
                _ => return found[0].to_owned(),
            }
            String::new()
        });
        format!("{latex}{tag}")
    }
}

fn inner_marker() -> &'static regex::Regex {
    pattern!(r"\\ensuremath\s*\{\\juiz\s*\|([a-z-]+)\|?([^{}]*)\}")
}

//! TeX formulas to MathML, which browsers show with no script.

use super::conversion::gap;
use super::tex::{argument, verbatim};
use super::{pattern, units};
use crate::base::files::caps;
use crate::base::markup::escaped;
use crate::base::text;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use regex::{Captures, Regex};
use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

static STYLED_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(<[a-z][^<>]*) style="([^"<>]*)""#).expect("the pattern is valid")
});

/// Commands that math-core lacks, and the ones that stand in for them.
const ALIASES: &str = "mbox:text hbox:text textnormal:text textup:text textsl:textit emph:textit \
    dotsc:ldots dotso:ldots hdots:ldots mathellipsis:ldots dotsb:cdots dotsm:cdots dotsi:cdots \
    pmb:boldsymbol mathnormal:mathit cr:\\ strut:mathstrut textasciitilde:sim hfill:quad \
    fbox:text textdollar:$ tiny:relax scriptsize:relax footnotesize:relax small:relax large:relax Large:relax";
const MACROS: [(&str, &str); 18] = [
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("boxed", r"\begin{array}{|c|}\hline #1\\\hline\end{array}"),
    ("textcolor", r"{\color{#1}#2}"),
    ("pod", r"\quad(#1)"),
    ("lcm", r"\operatorname{lcm}"),
    ("sgn", r"\operatorname{sgn}"),
    ("varlimsup", r"\operatorname*{\overline{lim}}"),
    ("varliminf", r"\operatorname*{\underline{lim}}"),
    ("ensuremath", "{#1}"),
    ("smash", "{#1}"),
    ("mathclap", "{#1}"),
    ("mathllap", "{#1}"),
    ("mathrlap", "{#1}"),
    ("shoveleft", "{#1}"),
    ("shoveright", "{#1}"),
    ("nobreak", "{}"),
    ("allowbreak", "{}"),
    ("relax", "{}"),
];
/// The environments that math-core lacks, and how the one that stands in for each begins.
const ENVIRONMENTS: [(&str, &str, &str); 9] = [
    ("split", "aligned", ""),
    ("alignat", "align*", ""),
    ("alignedat", "aligned", ""),
    ("flalign", "align*", ""),
    ("eqnarray", "darray", "{rcl}"),
    ("multline", "gathered", ""),
    ("smallmatrix", "matrix", ""),
    ("displaymath", "gathered", ""),
    ("math", "gathered", ""),
];
/// math-core takes some signs for commands, and curls quotes. So the signs in code pass through it
/// as the private-use characters from this one on.
const LITERALS: u32 = 0xf0000;
/// Each definition sets the converter up anew.
const MAX_MACROS: usize = 100;
/// An inline formula with more symbols than this may be wider than a phone.
const LONG_SYMBOLS: usize = 14;

thread_local! {
    static IS_CONVERTING: Cell<bool> = const { Cell::new(false) };
}

/// The formulas of one statement, whose equations are numbered together.
pub struct Formulas {
    converter: LatexToMathML,
    macros: Vec<(String, String)>,
}

pub struct FormulaError {
    /// The bytes at fault, counted from the start of the formula.
    pub span: Range<usize>,
    pub message: String,
}

impl Default for Formulas {
    fn default() -> Self {
        let macros = MACROS.iter().map(|(name, body)| (name.to_string(), body.to_string()));
        Self::with(macros.collect()).expect("the macros are valid")
    }
}

impl Formulas {
    fn with(macros: Vec<(String, String)>) -> Option<Self> {
        let config = MathCoreConfig {
            macros: macros.clone(),
            allow_unreliable_rendering: true,
            ..MathCoreConfig::default()
        };
        Some(Self { converter: LatexToMathML::new(config).ok()?, macros })
    }

    /// Takes in the definition that the formula starts with, and returns what follows it.
    fn define<'a>(&mut self, latex: &'a str) -> Option<&'a str> {
        let start = pattern!(
            r"^\s*\\(?:(?:re)?newcommand|DeclareMath(Operator))(\*?)\s*\{?\\([a-zA-Z]+)\}?(?:\[\d\])?"
        );
        let found = start.captures(latex).filter(|_| self.macros.len() < MAX_MACROS)?;
        let (body, rest) = argument(&latex[found[0].len()..])?;
        let body = match found.get(1) {
            Some(_) => format!("\\operatorname{}{{{body}}}", &found[2]),
            None => self.in_known_commands(body),
        };
        let others = self.macros.iter().filter(|(name, _)| *name != found[3]).cloned();
        *self = Self::with(others.chain([(found[3].into(), body)]).collect())?;
        Some(rest)
    }

    fn in_known_commands(&self, latex: &str) -> String {
        let is_own = |name: &str| self.macros.iter().any(|(own, _)| own == name);
        with_known_commands(&units::rewritten(latex, &is_own), 0)
    }

    pub fn convert(&mut self, latex: &str, display: MathDisplay) -> Result<String, FormulaError> {
        let whole = |message: String| FormulaError { span: 0..latex.len(), message };
        if latex.len() > caps::FORMULA_BYTES {
            let message = format!("the formula is over {}", text::size(caps::FORMULA_BYTES as u64));
            return Err(FormulaError { span: 0..0, message });
        }
        let unescaped = pattern!(r"(?s)\\.").replace_all(latex, "");
        if unescaped.matches('{').count() != unescaped.matches('}').count() {
            return Err(whole("its braces do not pair up".into()));
        }
        let mut rest = latex;
        while let Some(after) = self.define(rest) {
            rest = after;
        }
        let known = self.in_known_commands(rest);
        // MathJax and KaTeX take line breaks and tags outside any environment too.
        let within = |name| format!("\\begin{{{name}}}{known}\\end{{{name}}}");
        let is_bare = !known.contains("\\begin") && !known.contains("\\substack");
        let first = match (is_bare && known.contains("\\\\"), known.contains('&')) {
            (true, true) => within("aligned"),
            (true, false) => within("gathered"),
            (false, _) => known.clone(),
        };
        let mathml = self.attempt(&first, display).or_else(|error| {
            let retried =
                known.contains("\\tag").then(|| self.attempt(&within("align*"), display).ok());
            retried.flatten().ok_or(if first == latex { error } else { whole(error.message) })
        })?;
        let symbols = pattern!("<[^>]*>").replace_all(&mathml, "").chars().count();
        if display == MathDisplay::Inline && symbols > LONG_SYMBOLS {
            return Ok(format!("<span class=\"long-formula\">{mathml}</span>"));
        }
        Ok(mathml)
    }

    /// Converts a command that stands for one character, or for a space.
    pub fn convert_symbol(&mut self, command: &str) -> Option<String> {
        let mathml = self.attempt(command, MathDisplay::Inline).ok()?;
        pattern!("^<math>(?:<m[io][^>]*>.</m[io]>|<mspace[^>]*>(?:</mspace>)?)</math>$")
            .is_match(&mathml)
            .then_some(mathml)
    }

    fn attempt(&mut self, latex: &str, display: MathDisplay) -> Result<String, FormulaError> {
        // math-core panics on some faulty formulas, where it should return an error.
        IS_CONVERTING.set(true);
        let convert = AssertUnwindSafe(|| self.converter.convert_with_global_state(latex, display));
        let converted = catch_unwind(convert);
        IS_CONVERTING.set(false);
        match converted {
            Ok(Ok(converted)) => Ok(with_literals(&without_styles(&converted.mathml))),
            Ok(Err(error)) => {
                Err(FormulaError { span: error.0.clone(), message: error.error_message() })
            }
            Err(_) => {
                let message = "something is out of place, such as a `&` or a `\\\\`".into();
                Err(FormulaError { span: 0..latex.len(), message })
            }
        }
    }
}

/// Returns what a page shows in place of a formula that cannot be converted.
pub fn as_written(latex: &str) -> String {
    gap(&format!("${}$", latex.trim()))
}

/// Returns the part of a formula that shows this text as code.
pub fn code(text: &str) -> String {
    let kept = |letter: char| match letter.is_ascii() && !letter.is_ascii_alphanumeric() {
        true => char::from_u32(LITERALS + u32::from(letter)).unwrap_or(letter),
        false => letter,
    };
    format!("\\texttt{{{}}}", text.chars().map(kept).collect::<String>())
}

/// Gives back the characters that [`code`] has kept from the converter.
fn with_literals(mathml: &str) -> String {
    let restore = |found: &Captures| {
        let letter = found[0].chars().find_map(|it| char::from_u32(u32::from(it) - LITERALS));
        escaped(&String::from_iter(letter)).replace(' ', "\u{a0}")
    };
    pattern!(r"[\x{f0000}-\x{f007f}]").replace_all(mathml, restore).into()
}

/// Rewrites the everyday LaTeX that math-core lacks.
fn with_known_commands(mut latex: &str, depth: usize) -> String {
    let token = pattern!(r"(?s)\\(begin|end)\s*\{([a-z]+)\*?\}|\\([a-zA-Z]+)|\\.");
    let mut known = String::new();
    while let Some(found) = token.captures(latex) {
        known += &latex[..found.get_match().start()];
        latex = &latex[found.get_match().end()..];
        let name = found.get(2).or(found.get(3)).map_or("", |name| name.as_str());
        let environment = ENVIRONMENTS.iter().find(|(own, ..)| *own == name);
        if let (Some(side), Some((_, other, columns))) = (found.get(1), environment) {
            known += &format!("\\{}{{{other}}}", side.as_str());
            if side.as_str() == "begin" {
                known += columns;
                let counted = argument(latex).filter(|_| name.ends_with("at"));
                latex = counted.map_or(latex, |(_, rest)| rest);
            }
            continue;
        }
        // Extra space after a line, and the side that `\smash` applies to, are dropped.
        if &found[0] == "\\\\" || name == "smash" {
            let setting = pattern!(r"^\[(?:-?[\d.]+ *[a-z]{2}|[tb])\]").find(latex);
            latex = &latex[setting.map_or(0, |setting| setting.end())..];
        }
        if &found[0] == "\\\n" {
            known += "\\ ";
            continue;
        }
        if name == "array"
            && found[0].starts_with("\\begin")
            && let Some((columns, rest)) = argument(latex)
        {
            known += &format!(
                "{}{{{}}}",
                &found[0],
                pattern!(r"[@!]\{[^{}]*\}").replace_all(columns, "")
            );
            latex = rest;
            continue;
        }
        if name == "verb"
            && let Some((code, rest)) = verbatim(latex)
        {
            known += &self::code(code);
            latex = rest;
            continue;
        }
        if name == "intertext"
            && let Some((inside, rest)) = argument(latex).filter(|_| depth < 4)
        {
            known += &with_known_commands(&format!("\\text{{{inside}}}\\notag\\\\"), depth + 1);
            latex = rest;
            continue;
        }
        let mut aliases = ALIASES.split(' ').filter_map(|pair| pair.split_once(':'));
        let command = aliases
            .find(|(own, _)| *own == name)
            .map_or(found[0].to_owned(), |it| format!("\\{}", it.1));
        let inside =
            argument(latex).filter(|_| command.starts_with("\\text") && name != "textcolor");
        match inside.filter(|(inside, _)| depth < 4 && inside.replace("\\$", "").contains('$')) {
            // Formulas inside text, as in `\text{if $x$ is odd}`, are moved out of it.
            Some((inside, rest)) => {
                known.push('{');
                for (number, part) in inside.split('$').enumerate() {
                    known += &match number % 2 {
                        0 => format!("{command}{{{part}}}"),
                        _ => format!("{{{}}}", with_known_commands(part, depth + 1)),
                    };
                }
                known.push('}');
                latex = rest;
            }
            None => known += &command,
        }
    }
    known + latex
}

/// True if a panic on this thread will be caught and reported as a faulty formula.
pub fn expects_a_panic() -> bool {
    IS_CONVERTING.get()
}

/// A strict content security policy ignores `style`. Colours and sizes have MathML attributes of
/// their own, and the stylesheet has a rule for each of the other declarations.
fn without_styles(mathml: &str) -> String {
    let replace = |found: &Captures| {
        let (mut tag, mut looks) = (found[1].to_owned(), Vec::new());
        for declaration in found[2].replace(' ', "").split_terminator(';') {
            match declaration.split_once(':') {
                Some(("color", colour)) => tag += &format!(" mathcolor=\"{colour}\""),
                Some(("font-size", size)) => tag += &format!(" mathsize=\"{size}\""),
                _ => looks.push(declaration.to_owned()),
            }
        }
        if looks.is_empty() { tag } else { format!("{tag} data-look=\"{}\"", looks.join(" ")) }
    };
    STYLED_TAG.replace_all(mathml, replace).into()
}

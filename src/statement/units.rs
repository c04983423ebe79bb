//! The commands of siunitx inside formulas. pandoc knows them only in text.

use super::pattern;
use super::tex::{argument, option};

/// Units by their names. siunitx also has the symbols as commands, such as `\km`.
const UNITS: &str = "metre:m meter:m second:s gram:g kilogram:kg litre:L liter:L minute:min \
    hour:h day:d newton:N joule:J watt:W volt:V ampere:A hertz:Hz kelvin:K pascal:Pa ohm:Ω \
    byte:B bit:bit tonne:t degree:° celsius:°C degreeCelsius:°C percent:\\%";
/// What joins the unit after it.
const PREFIXES: &str =
    "nano:n micro:µ milli:m centi:c deci:d kilo:k mega:M giga:G kibi:Ki mebi:Mi gibi:Gi";
/// What joins the unit before it.
const SUFFIXES: &str = "per:/ squared:² cubed:³";

/// Returns the formula with its numbers, units and quantities in plain LaTeX. A command that the
/// statement has defined for itself is left alone.
pub fn rewritten(mut latex: &str, is_own: &dyn Fn(&str) -> bool) -> String {
    let mut plain = String::new();
    while let Some(found) = pattern!(r"\\(SI|qty|si|unit|num)\b|\\.").captures(latex) {
        let whole = found.get_match();
        let (name, rest) = (found.get(1).map(|name| name.as_str()), &latex[whole.end()..]);
        let known = name.filter(|name| !is_own(name)).and_then(|name| quantity(name, rest));
        let (shown, rest) = known.unwrap_or_else(|| (whole.as_str().into(), rest));
        plain.extend([&latex[..whole.start()], &shown]);
        latex = rest;
    }
    plain + latex
}

/// Returns what the command shows, and the text after its arguments.
fn quantity<'a>(command: &str, text: &'a str) -> Option<(String, &'a str)> {
    let (first, rest) = argument(option(text).1)?;
    let (number, (unit, rest)) = match command {
        "num" => (first, ("", rest)),
        "si" | "unit" => ("", (first, rest)),
        _ => (first, argument(rest)?),
    };
    let number = pattern!(r"(\d)[eE]\+?(-?\d+)").replace(number, r"$1\times10^{$2}");
    let unit = symbols(unit);
    let space = if number.is_empty() || ["", "°"].contains(&&*unit) { "" } else { "\\," };
    let unit = if unit.is_empty() { unit } else { format!("\\mathrm{{{unit}}}") };
    Some((format!("{{{number}{space}{unit}}}"), rest))
}

/// A unit that is not known stays a command, and so is reported.
fn symbols(unit: &str) -> String {
    let mut follows_unit = false;
    let replace = |found: &regex::Captures| {
        let Some(name) = found.get(1).map(|name| name.as_str()) else {
            follows_unit = false;
            return "\\,".to_owned();
        };
        let find = |table: &'static str| {
            table.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix(':'))
        };
        if let Some(symbol) = find(SUFFIXES) {
            follows_unit = symbol != "/";
            return symbol.into();
        }
        // With no space, metres times seconds would read as milliseconds.
        let space = if follows_unit { "\\," } else { "" };
        follows_unit = find(PREFIXES).is_none();
        let is_symbol = pattern!("^[nmcdkMG]?(?:[msglLNJWVAK]|Hz)$").is_match(name);
        match find(PREFIXES).or(find(UNITS)).or(is_symbol.then_some(name)) {
            Some(symbol) => format!("{space}{symbol}"),
            None => format!("\\{name} "),
        }
    };
    pattern!(r"\\([a-zA-Z]+) *|[.~]").replace_all(unit, replace).into()
}

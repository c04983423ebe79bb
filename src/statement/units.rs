//! The commands of siunitx inside formulas. pandoc knows them only in text.

use super::pattern;
use super::tex::{argument, option};
use regex::Captures;

/// Units and prefixes by their names. siunitx also has the symbols as commands, such as `\km`.
const SYMBOLS: &str = "metre:m meter:m second:s gram:g kilogram:kg litre:L liter:L minute:min \
    hour:h day:d newton:N joule:J watt:W volt:V ampere:A hertz:Hz kelvin:K pascal:Pa ohm:Ω \
    byte:B bit:bit tonne:t degree:° celsius:°C degreeCelsius:°C percent:\\% nano:n micro:µ \
    milli:m centi:c deci:d kilo:k mega:M giga:G kibi:Ki mebi:Mi gibi:Gi per:/ squared:² cubed:³";

/// If the command is one for a unit or a quantity, returns what it shows, in plain LaTeX, and the
/// text after its arguments. A unit that is not known stays a command, and so is reported.
pub fn rewrite<'a>(command: &str, rest: &'a str) -> Option<(String, &'a str)> {
    let (number, rest) = match command {
        "SI" | "qty" => argument(option(rest).1)?,
        "si" | "unit" => ("", option(rest).1),
        _ => return None,
    };
    let (unit, rest) = argument(rest)?;
    let unit = pattern!(r"\\([a-zA-Z]+) *").replace_all(unit, |found: &Captures| {
        let mut known = SYMBOLS.split(' ').filter_map(|pair| pair.split_once(':'));
        match known.find(|(name, _)| *name == &found[1]) {
            Some((_, symbol)) => symbol.to_owned(),
            None if pattern!("^[nmcdkMG]?(?:[msglLNJWVAK]|Hz)$").is_match(&found[1]) => {
                found[1].to_owned()
            }
            None => found[0].to_owned(),
        }
    });
    let space = if number.is_empty() || unit == "°" { "" } else { "\\," };
    Some((format!("{{{number}{space}\\mathrm{{{unit}}}}}"), rest))
}

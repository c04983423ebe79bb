//! Checks an input, which has one of two forms:
//!
//! - `T L C`, then T games, each N followed by L rows of C numbers.
//! - `adaptive T L C`, then T values of N. The interactor makes up the boards.

use std::io::Read;
use std::ops::RangeInclusive;
use std::process::ExitCode;

const MAX_NUMBER: i64 = 1_000_000_000;
/// An adaptive N leaves room for a whole board on either side of it.
const ADAPTIVE_TARGETS: RangeInclusive<i64> = 2_501..=MAX_NUMBER - 2_500;

fn main() -> ExitCode {
    let mut text = String::new();
    let result = match std::io::stdin().read_to_string(&mut text) {
        Ok(_) => validate(&text),
        Err(error) => Err(format!("cannot read the input: {error}")),
    };
    match result {
        Ok(()) => ExitCode::from(42),
        Err(why) => {
            eprintln!("{why}");
            ExitCode::from(43)
        }
    }
}

pub fn validate(text: &str) -> Result<(), String> {
    let words = &mut text.split_ascii_whitespace().peekable();
    let adaptive = words.next_if_eq(&"adaptive").is_some();
    let games = number(words, "T", 1..=10_000)?;
    let rows = number(words, "L", 1..=50)? as usize;
    let columns = number(words, "C", 1..=50)? as usize;
    if adaptive && rows.min(columns) > 4 && rows.abs_diff(columns) > 1 {
        return Err(
            "an adaptive board needs a side of at most 4, or sides within 1 of each other".into()
        );
    }
    for game in 1..=games {
        let result = if adaptive {
            number(words, "N", ADAPTIVE_TARGETS).map(drop)
        } else {
            validate_game(words, rows, columns)
        };
        result.map_err(|why| format!("game {game}: {why}"))?;
    }
    match words.next() {
        Some(word) => Err(format!("{word:?} follows the last game; is T too small?")),
        None => Ok(()),
    }
}

fn validate_game<'a>(
    words: &mut impl Iterator<Item = &'a str>,
    rows: usize,
    columns: usize,
) -> Result<(), String> {
    let target = number(words, "N", 1..=MAX_NUMBER)?;
    let mut board = Vec::with_capacity(rows * columns);
    for index in 0..rows * columns {
        let (y, x) = (index / columns, index % columns);
        let value = number(words, "a number of the board", -MAX_NUMBER..=MAX_NUMBER)?;
        if x > 0 && board[index - 1] <= value {
            return Err(format!("row {y} does not decrease at column {x}"));
        }
        if y > 0 && board[index - columns] <= value {
            return Err(format!("column {x} does not decrease at row {y}"));
        }
        board.push(value);
    }
    board.sort_unstable();
    if let Some(pair) = board.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(format!("{} is on the board twice", pair[0]));
    }
    if board.binary_search(&target).is_err() {
        return Err(format!("N = {target} is not on the board"));
    }
    Ok(())
}

fn number<'a>(
    words: &mut impl Iterator<Item = &'a str>,
    name: &str,
    range: RangeInclusive<i64>,
) -> Result<i64, String> {
    let Some(word) = words.next() else {
        return Err(format!("expected {name}, but the input ends"));
    };
    let value = word.parse().ok().filter(|value| range.contains(value));
    let (least, most) = range.into_inner();
    value.ok_or_else(|| format!("expected {name}, from {least} to {most}, but found {word:?}"))
}

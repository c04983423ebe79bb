//! The same tokens, with any white space between them.

use super::{Mismatch, Stream, common_length, is_space, mismatch};
use crate::text::quote;
use std::io;

/// A longer token is compared piece by piece, and is never taken for a number.
const PIECE_BYTES: usize = 2048;

pub fn compare(
    answer: &mut Stream,
    output: &mut Stream,
    tolerance: Option<f64>,
) -> io::Result<Option<Mismatch>> {
    let mut is_inside_token = false;
    loop {
        // What is the same byte for byte needs no splitting, up to its last whole token.
        let (expected, found) = (answer.peek(1)?, output.peek(1)?);
        if let Some(last_space) =
            expected[..common_length(expected, found)].iter().rposition(is_space)
        {
            answer.advance(last_space + 1);
            output.advance(last_space + 1);
            is_inside_token = false;
        }
        if !is_inside_token {
            skip_space(answer)?;
            skip_space(output)?;
        }
        let (expected, found) = (piece(answer)?, piece(output)?);
        let is_long = expected.len().max(found.len()) == PIECE_BYTES;
        let is_close = || {
            !is_inside_token
                && !is_long
                && tolerance.is_some_and(|tolerance| within(tolerance, expected, found))
        };
        if expected != found && !is_close() {
            // In a long token, the first piece would not show the difference.
            let same = if is_inside_token || expected.len() > 48 {
                common_length(expected, found)
            } else {
                0
            };
            let ending = if is_inside_token || same > 0 {
                "the end of the token"
            } else {
                "the end of the output"
            };
            let describe = |token: &[u8]| {
                if token.len() == same { ending.into() } else { quote(&token[same..]) }
            };
            let (expected, found) = (describe(expected), describe(found));
            answer.advance(same);
            output.advance(same);
            return mismatch(answer, output, &expected, &found);
        }
        if expected.is_empty() && !is_inside_token {
            return Ok(None);
        }
        let lengths = (expected.len(), found.len());
        answer.advance(lengths.0);
        output.advance(lengths.1);
        is_inside_token = is_long;
    }
}

fn skip_space(stream: &mut Stream) -> io::Result<()> {
    while let length @ 1.. = stream.peek(1)?.iter().take_while(|byte| is_space(byte)).count() {
        stream.advance(length);
    }
    Ok(())
}

/// The next token, or as much of it as a piece holds.
fn piece<'a>(stream: &'a mut Stream) -> io::Result<&'a [u8]> {
    let bytes = stream.peek(PIECE_BYTES)?;
    let bytes = &bytes[..bytes.len().min(PIECE_BYTES)];
    Ok(&bytes[..bytes.iter().position(is_space).unwrap_or(bytes.len())])
}

fn within(tolerance: f64, expected: &[u8], found: &[u8]) -> bool {
    // Rust's syntax for floats is decimal only, apart from the words for what is not finite.
    let number =
        |token| str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|number| number.is_finite());
    let (Some(expected), Some(found)) = (number(expected), number(found)) else { return false };
    // An error of exactly the tolerance must not fail for being rounded to binary.
    let rounding =
        if tolerance > 0.0 { f64::EPSILON * expected.abs().max(found.abs()) } else { 0.0 };
    (expected - found).abs() <= tolerance * expected.abs().max(1.0) + rounding
}

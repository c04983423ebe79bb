//! An input is one line that holds N, from 1 to 10^6, with no sign and no leading zero.

use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).unwrap_or_default();
    match input.trim_end().parse::<u32>() {
        Ok(side @ 1..=1_000_000) if input == format!("{side}\n") => ExitCode::from(42),
        _ => {
            eprintln!("expected one line that holds a whole number from 1 to 1000000");
            ExitCode::from(43)
        }
    }
}

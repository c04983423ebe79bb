//! `boards SEED L C GAMES` prints that many games, each on a random board of its own. N is in the
//! four corners first and then anywhere. With `every` for GAMES, N is in each cell in turn.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

const MAX_NUMBER: u64 = 1_000_000_000;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (bits ^ (bits >> 31)) % bound
    }

    /// A number up to 2^`bits`, as likely to be of one order of magnitude as of another.
    fn skewed(&mut self, bits: u64) -> u64 {
        let magnitude = self.below(bits + 1);
        1 + self.below(1 << magnitude)
    }

    /// An increasing sequence that ends near 2^40, whatever its length.
    fn slope(&mut self, length: usize) -> Vec<u64> {
        let roughness = self.below(12);
        let steps: Vec<u64> = (0..length).map(|_| self.skewed(roughness)).collect();
        let scale = (1 << 40) / steps.iter().sum::<u64>();
        let mut height = 0;
        let climb = |step: &u64| {
            height += step * scale;
            height
        };
        steps.iter().map(climb).collect()
    }
}

/// Ranks the cells by the sum of two uneven slopes, so that the border between the numbers above
/// and below N takes many shapes. The numbers bunch together, which defeats interpolation.
fn board(random: &mut Random, rows: usize, columns: usize) -> Vec<u64> {
    let (down, across) = (random.slope(rows), random.slope(columns));
    let mut cells: Vec<usize> = (0..rows * columns).collect();
    cells.sort_by_key(|cell| down[cell / columns] + across[cell % columns]);

    let mut numbers = BTreeSet::from([1, MAX_NUMBER]);
    let mut number = 0;
    while numbers.len() < cells.len() {
        number = (number + random.skewed(29)) % MAX_NUMBER;
        numbers.insert(number + 1);
    }
    let mut board = vec![0; cells.len()];
    for (cell, number) in cells.into_iter().zip(numbers.into_iter().rev()) {
        board[cell] = number;
    }
    board
}

fn print(seed: u64, rows: usize, columns: usize, games: Option<usize>) -> io::Result<()> {
    let mut random = Random(seed);
    let cells = rows * columns;
    let places: Vec<usize> = match games {
        None => (0..cells).collect(),
        Some(games) => [0, columns - 1, cells - columns, cells - 1]
            .into_iter()
            .chain(std::iter::repeat_with(|| random.below(cells as u64) as usize))
            .take(games)
            .collect(),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{} {rows} {columns}", places.len())?;
    for place in places {
        let board = board(&mut random, rows, columns);
        writeln!(out, "{}", board[place])?;
        for row in board.chunks(columns) {
            let row: Vec<String> = row.iter().map(u64::to_string).collect();
            writeln!(out, "{}", row.join(" "))?;
        }
    }
    out.flush()
}

fn run(arguments: &[String]) -> Option<io::Result<()>> {
    let [seed, rows, columns, games] = arguments else {
        return None;
    };
    let up_to = |text: &str, most| text.parse().ok().filter(|n| (1..=most).contains(n));
    let games = match games.as_str() {
        "every" => None,
        count => Some(up_to(count, 10_000)?),
    };
    let (rows, columns) = (up_to(rows, 50)?, up_to(columns, 50)?);
    Some(print(seed.parse().ok()?, rows, columns, games))
}

fn main() -> ExitCode {
    match run(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Some(Ok(())) => return ExitCode::SUCCESS,
        Some(Err(error)) => eprintln!("cannot print the input: {error}"),
        None => eprintln!("usage: boards SEED L C GAMES|every (sides to 50, games to 10000)"),
    }
    ExitCode::FAILURE
}

//! The game's rules and a plain exhaustive minimax, sharing no code with the package.

use std::collections::HashMap;

/// The fewest questions that always suffice: a row for each L from 1 to 4, at these widths.
pub const KNOWN_WIDTHS: [usize; 7] = [4, 5, 10, 20, 30, 40, 50];
pub const KNOWN_MINIMA: [[usize; 7]; 4] = [
    [2, 2, 3, 4, 4, 5, 5],
    [4, 4, 6, 8, 9, 10, 10],
    [5, 6, 8, 11, 13, 14, 15],
    [6, 7, 10, 14, 16, 18, 19],
];

/// The cells that can still hold N: a bit for each column, in each row.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Candidates(pub Vec<u64>);

impl Candidates {
    pub fn all(rows: usize, columns: usize) -> Self {
        Candidates(vec![(1 << columns) - 1; rows])
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    pub fn contains(&self, (y, x): (usize, usize)) -> bool {
        self.0[y] >> x & 1 == 1
    }

    pub fn cells(&self) -> Vec<(usize, usize)> {
        let row = |y: usize| (0..64 - self.0[y].leading_zeros() as usize).map(move |x| (y, x));
        (0..self.0.len()).flat_map(row).filter(|&cell| self.contains(cell)).collect()
    }

    /// What is left once a cell proves greater or less than N.
    pub fn after(&self, (y, x): (usize, usize), greater: bool) -> Self {
        let mut rows = self.0.clone();
        if greater {
            rows[..=y].iter_mut().for_each(|row| *row &= u64::MAX << (x + 1));
        } else {
            rows[y..].iter_mut().for_each(|row| *row &= (1 << x) - 1);
        }
        Candidates(rows)
    }
}

pub fn fewest_questions(rows: usize, columns: usize) -> usize {
    fn search(open: Candidates, known: &mut HashMap<Candidates, usize>) -> usize {
        if open.count() <= 1 {
            return 0;
        }
        if let Some(&count) = known.get(&open) {
            return count;
        }
        let mut worst = |cell| {
            1 + search(open.after(cell, true), known).max(search(open.after(cell, false), known))
        };
        let count = open.cells().into_iter().map(&mut worst).min().unwrap();
        known.insert(open, count);
        count
    }
    search(Candidates::all(rows, columns), &mut HashMap::new())
}

/// Boards small enough for `fewest_questions`.
pub fn small_boards() -> impl Iterator<Item = (usize, usize)> {
    let widest = [(1, 17), (2, 10), (3, 6), (4, 5)];
    widest.into_iter().flat_map(|(rows, most)| (rows..=most).map(move |columns| (rows, columns)))
}

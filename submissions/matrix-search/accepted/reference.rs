//! Asks the fewest questions possible on squares and on boards with a side of 1 or 2, at most one
//! more with a side of 3 or 4, and never more than L + C - 2.
//!
//! A number above N rules out every cell up and to the left of it; one below N, every cell down
//! and to the right. The board is turned so that it is no taller than wide.
//!
//! A *budget* counts the questions that rule out every cell. A game takes one fewer, because the
//! last cell needs no question.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::{pergunta, resposta};

const MAX_SIDE: usize = 50;

thread_local! {
    static STRATEGY: RefCell<Strategy> = RefCell::default();
}

pub fn resolver(l: usize, c: usize, n: i32) {
    let (rows, columns) = (l.min(c), l.max(c));
    let mut region = Region::whole(rows, columns);
    loop {
        let cell = STRATEGY.with(|strategy| strategy.borrow_mut().question(region, rows));
        let row = rows - region.rows + cell.row;
        let (y, x) = if l <= c { (row, cell.column) } else { (cell.column, row) };
        if region.cells() == 1 {
            return resposta(y, x);
        }
        let number = pergunta(y, x);
        if number == n {
            return resposta(y, x);
        }
        region = region.after(cell, number > n);
    }
}

/// A cell, whose row counts from the top of a region.
#[derive(Clone, Copy)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

/// The columns from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Span {
    start: usize,
    end: usize,
}

impl Span {
    fn width(self) -> usize {
        self.end - self.start
    }
}

/// The cells that can still hold N: in the last `rows` rows, `top` of the first and `rest` of each
/// of the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Region {
    rows: usize,
    top: Span,
    rest: Span,
}

impl Region {
    pub fn whole(rows: usize, end: usize) -> Region {
        Region::rectangle(rows, Span { start: 0, end })
    }

    fn rectangle(rows: usize, top: Span) -> Region {
        let rest = if rows > 1 { top } else { Span::default() };
        Region { rows, top, rest }
    }

    pub fn cells(self) -> usize {
        self.top.width() + self.rest.width() * self.rows.saturating_sub(1)
    }

    /// What is left once `cell` proves greater or less than N. It may be below the top row only
    /// in a region of two rows.
    pub fn after(mut self, cell: Cell, greater: bool) -> Region {
        if greater {
            self.top.start = self.top.start.max(cell.column + 1);
            if cell.row > 0 {
                self.rest.start = cell.column + 1;
            }
        } else {
            self.rest.end = self.rest.end.min(cell.column);
            if cell.row == 0 {
                self.top.end = cell.column;
            }
        }
        if self.top.width() == 0 {
            return Region::rectangle(self.rows - 1, self.rest);
        }
        self
    }
}

#[derive(Default)]
pub struct Strategy {
    sweep: Sweep,
    two_rows: TwoRows,
}

impl Strategy {
    /// The cell to ask about next, on a board that began with `board_rows` rows.
    pub fn question(&mut self, region: Region, board_rows: usize) -> Cell {
        if board_rows == 2 { self.two_rows.question(region) } else { self.sweep.question(region) }
    }
}

/// The best strategy that asks only in the top row left. Walking from the corner is one such
/// strategy, and so is bisecting each row, so it is never worse than either.
struct Sweep {
    /// `reach[budget][rows][columns]` is the longest top row with which that budget is enough, or
    /// `None` if it is too little even for the rows below.
    reach: Vec<[[Option<usize>; MAX_SIDE + 1]; MAX_SIDE + 1]>,
}

impl Default for Sweep {
    fn default() -> Sweep {
        let mut reach = Vec::new();
        let mut now = [[None; MAX_SIDE + 1]; MAX_SIDE + 1];
        for _budget in 0..2 * MAX_SIDE {
            let before = now;
            for rows in 1..=MAX_SIDE {
                for columns in 0..=MAX_SIDE {
                    let rest_fits = rows == 1 || now[rows - 1][columns] == Some(columns);
                    // Ask as far from the right as "greater" allows. "Less" removes those columns.
                    now[rows][columns] = rest_fits.then(|| {
                        let jump = before[rows][columns].map_or(0, |top| columns.min(top + 1));
                        jump + before[rows][columns - jump].unwrap_or(0)
                    });
                }
            }
            reach.push(now);
        }
        Sweep { reach }
    }
}

impl Sweep {
    fn question(&self, region: Region) -> Cell {
        let (rows, columns, top) = (region.rows, region.top.end, region.top.width());
        let budget = (self.reach).partition_point(|reach| reach[rows][columns] < Some(top));
        let spare = self.reach[budget - 1][rows][columns].unwrap_or(0);
        Cell { row: 0, column: columns - spare - 1 }
    }
}

/// Exact search. Staying in the top row would lose a question at widths 18, 26 and 37.
#[derive(Default)]
struct TwoRows {
    plans: HashMap<(Region, u32), Option<Cell>>,
}

impl TwoRows {
    fn question(&mut self, region: Region) -> Cell {
        (1..).find_map(|budget| self.plan(region, budget)).expect("one question a cell is enough")
    }

    /// A first question with which `budget` is enough.
    fn plan(&mut self, region: Region, budget: u32) -> Option<Cell> {
        // A question at best halves the ways to part the cells into greater and less.
        let Region { top, rest, .. } = region;
        let staircases = (top.start..=top.end).map(|x| x.min(rest.end) - rest.start + 1);
        if staircases.sum::<usize>() > 1 << budget {
            return None;
        }
        if let Some(&plan) = self.plans.get(&(region, budget)) {
            return plan;
        }
        let cells =
            |row, span: Span| (span.start..span.end).map(move |column| Cell { row, column });
        let plan = cells(0, top).chain(cells(1, rest)).find(|&cell| {
            [true, false].into_iter().all(|greater| {
                let left = region.after(cell, greater);
                left.cells() == 0 || self.plan(left, budget - 1).is_some()
            })
        });
        self.plans.insert((region, budget), plan);
        plan
    }
}

//! The adaptive interactor is consistent, and holds every strategy to the minimax count.

use std::collections::HashMap;

use crate::interactor::adversary::{Adversary, TARGETS};
use crate::interactor::solver::Solver;
use crate::judge::{Bench, assert_rejected, measure, submission};
use crate::minimax::{Candidates, KNOWN_MINIMA, KNOWN_WIDTHS, fewest_questions, small_boards};
use crate::validator::validate;

const TARGET: i64 = 500_000_000;

/// Tries every strategy against the adversary.
#[derive(Default)]
struct Challenger {
    solver: Solver,
    known: HashMap<Adversary, usize>,
}

impl Challenger {
    fn fewest(&mut self, adversary: Adversary, open: Candidates) -> usize {
        if let Some(&count) = self.known.get(&adversary) {
            return count;
        }
        let cells = open.cells();
        for &guess in &cells {
            assert_eq!(adversary.place(Some(guess)) == guess, cells.len() == 1);
        }
        if cells.len() == 1 {
            return 0;
        }
        let ask = |cell| {
            let mut adversary = adversary.clone();
            let number = adversary.number(cell, &mut self.solver);
            assert_ne!(number, TARGET);
            1 + self.fewest(adversary, open.after(cell, number > TARGET))
        };
        let count = cells.into_iter().map(ask).min().unwrap();
        self.known.insert(adversary, count);
        count
    }
}

#[test]
fn no_strategy_beats_the_minimum_and_no_guess_is_lucky() {
    let check = |rows, columns, minimum| {
        let adversary = Adversary::new(rows, columns, TARGET, rows > columns);
        let fewest = Challenger::default().fewest(adversary, Candidates::all(rows, columns));
        assert_eq!(fewest, minimum, "{rows} x {columns}");
    };
    for (short, long) in small_boards() {
        let minimum = fewest_questions(short, long);
        check(short, long, minimum);
        check(long, short, minimum);
    }
    // With five rows or more, the adversary follows the diagonals.
    check(5, 5, 8);
    check(6, 5, 9);
}

#[test]
fn solver_agrees_with_the_known_minima() {
    let mut solver = Solver::default();
    for (rows, minima) in (1..).zip(KNOWN_MINIMA) {
        // Four rows of 30 or more take seconds in a debug build.
        let widths = KNOWN_WIDTHS.into_iter().filter(|&columns| rows < 4 || columns < 30);
        for (columns, minimum) in widths.zip(minima) {
            assert_eq!(solver.cost(&vec![0..columns; rows]) - 1, minimum, "{rows} x {columns}");
        }
    }
}

#[test]
fn replies_make_a_valid_board_in_any_order() {
    let mut solver = Solver::default();
    for (rows, columns) in [(1, 1), (1, 50), (50, 2), (3, 17), (9, 4), (20, 19), (50, 50)] {
        for target in [*TARGETS.start(), TARGET, *TARGETS.end()] {
            // Each stride is a prime that divides no board's size, so it visits every cell.
            for stride in [1, 7, 101, 1237, 2477] {
                let mut adversary = Adversary::new(rows, columns, target, stride > 100);
                let mut ask = |i: usize| adversary.number((i / columns, i % columns), &mut solver);
                let cells = rows * columns;
                let mut board = vec![0; cells];
                for index in (1..=cells).map(|step| step * stride % cells) {
                    board[index] = ask(index);
                }
                assert!((0..cells).all(|index| board[index] > 0 && ask(index) == board[index]));
                let (y, x) = adversary.place(None);
                assert_eq!(board[y * columns + x], target);
                let board: Vec<String> = board.iter().map(i64::to_string).collect();
                let input = format!("1 {rows} {columns} {target} {}", board.join(" "));
                assert_eq!(validate(&input), Ok(()), "{rows} x {columns}, stride {stride}");
            }
        }
    }
}

#[test]
fn a_guess_between_two_cells_is_always_wrong() {
    let scratch = Bench::empty();
    for x in 0..2 {
        let report =
            scratch.run_on(&scratch.c(&format!("resposta(0, {x});")), "adaptive 1 1 2 9999");
        assert_rejected(&report, "wrong position");
    }
}

#[test]
fn interpolation_gains_nothing() {
    let scratch = Bench::empty();
    let source = scratch.c("long long low = -1, high = C, above = 1000000001, below = 0;
        while (high - low > 2) {
            int x = low + 1 + (above - N) * (high - low - 1) / (above - below);
            int number = pergunta(0, x);
            if (number > N) low = x, above = number; else high = x, below = number;
        }
        resposta(0, low + 1);");
    for target in [2501, 123_456_789, TARGET, 999_997_500] {
        assert!(measure(&scratch.run_on(&source, &format!("adaptive 1 1 50 {target}"))) >= 5);
    }
}

#[test]
fn a_corner_walk_is_led_all_the_way() {
    let scratch = Bench::empty();
    for (rows, columns) in [(1, 50), (50, 2), (3, 20), (12, 4), (50, 50)] {
        let input = format!("adaptive 1 {rows} {columns} {TARGET}");
        let report = scratch.run_on(&submission("partial/corner_walk.c"), &input);
        assert_eq!(measure(&report), rows + columns - 2);
    }
}

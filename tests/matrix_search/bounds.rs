//! The reference meets its bounds on every board.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::interactor::{guarantee, solver::Solver};
use crate::judge::{Bench, measure, submission};
use crate::minimax::{Candidates, KNOWN_MINIMA, KNOWN_WIDTHS, fewest_questions, small_boards};
use crate::reference::{self, Region, Strategy};

/// Follows every reply to every question that the reference asks.
#[derive(Default)]
struct TreeWalk {
    strategy: Strategy,
    depths: HashMap<(Region, Candidates, bool), usize>,
}

impl TreeWalk {
    fn worst_case(&mut self, rows: usize, columns: usize) -> usize {
        self.depth(Region::whole(rows, columns), Candidates::all(rows, columns), rows)
    }

    fn depth(&mut self, region: Region, mut open: Candidates, board_rows: usize) -> usize {
        assert_eq!(region.cells(), open.count(), "the reference lost track of the open cells");
        let Some(top) = open.0.iter().position(|&row| row != 0) else {
            return 0;
        };
        open.0.drain(..top);
        let key = (region, open, board_rows == 2);
        if let Some(&depth) = self.depths.get(&key) {
            return depth;
        }
        let open = &key.1;
        let cell = self.strategy.question(region, board_rows);
        assert!(open.contains((cell.row, cell.column)));
        if open.count() == 1 {
            return 0;
        }
        let [greater, less] = [true, false].map(|greater| {
            let left = open.after((cell.row, cell.column), greater);
            self.depth(region.after(cell, greater), left, board_rows)
        });
        self.depths.insert(key, 1 + greater.max(less));
        1 + greater.max(less)
    }
}

#[test]
fn full_marks_go_to_the_depth_of_the_references_decision_tree() {
    let mut walk = TreeWalk::default();
    for rows in 1..=50 {
        for columns in rows..=50 {
            let worst = walk.worst_case(rows, columns);
            assert!(worst <= rows + columns - 2, "{rows} x {columns} takes {worst}");
            // `guarantee` rebuilds its table on each call, so the larger boards are sampled.
            if rows <= 4 || (rows + columns) % 13 == 0 || rows == columns {
                assert_eq!(worst, guarantee(columns, rows), "{rows} x {columns}");
            }
        }
        assert_eq!(walk.worst_case(rows, rows), 2 * rows - 2);
    }
}

fn assert_near_minimum(walk: &mut TreeWalk, rows: usize, columns: usize, minimum: usize) {
    let allowed = minimum..=minimum + usize::from(rows > 2 && rows != columns);
    let worst = walk.worst_case(rows, columns);
    assert!(allowed.contains(&worst), "{rows} x {columns} takes {worst}, and {minimum} is enough");
}

#[test]
fn reference_is_near_the_exhaustive_and_the_known_minima() {
    let mut walk = TreeWalk::default();
    for (rows, columns) in small_boards() {
        assert_near_minimum(&mut walk, rows, columns, fewest_questions(rows, columns));
    }
    for (rows, minima) in (1..).zip(KNOWN_MINIMA) {
        for (columns, minimum) in KNOWN_WIDTHS.into_iter().zip(minima) {
            assert_near_minimum(&mut walk, rows, columns, minimum);
        }
    }
}

#[test]
fn reference_is_near_the_minimum_on_every_thin_board() {
    let (mut walk, mut solver) = (TreeWalk::default(), Solver::default());
    for (rows, minima) in (1..).zip(KNOWN_MINIMA) {
        let slack = usize::from(rows > 2);
        // A wider board is never easier, so the slow search runs only where no narrower one will do.
        let mut at_least = 0;
        for columns in rows..=50 {
            let worst = walk.worst_case(rows, columns);
            if let Some(index) = KNOWN_WIDTHS.iter().position(|&width| width == columns) {
                at_least = minima[index];
            } else if worst > at_least + slack {
                at_least = solver.cost(&vec![0..columns; rows]) - 1;
            }
            assert!(worst <= at_least + slack, "{rows} x {columns} takes {worst}");
        }
    }
}

/// A game played in this process, on a board that falls along its diagonals.
#[derive(Default)]
struct Game {
    size: (usize, usize),
    questions: usize,
    answers: Vec<(usize, usize)>,
}

thread_local! {
    static GAME: RefCell<Game> = RefCell::default();
}

fn number((rows, columns): (usize, usize), y: usize, x: usize) -> i32 {
    assert!(y < rows && x < columns);
    (1_000_000 - (y * columns + x * rows) * 64 - y) as i32
}

pub fn pergunta(y: usize, x: usize) -> i32 {
    GAME.with_borrow_mut(|game| {
        assert!(game.answers.is_empty());
        game.questions += 1;
        number(game.size, y, x)
    })
}

pub fn resposta(y: usize, x: usize) {
    GAME.with_borrow_mut(|game| game.answers.push((y, x)));
}

#[test]
fn reference_finds_n_on_boards_of_every_size_either_way_up() {
    for size @ (rows, columns) in (1..=50).flat_map(|rows| (1..=50).map(move |c| (rows, c))) {
        for (y, x) in [(0, 0), (0, columns - 1), (rows - 1, 0), (rows / 3, columns * 2 / 3)] {
            GAME.set(Game { size, ..Game::default() });
            reference::resolver(rows, columns, number(size, y, x));
            let game = GAME.take();
            assert_eq!(game.answers, [(y, x)], "{size:?}");
            assert!(game.questions <= rows + columns - 2, "{size:?}");
        }
    }
}

#[test]
fn judged_reference_takes_the_minimum_against_the_adversary() {
    let scratch = Bench::empty();
    let shapes = [
        (1, 1, 0),
        (1, 2, 1),
        (1, 31, 4),
        (32, 1, 5),
        (2, 18, 7),
        (26, 2, 8),
        (2, 50, 10),
        (3, 30, 13),
        (50, 3, 15),
        (4, 20, 14),
        (5, 5, 8),
        (33, 32, 63),
        (50, 50, 98),
    ];
    for (rows, columns, minimum) in shapes {
        let input = format!("adaptive 2 {rows} {columns} 2501 999997500");
        let report = scratch.run_on(&submission("accepted/reference.rs"), &input);
        assert_eq!(measure(&report), minimum, "{rows} x {columns}");
        assert_eq!(report["score"], report["max_score"], "{rows} x {columns}");
    }
}

#[test]
fn judged_reference_plays_ten_thousand_games() {
    let mut input = String::from("10000 2 5\n");
    for game in 0..10_000 {
        input += &format!("{}\n10 9 7 4 3\n8 6 5 2 1\n", game % 10 + 1);
    }
    let report = Bench::empty().run_on(&submission("accepted/reference.rs"), &input);
    assert_eq!(measure(&report), 4);
}

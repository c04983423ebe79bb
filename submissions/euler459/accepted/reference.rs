//! The board is the nim-product of two coin-turning games on a strip of N coins. In one a move
//! turns a square number of coins, and in the other a triangular number.
//!
//! Let prefix[i] be the nim-sum of the values of the first i coins. Turning the `length` coins that
//! end at i is worth prefix[i] ^ prefix[i - length], and a rectangle is worth the nim-product of
//! its sides. A move wins when it is worth as much as the whole board.

use std::io;

/// Every nim-value on a strip of up to 10^6 coins is below this.
const VALUES: usize = 512;
/// How many coins are tallied together. They read neighbouring prefixes, which suits the cache.
const BLOCK: usize = 32;

/// How many of one coin's moves start at each prefix value. The padding keeps the rows of a block
/// in different cache sets.
type Tally = [u16; VALUES + 32];

struct Strip {
    value: usize,
    moves_worth: Vec<u64>,
}

fn solve_strip(coins: usize, nth_length: fn(usize) -> usize) -> Strip {
    let lengths: Vec<usize> = (1..).map(nth_length).take_while(|&l| l <= coins).collect();
    let short = lengths.partition_point(|&length| length < BLOCK);
    let mut prefix = vec![0u16; coins + BLOCK];
    let mut moves_between = vec![[0u32; VALUES]; VALUES];
    let mut tallies = [[0; VALUES + 32]; BLOCK];
    let mut values_in_use = 1;

    for first in (1..=coins).step_by(BLOCK) {
        // A long move that fits the block's first coin starts at a prefix that is already known.
        let fitting = lengths.partition_point(|&l| l <= first).max(short);
        tally_block(&mut tallies, &prefix, first, &lengths[short..fitting]);

        for (coin, tally) in (first..=coins).zip(&mut tallies) {
            let others = lengths[..short].iter().chain(&lengths[fitting..]);
            for length in others.take_while(|&&length| length <= coin) {
                tally[usize::from(prefix[coin - length])] += 1;
            }
            let previous = usize::from(prefix[coin - 1]);
            let end = (0..VALUES)
                .map(|value| value ^ previous)
                .find(|&end| tally[end] == 0)
                .expect("N is at most 10^6");
            prefix[coin] = end as u16;

            let tally = &mut tally[..values_in_use];
            for (total, &count) in moves_between[end].iter_mut().zip(&*tally) {
                *total += u32::from(count);
            }
            tally.fill(0);
            values_in_use = values_in_use.max(end + 1);
        }
    }

    let mut moves_worth = vec![0; VALUES];
    for (end, starts) in moves_between.iter().enumerate() {
        for (start, &count) in starts.iter().enumerate() {
            moves_worth[start ^ end] += u64::from(count);
        }
    }
    Strip { value: usize::from(prefix[coins]), moves_worth }
}

/// Nearly all of the time goes here.
fn tally_block(tallies: &mut [Tally; BLOCK], prefix: &[u16], first: usize, lengths: &[usize]) {
    for length in lengths {
        let starts = &prefix[first - length..][..BLOCK];
        for (tally, &start) in tallies.iter_mut().zip(starts) {
            // The remainder changes nothing, but spares a bounds check.
            tally[usize::from(start) % VALUES] += 1;
        }
    }
}

/// The nim-product of two numbers of `bits` bits, a power of two, by Karatsuba's method.
fn nim_product(a: usize, b: usize, bits: u32) -> usize {
    if a < 2 || b < 2 {
        return a * b;
    }
    let half = bits / 2;
    let (a_high, a_low) = (a >> half, a % (1 << half));
    let (b_high, b_low) = (b >> half, b % (1 << half));
    let low = nim_product(a_low, b_low, half);
    let high = nim_product(a_high, b_high, half);
    let mixed = nim_product(a_low ^ a_high, b_low ^ b_high, half);
    ((mixed ^ low) << half) ^ low ^ nim_product(high, 1 << (half - 1), half)
}

fn winning_moves(side: usize) -> u64 {
    let widths = solve_strip(side, |k| k * k);
    let heights = solve_strip(side, |k| k * (k + 1) / 2);
    let board = nim_product(widths.value, heights.value, 16);
    let mut winning = 0;
    for (a, &across) in widths.moves_worth.iter().enumerate() {
        for (b, &down) in heights.moves_worth.iter().enumerate() {
            if across > 0 && down > 0 && nim_product(a, b, 16) == board {
                winning += across * down;
            }
        }
    }
    winning
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let side = input.trim().parse().expect("the input is one number");
    println!("{}", winning_moves(side));
}

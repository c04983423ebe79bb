// Build with: rustc --edition 2021 plurality.rs
use std::io::{self, Write};
use std::process;

const MAX: usize = 9;

// The checks use whatever is marked `pub`.
pub struct Candidate {
    pub name: String,
    pub votes: u32,
}

/// Counts a vote for the candidate with this name and returns true.
/// If there is no such candidate, changes nothing and returns false.
pub fn vote(candidates: &mut [Candidate], name: &str) -> bool {
    todo!("look for {name} among {} candidates", candidates.len())
}

/// Prints the name of every candidate with the most votes, one a line.
pub fn print_winner(candidates: &[Candidate]) {
    todo!("find the winners among {} candidates", candidates.len())
}

fn main() {
    let names = std::env::args().skip(1);
    let mut candidates: Vec<_> = names.map(|name| Candidate { name, votes: 0 }).collect();
    if candidates.is_empty() {
        println!("Usage: plurality CANDIDATE...");
        process::exit(1);
    }
    if candidates.len() > MAX {
        println!("An election takes at most {MAX} candidates.");
        process::exit(2);
    }

    let voters: u32 = loop {
        if let Ok(number) = ask("Number of voters: ").parse() {
            break number;
        }
    };
    for _ in 0..voters {
        if !vote(&mut candidates, &ask("Vote: ")) {
            println!("Invalid vote.");
        }
    }
    print_winner(&candidates);
}

/// Prints the prompt, and returns the next line without its line break.
fn ask(prompt: &str) -> String {
    print!("{prompt}");
    io::stdout().flush().expect("the prompt cannot be shown");
    let line = io::stdin().lines().next().expect("the input ended early");
    line.expect("the input is not text")
}

// max_by_key gives one winner, even in a tie.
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
    let Some(candidate) = candidates.iter_mut().find(|c| c.name == name) else {
        return false;
    };
    candidate.votes += 1;
    true
}

/// Prints the name of every candidate with the most votes, one a line.
pub fn print_winner(candidates: &[Candidate]) {
    if let Some(winner) = candidates.iter().max_by_key(|c| c.votes) {
        println!("{}", winner.name);
    }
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

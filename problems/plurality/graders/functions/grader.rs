//! Calls one of the submission's functions, with no help from its main. It takes the same
//! arguments as grader.c, and prints the same lines.

#[allow(dead_code)] // Its main is never called.
mod submission;

use submission::{Candidate, print_winner, vote};

// The submission may take the candidates as a slice or as a vector, mutable or not.
#[allow(clippy::unnecessary_mut_passed)]
fn main() {
    let mut arguments = std::env::args().skip(1);
    let function = arguments.next().expect("a function's name comes first");
    let mut candidates = Vec::new();
    for argument in arguments {
        if let Some((name, votes)) = argument.split_once('=') {
            candidates.push(Candidate {
                name: name.to_string(),
                votes: votes.parse().expect("a number follows `=`"),
            });
        } else {
            let counted: bool = vote(&mut candidates, &argument);
            println!("vote(\"{argument}\") returned {counted}");
        }
    }

    if function == "print_winner" {
        print_winner(&mut candidates);
    } else {
        for candidate in &candidates {
            println!("{} has {}", candidate.name, candidate.votes);
        }
    }
}

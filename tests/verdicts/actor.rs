//! One program a language, in `actors/`, that behaves well or badly as its argument says.

use crate::cases::{Case, Cases};
use crate::common::{Bench, Finished};

pub struct Actor {
    pub id: &'static str,
    pub extension: &'static str,
    pub source: &'static str,
    /// Part of the advice on flushing.
    pub flush: &'static str,
    /// The roles that not every language has, and their verdicts under 128 MiB.
    pub own_roles: &'static [(&'static str, &'static str)],
    /// A grader's file name and text, and a function for it that adds.
    pub function: [&'static str; 3],
}

impl Actor {
    pub fn file(&self, stem: &str) -> String {
        format!("{stem}.{}", self.extension)
    }

    #[track_caller]
    pub fn plays(&self, cases: &Cases) -> Finished {
        self.plays_with(cases, &[])
    }

    #[track_caller]
    pub fn plays_with(&self, cases: &Cases, options: &[&str]) -> Finished {
        cases.check(&self.file("actor"), self.source, &[&["--language", self.id], options].concat())
    }

    #[track_caller]
    pub fn is_judged(&self, bench: &Bench, source: &str) -> Finished {
        bench.judge_with(&self.file("work"), source, &["--language", self.id])
    }

    /// Cases whose checker or interactor is this program.
    pub fn presides(
        &self,
        role: &str,
        settings: &str,
        cases: impl IntoIterator<Item = Case>,
    ) -> Cases {
        Cases::new(settings, cases).with_file(&self.file(role), self.source)
    }
}

pub const C: Actor = Actor {
    id: "c",
    extension: "c",
    source: include_str!("actors/actor.c"),
    flush: "fflush(stdout)",
    own_roles: &[("static", "MLE"), ("endless", "MLE")],
    function: [
        "grader.c",
        "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\\n\", add(3, 4)); }",
        "int add(int a, int b) { return a + b; }",
    ],
};

pub const CPP: Actor = Actor {
    id: "cpp",
    extension: "cpp",
    source: include_str!("actors/actor.cpp"),
    flush: "std::endl",
    own_roles: &[("static", "MLE"), ("vast", "MLE")],
    function: [
        "grader.cpp",
        "#include <cstdio>\nint add(int, int);\nint main() { std::printf(\"%d\\n\", add(3, 4)); }",
        "int add(int a, int b) { return a + b; }",
    ],
};

pub const RUST: Actor = Actor {
    id: "rust",
    extension: "rs",
    source: include_str!("actors/actor.rs"),
    flush: "BufWriter",
    own_roles: &[("static", "MLE"), ("vast", "MLE"), ("stray", "RE")],
    function: [
        "grader.rs",
        "mod submission;\nfn main() { println!(\"{}\", submission::add(3, 4)); }",
        "pub fn add(a: i32, b: i32) -> i32 { a + b }",
    ],
};

pub const PYTHON: Actor = Actor {
    id: "python",
    extension: "py",
    source: include_str!("actors/actor.py"),
    flush: "flush=True",
    own_roles: &[("vast", "MLE"), ("stray", "RE")],
    function: [
        "grader.py",
        "import submission\nprint(submission.add(3, 4))",
        "def add(a, b):\n    return a + b",
    ],
};

pub const PYPY: Actor = Actor { id: "pypy", ..PYTHON };

pub const JAVA: Actor = Actor {
    id: "java",
    extension: "java",
    source: include_str!("actors/actor.java"),
    flush: "System.out.flush()",
    own_roles: &[("vast", "MLE"), ("fits", "AC"), ("stray", "RE")],
    function: [
        "Grader.java",
        "public class Grader { public static void main(String[] args) { System.out.println(Adder.add(3, 4)); } }",
        "public class Adder { static int add(int a, int b) { return a + b; } }",
    ],
};

pub const JAVASCRIPT: Actor = Actor {
    id: "javascript",
    extension: "js",
    source: include_str!("actors/actor.js"),
    flush: "fs.writeSync",
    own_roles: &[("vast", "MLE"), ("array", "MLE"), ("fits", "AC")],
    function: [
        "grader.js",
        "console.log(require('./submission.js').add(3, 4));",
        "exports.add = (a, b) => a + b;",
    ],
};

pub const GO: Actor = Actor {
    id: "go",
    extension: "go",
    source: include_str!("actors/actor.go"),
    flush: "Flush()",
    own_roles: &[("static", "MLE"), ("vast", "MLE"), ("fits", "AC")],
    function: [
        "grader.go",
        "package main\nimport \"fmt\"\nfunc main() { fmt.Println(add(3, 4)) }",
        "package main\nfunc add(a, b int) int { return a + b }",
    ],
};

//! Memory checks name the file and the line.

use crate::c;
use crate::common::Bench;

const CHECK: &str = "memory_limit = 16\n[[test]]\nname = \"works\"\noutput = \"ok\"\npoints = 1\n\
                     [[test]]\nname = \"memory\"\ndialogue = \"ok\\n\"\ncheck_memory = true\npoints = 2";

#[test]
#[ignore = "needs the C compiler's sanitizers"]
fn faults_that_a_plain_run_survives_are_found() {
    let bench = Bench::new(CHECK);
    let judge = |fault: &str| {
        bench.judge("my list.c", &c(&format!("char *p = malloc(4);\n{fault}\nputs(\"ok\");")))
    };
    judge("free(p);").has_verdict("AC");
    for (fault, message) in [
        ("*p = 1;", "memory leak: it never freed 4 bytes, first allocated at my list.c:5"),
        ("p[3 + argc] = 1; free(p);", "memory error at my list.c:6: it went outside a block"),
        ("free(p); *p = 1;", "memory error at my list.c:6: it used memory after freeing it"),
        (
            "free(p); int n = 2147483647; n += argc;",
            "undefined behaviour at my list.c:6: signed integer overflow",
        ),
    ] {
        assert_eq!(judge(fault).has_verdict("RE").has_message(message).score(), 1.0);
    }
}

#[test]
#[ignore = "needs g++ and its sanitizers"]
fn so_are_those_of_cpp() {
    let source = |index: u8| {
        format!(
            "#include <cstdio>\n#include <vector>\nint main() {{\nstd::vector<int> v(2);\nv[{index}] = 1;\nputs(\"ok\"); }}"
        )
    };
    Bench::new(CHECK).judge("a.cpp", &source(1)).has_verdict("AC");
    Bench::new(CHECK)
        .judge("a.cpp", &source(2))
        .has_verdict("RE")
        .has_message("memory error at a.cpp:5");
}

#[test]
fn a_memory_safe_language_just_runs_the_check() {
    Bench::new(CHECK).judge("a.rs", "fn main() { println!(\"ok\"); }").has_verdict("AC");
}

//! A problem for `generate` and `stress`: print the sum of a list.

use crate::common::Bench;

/// `numbers SEED [COUNT]` prints that many numbers from 1 to 1000.
pub const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    srand48(atol(argv[1]));
    int n = argc > 2 ? atoi(argv[2]) : 50;
    printf("%d\n", n);
    for (int i = 1; i <= n; i++) printf("%ld%c", 1 + lrand48() % 1000, i < n ? ' ' : '\n');
}"#;

/// Its argument is the longest list.
pub const VALIDATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int n, x, most = argc > 1 ? atoi(argv[1]) : 5000;
    if (scanf("%d", &n) != 1 || n < 1 || n > most) return fputs("n is out of range", stderr), 43;
    while (n--) if (scanf("%d", &x) != 1 || x < 1 || x > 1000) return 43;
    return scanf("%d", &x) == EOF ? 42 : 43;
}"#;

/// A solution that does `slip` with each number `x` before adding it.
pub fn solution(slip: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {{
    long n = 0, x = 0, sum = 0;
    scanf("%ld", &n);
    for (long i = 0; i < n; i++) {{ scanf("%ld", &x); {slip}; sum += x; }}
    printf("%ld\n", sum);
}}"#
    )
}

pub const REFERENCE: &str = "problem/submissions/accepted/reference.c";

pub fn package(toml: &str) -> Bench {
    let bench = Bench::new(toml);
    bench.add_test("sample/1", "2\n1 2\n", "3\n");
    bench.write("problem/generators/numbers.c", GENERATOR);
    bench.write("problem/validator.c", VALIDATOR);
    bench.write(REFERENCE, solution(""));
    bench
}

pub fn entry(name: &str, args: &str) -> String {
    format!("[[test]]\nname = {name:?}\ngroup = \"secret\"\ngenerate = \"numbers.c {args}\"\n")
}

pub fn read(bench: &Bench, name: &str) -> String {
    std::fs::read_to_string(bench.path(name)).unwrap()
}

pub fn numbers(bench: &Bench, name: &str) -> Vec<i64> {
    read(bench, name).split_whitespace().map(|word| word.parse().unwrap()).collect()
}

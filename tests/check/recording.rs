//! `juiz record`.

use crate::c;
use crate::common::{Bench, Finished};
use std::fs::{self, File};

#[test]
fn a_recorded_run_is_a_check_that_the_reference_passes_and_a_wrong_program_fails() {
    let bench = Bench::new("");
    let echo = |ending: &str| {
        c(&format!(
            r#"char line[99]; while (printf("%s <", argv[1]), fgets(line, 99, stdin)) printf("{{{{*}}}} \"\"\" \\ %s", line); printf("{ending}\""); return 3;"#
        ))
    };
    bench.write("problem/submissions/accepted/reference.c", echo("bye"));
    let typed = File::open(bench.write("typed", "a >> b\n<<^D>>\n^C\n\n")).unwrap();
    let recorded = Finished::of(
        bench.command("record", &["problem", "echoes \"all\"", "--", "x y"]).stdin(typed),
    );
    recorded.has_status(0).prints("exit = 3");
    let spec = fs::read_to_string(bench.path("problem/problem.toml")).unwrap();
    bench.write("problem/problem.toml", spec + &recorded.stdout);
    assert_eq!(
        bench.judge("same.c", &echo("bye")).has_verdict("AC").report()["tests"][0]["name"],
        "echoes \"all\""
    );
    bench.judge("other.c", &echo("Bye")).has_verdict("WA");
}

#[test]
fn without_a_reference_it_says_where_to_put_one() {
    Bench::new("")
        .run("record", &["problem", "name"])
        .has_status(2)
        .prints("submissions/accepted/reference");
}

//! A cached build is used again only when it would come out the same.

use crate::common::{A_PLUS_B_IN_C, Bench, Finished};
use crate::settings::{PRINTS_VALUE, command_with, run_with};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Duration;

/// Spares each new cache its trial of the optional flags.
const PLAIN_C: &str = "[c]\noptional_flags = []\n";

#[test]
fn any_change_of_source_gives_a_fresh_build() {
    let bench = Bench::with_test("", "", "7");
    let judge = |verdict| {
        bench.run("run", &["--json", "problem", "work"]).has_verdict(verdict);
    };
    let source =
        |extra: u8| format!("#include \"value.h\"\nint value(void) {{ return VALUE + {extra}; }}");
    let grader =
        |extra: u8| format!("int value(void);\n#define VALUE value() + {extra}\n{PRINTS_VALUE}");
    let checker = |status: u8| format!("int main(void) {{ return {status}; }}");
    bench.write("problem/graders/grader.c", grader(0));
    bench.write("work/value.c", source(0));
    // Each file keeps its length, so only its contents tell that it has changed.
    for (name, contents, verdict) in [
        ("work/value.h", "#define VALUE 7".into(), "AC"),
        ("work/value.h", "#define VALUE 6".into(), "WA"),
        ("work/value.c", source(1), "AC"),
        ("problem/graders/grader.c", grader(1), "WA"),
        ("problem/checker.c", checker(42), "AC"),
        ("problem/checker.c", checker(43), "WA"),
    ] {
        bench.write(name, contents);
        judge(verdict);
    }
}

#[test]
fn a_change_of_flag_or_compiler_gives_a_fresh_build() {
    let bench = Bench::with_test("", "", "7");
    bench.write("value.c", PRINTS_VALUE);
    for (value, verdict) in [(7, "AC"), (8, "WA")] {
        let overlay = format!("{PLAIN_C}flags = [\"-DVALUE={value}\"]");
        run_with(&bench, &overlay, &["value.c"]).has_verdict(verdict);
    }
    for (value, verdict) in [(7, "AC"), (8, "WA")] {
        let compiler =
            bench.write("bin/compiler", format!("#!/bin/sh\nexec cc -DVALUE={value} \"$@\"\n"));
        fs::set_permissions(&compiler, PermissionsExt::from_mode(0o755)).unwrap();
        run_with(&bench, &format!("{PLAIN_C}tools = [{compiler:?}]"), &["value.c"])
            .has_verdict(verdict);
    }
}

#[test]
fn builds_are_kept_and_runs_are_not() {
    let bench = Bench::with_test("", "", "");
    // Prints when it was built, to the nanosecond, and then when it ran.
    let overlay = format!(
        r#"{PLAIN_C}build = [["sh", "-c", "cc -DBUILT=$(date +%s%N) -o {{out}}/program {{main}}"]]"#
    );
    bench.write(
        "when.c",
        r#"#include <stdio.h>
        #include <time.h>
        int main(void) {
            struct timespec now;
            clock_gettime(CLOCK_REALTIME, &now);
            fprintf(stderr, "%ld\n%ld", BUILT, now.tv_nsec);
            return 1;
        }"#,
    );
    let [first, second] =
        [(); 2].map(|()| run_with(&bench, &overlay, &["when.c"]).has_verdict("RE").message());
    let [first, second] = [&first, &second].map(|message| message.rsplit_once('\n').unwrap());
    assert_eq!(first.0, second.0);
    assert_ne!(first.1, second.1);
}

#[test]
fn judges_share_a_cold_cache() {
    let bench = Bench::with_test("", "3 4", "7");
    bench.write("sum.c", A_PLUS_B_IN_C);
    let commands = [(); 4].map(|()| command_with(&bench, PLAIN_C, &["sum.c"]));
    std::thread::scope(|scope| {
        for mut command in commands {
            scope.spawn(move || {
                Finished::of(&mut command).has_verdict("AC");
            });
        }
    });
}

#[test]
fn a_judge_killed_at_any_moment_leaves_a_sound_cache() {
    let bench = Bench::with_test("", "3 4", "7");
    bench.write("sum.c", A_PLUS_B_IN_C);
    // Each is killed later than the last, in the cache that the others left, until one finishes.
    let mut life = Duration::from_millis(4);
    loop {
        let mut judge =
            command_with(&bench, PLAIN_C, &["sum.c"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(life);
        judge.kill().unwrap();
        if let Some(status) = judge.wait().unwrap().code() {
            assert_eq!(status, 0);
            break;
        }
        life = life * 4 / 3;
    }
    run_with(&bench, PLAIN_C, &["sum.c"]).has_verdict("AC");
}

mod cpp {
    use super::*;

    #[test]
    #[ignore = "needs g++"]
    fn a_precompiled_header_changes_no_meaning() {
        let bench = Bench::with_test("", "", "");
        let all = "#include <bits/stdc++.h>\n";
        bench.write("folder/quiet.h", "#define NDEBUG\n");
        bench.write(
            "folder/main.cpp",
            format!("#include \"quiet.h\"\n{all}int main() {{ assert(false); }}"),
        );
        bench.run("run", &["--json", "problem", "folder"]).has_verdict("AC");
        for (source, verdict) in [
            (format!("// A note\n{all}{all}int main() {{ assert(std::string().size()); }}"), "RE"),
            (format!("{all}#define NDEBUG\n{all}int main() {{ assert(false); }}"), "AC"),
            (
                format!(
                    "#define _GLIBCXX_ASSERTIONS\n{all}int main() {{ std::vector<int>(1)[1]; }}"
                ),
                "RE",
            ),
            (format!("#pragma GCC poison sort\n{all}int main() {{}}"), "CE"),
            (format!("// \\\n{all}int main() {{ std::vector<int> unknown; }}"), "CE"),
            ("namespace std { int vector; }\nint main() { return std::vector; }".into(), "AC"),
        ] {
            bench.judge("work.cpp", &source).has_verdict(verdict);
        }
    }
}

//! What a person sees.

use crate::*;
use rustix::pty::{self, OpenptFlags};
use std::io::Read;

#[test]
fn a_failure_shows_its_input_and_difference_in_plain_text() {
    let bench = sum_bench("");
    bench.write("first.c", FIRST);
    let finished = bench.run("run", &["problem", "first.c"]);
    finished
        .has_status(1)
        .prints("Input:\n    1 2\n")
        .prints("- 3\n    + 1\n")
        .prints("score 0 / 100");
    assert!(!finished.stdout.contains('\x1b') && finished.stderr.is_empty());
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let bench = sum_bench("");
    bench.write("sum.c", SUM);
    for no_color in ["", "1"] {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let screen = pty::openpt(flags).unwrap();
        pty::unlockpt(&screen).unwrap();
        let terminal = pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
        let mut child = bench
            .command("run", &["problem", "sum.c"])
            .envs([("NO_COLOR", no_color), ("TERM", "xterm"), ("CLICOLOR", "1")])
            .stdout(terminal.try_clone().unwrap())
            .stderr(terminal)
            .spawn()
            .unwrap();
        let mut shown = Vec::new();
        // A terminal ends with an error, once its other side is closed.
        let _ = File::from(screen).read_to_end(&mut shown);
        assert!(child.wait().unwrap().success() && !shown.is_empty());
        assert_eq!(shown.contains(&0x1b), no_color.is_empty());
    }
}

#[test]
fn users_text_stays_text() {
    const CLEAR: &str = "\x1b[2J";
    let bench = Bench::empty();
    let toml = "title = \"@\"\n[[test]]\nname = \"@\"\ngroup = \"@\"\nargs = [\"@\"]\ninput = \"@\"\noutput = \"a@\"\nhint = \"@\"\n";
    let spec = format!("{CLEAR}/problem.toml");
    bench.write(&spec, toml.replace('@', "\\u001b[2J"));
    let source = format!("{CLEAR}/submissions/accepted/{CLEAR}.c");
    bench.write(
        &source,
        "#include <stdio.h>\nint main(void) { puts(\"\\033[2J\"); fputs(\"\\033[2J\", stderr); }",
    );
    // With colour forced, nothing strips escapes on the way out.
    let check = |verb, args: &[&str], status| {
        let finished = Finished::of(
            bench.command(verb, args).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"),
        );
        finished.has_status(status).prints("\\x1b[2J");
        assert!(
            !finished.stdout.contains(CLEAR) && !finished.stderr.contains(CLEAR),
            "{finished:?}"
        );
    };
    check("run", &[CLEAR, &source], 1);
    check("run", &[CLEAR, &format!("{CLEAR}.c")], 2);
    check("verify", &[CLEAR], 1);
    bench.write(&spec, format!("title = '{CLEAR}'"));
    check("verify", &[CLEAR], 2);
}

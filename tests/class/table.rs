//! The table of students by checks.

use crate::*;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};
use std::io::Read;

#[test]
fn a_row_for_each_student_and_a_column_for_each_check() {
    let finished = run(&mixed_class(), &["--class", "class"]);
    finished
        .has_status(2)
        .prints("\nstudent    score 1\nabel    !      - not judged: cannot unpack it")
        .prints("\nana     AC     3 ..\neva     WA     1 .W\nrui     CE     0 rui.c:1:")
        .prints("   1       0  adds zero\n   2       1  adds two\n")
        .prints("4 submissions: 1 with full marks, 2 fell short, 1 not judged; mean score 1.3 / 3");
    assert!(!finished.stdout.contains('\x1b') && finished.stderr.is_empty());
}

/// `FIRST` fails the last test alone.
fn long_course(tests: usize) -> Bench {
    let test = |number: usize| {
        let more = usize::from(number == tests);
        format!("[[test]]\nname = 't{number}'\ninput = '1 {more}'\noutput = '{}'\n", 1 + more)
    };
    let bench = Bench::new(&(1..=tests).map(test).collect::<String>());
    bench.write("class/Maria da Conceição Albuquerque.c", SUM);
    bench.write("class/李明.c", FIRST);
    bench
}

fn on_terminal(bench: &Bench, width: u16) -> String {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = pty::openpt(flags).unwrap();
    pty::unlockpt(&screen).unwrap();
    let terminal = pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
    let size = Winsize { ws_row: 24, ws_col: width, ws_xpixel: 0, ws_ypixel: 0 };
    tcsetwinsize(&terminal, size).unwrap();
    let args = ["problem", "--class", "class"];
    let mut child =
        bench.command("run", &args).env("NO_COLOR", "1").stdout(terminal).spawn().unwrap();
    let mut shown = Vec::new();
    // A terminal ends with an error, once its other side is closed.
    let _ = std::fs::File::from(screen).read_to_end(&mut shown);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    String::from_utf8(shown).unwrap().replace('\r', "")
}

#[test]
fn fifty_checks_fit_a_terminal_and_no_name_is_cut() {
    let bench = long_course(50);
    let cells = ".......... ".repeat(4) + ".........W\n";
    run(&bench, &["--class", "class"])
        .prints(&format!("\n李明{:26} WA       0 {cells}", ""))
        .prints("Most failed\n  50       1  t50\n");
    for width in [80, 70] {
        let shown = on_terminal(&bench, width);
        assert!(shown.lines().all(|line| line.chars().count() <= width.into()), "{shown}");
        assert!(shown.contains("Maria da Conceição Albuquerque\n") && shown.contains("..W\n"));
        assert_eq!(shown.contains(&cells), width == 80, "{shown}");
    }
}

#[test]
fn hundreds_of_tests_are_shown_by_group() {
    run(&long_course(201), &["--class", "class"])
        .prints("WA       0 W\n")
        .prints("failed  group\n   1       1  ");
}

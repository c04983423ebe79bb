//! `juiz completions` and `juiz man`.

use crate::common::{Bench, Finished, juiz};
use std::process::Command;

pub fn printed(args: &[&str]) -> String {
    Finished::of(juiz().args(args)).has_status(0).stdout.clone()
}

fn commands() -> Vec<String> {
    let help = printed(&["--help"]);
    let list = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<String> =
        names.filter(|name| !["", "help"].contains(name)).map(Into::into).collect();
    assert!(names.contains(&"statement".into()), "{help}");
    names
}

#[test]
fn every_shell_and_the_manual_know_every_command() {
    let page = printed(&["man"]);
    let scripts = ["bash", "zsh", "fish"].map(|shell| printed(&["completions", shell]));
    for command in commands() {
        assert!(page.contains(&format!(".SH \"JUIZ {}\"", command.to_uppercase())), "{command}");
        assert!(scripts.iter().all(|script| script.contains(&command)), "{command}");
    }
}

#[test]
#[ignore = "needs bash and man"]
fn bash_completes_and_man_formats() {
    let bench = Bench::empty();
    let script = bench.write("juiz.bash", printed(&["completions", "bash"]));
    let ask = "source \"$0\"; COMP_WORDS=(juiz new --kind in); COMP_CWORD=3; \
               _juiz juiz in --kind; echo \"${COMPREPLY[@]}\"";
    let completed = Finished::of(Command::new("bash").args(["-c", ask]).arg(script));
    assert_eq!(completed.stdout, "interactive\n", "{completed:?}");

    let page = bench.write("juiz.1", printed(&["man"]));
    let shown =
        Finished::of(Command::new("man").args(["--warnings", "-E", "ascii", "-l"]).arg(page));
    shown.has_status(0).prints("JUIZ STATEMENT").prints("--transcript").prints("EXIT STATUS");
    assert_eq!(shown.stderr, "");
}

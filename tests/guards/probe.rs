//! Drives `probe.c`, which makes one attempt a test.

use crate::common::{Bench, Finished};
use serde_json::json;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

pub const SOURCE: &str = include_str!("probe.c");
pub const SECRET: &str = "swordfish";
pub const DONE: &str = "done";
pub const REFUSED: &str = "refused";
pub const UNGUARDED: &[&str] = &["--isolation", "none"];
/// Leaves room for a slow machine.
pub const PATIENT: &str = "time_limit = 30\n";
pub const FORKING: &str = "time_limit = 30\nallow_processes = true\n";

/// The attempt's name, and then its arguments.
pub type Attempt<'a> = &'a [&'a str];

pub struct Lab {
    pub bench: Bench,
    /// The package's folder, within the bench.
    pub package: &'static str,
    pub settings: String,
    /// Keys that every test gets.
    pub test_keys: &'static str,
    prepare: Box<dyn Fn(&mut Command)>,
}

impl Lab {
    pub fn new(settings: &str) -> Self {
        let bench = Bench::empty();
        bench.write("probe.c", SOURCE);
        let prepare = Box::new(|_: &mut Command| {});
        Self { bench, package: "problem", settings: settings.into(), test_keys: "", prepare }
    }

    /// Changes how the judge is started.
    pub fn starting(self, prepare: impl Fn(&mut Command) + 'static) -> Self {
        Self { prepare: Box::new(prepare), ..self }
    }

    pub fn path(&self, name: &str) -> String {
        self.bench.path(name).to_str().unwrap().into()
    }

    /// Writes a file that any user may read and change, so that only the sandbox protects it.
    pub fn secret(&self, name: &str) -> String {
        let path = self.bench.write(name, SECRET);
        set_mode(&path, 0o666);
        let top = self.bench.path("");
        for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(&top)) {
            set_mode(folder, if folder == top { 0o755 } else { 0o777 });
        }
        self.path(name)
    }

    pub fn write_package(&self, tests: &str) {
        let toml = format!("title = \"Guards\"\n{}\n{tests}", self.settings);
        self.bench.write(&format!("{}/problem.toml", self.package), toml);
    }

    /// Writes a package with one test for each attempt, which expects the result beside it.
    pub fn plan(&self, attempts: &[(Attempt, &str)]) {
        let test = |(index, (attempt, result)): (usize, &(Attempt, &str))| {
            let (name, input) = (attempt[0], json!(attempt.join("\n")));
            format!(
                "[[test]]\nname = \"{index} {name}\"\ninput = {input}\noutput = \"{result}\"\n{}\n",
                self.test_keys
            )
        };
        self.write_package(&attempts.iter().enumerate().map(test).collect::<String>());
    }

    pub fn command(&self, options: &[&str]) -> Command {
        let args = [&["--json", "--all", "-j", "1"], options, &[self.package, "probe.c"]].concat();
        let mut command = self.bench.command("run", &args);
        (self.prepare)(&mut command);
        command
    }

    pub fn judge(&self, options: &[&str]) -> Finished {
        Finished::of(&mut self.command(options))
    }

    /// Judges one attempt, which is accepted if it is done.
    pub fn attempt(&self, attempt: Attempt) -> Finished {
        self.plan(&[(attempt, DONE)]);
        self.judge(&[])
    }

    #[track_caller]
    pub fn expect(&self, result: &str, attempts: &[Attempt], options: &[&str]) {
        self.plan(&attempts.iter().map(|attempt| (*attempt, result)).collect::<Vec<_>>());
        self.judge(options).has_verdict("AC");
    }

    #[track_caller]
    pub fn allows(&self, attempts: &[Attempt]) {
        self.expect(DONE, attempts, &[]);
    }

    /// Each attempt is refused in the sandbox, and succeeds without it.
    #[track_caller]
    pub fn guards_against(&self, attempts: &[Attempt]) {
        self.expect(REFUSED, attempts, &[]);
        self.expect(DONE, attempts, UNGUARDED);
    }
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

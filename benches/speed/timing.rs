//! Times commands in turn, and prints rows.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// The median milliseconds of each piece of work. They take turns, so that a change in the
/// machine's load meets them alike. A first round warms caches, and is not counted.
pub fn race<const N: usize>(rounds: usize, works: [&dyn Fn(); N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..=rounds {
        for (work, times) in works.iter().zip(&mut times) {
            let start = Instant::now();
            work();
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    times.map(|times| median(times[1..].to_vec()))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A run that fails has measured nothing.
pub fn succeed(command: &mut Command) {
    let status = command.stdout(Stdio::null()).status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?}: {status:?}");
}

/// Builds a C source statically, outside juiz.
pub fn compile(source: &Path) -> PathBuf {
    let program = source.with_extension("");
    succeed(Command::new("gcc").args(["-O2", "-static", "-w", "-o"]).arg(&program).arg(source));
    program
}

/// The most memory that a command's own process held, in MiB.
pub fn peak_mib(command: &mut Command) -> f64 {
    peak_mib_ending_with(0, command)
}

pub fn peak_mib_ending_with(status: i32, command: &mut Command) -> f64 {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok()
        });
        peak = kib.map_or(peak, |kib| kib / 1024.0);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert_eq!(child.wait().unwrap().code(), Some(status), "{command:?}");
    peak
}

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

pub fn row(work: &str, measured: &str, result: f64, unit: &str, target: Target) {
    let (is_met, target) = match target {
        Target::AtMost(most) => (result <= most, format!("at most {most}{unit}")),
        Target::AtLeast(least) => (result >= least, format!("at least {least}{unit}")),
    };
    println!(
        "| {work} | {measured} | {result:.2}{unit} | {target} | {} |",
        if is_met { "met" } else { "**missed**" }
    );
}

/// A row for the ratio of two times.
pub fn ratio(work: &str, first: f64, second: f64, target: Target) {
    let shown = |ms: f64| format!("{ms:.*} ms", if ms < 1.0 { 2 } else { usize::from(ms < 100.0) });
    row(work, &format!("{} / {}", shown(first), shown(second)), first / second, "×", target);
}

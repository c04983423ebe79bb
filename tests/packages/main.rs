//! Loading packages and submissions, `verify`, and what the terminal shows.

#[path = "../common/mod.rs"]
mod common;
mod own_programs;

mod caps;
mod faults;
mod layout;
mod saved_files;
mod terminal;
mod verify;

use common::{A_PLUS_B_IN_C as SUM, Bench, Finished};
use std::fs::File;
use std::io::Write;

/// Right only when the second number is 0.
const FIRST: &str =
    "#include <stdio.h>\nint main(void) { int a; scanf(\"%d\", &a); printf(\"%d\\n\", a); }";
const INLINE: &str = "[[test]]\nname = 't'\ninput = '1 2'\noutput = '3'\n";

fn sum_bench(toml: &str) -> Bench {
    Bench::with_test(toml, "1 2\n", "3\n")
}

/// Checks that the package is refused, and nothing judged.
#[track_caller]
fn refused(bench: &Bench, package: &str) -> Finished {
    bench.write("sum.c", SUM);
    let finished = bench.run("run", &["--json", package, "sum.c"]);
    assert_eq!(finished.has_status(2).stdout, "");
    finished
}

/// No entry has run bits. Contents that start with `-> ` make a link.
fn write_zip(bench: &Bench, name: &str, entries: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(File::create(bench.path(name)).unwrap());
    let options = zip::write::SimpleFileOptions::default().unix_permissions(0o400);
    for (name, contents) in entries {
        if let Some(target) = contents.strip_prefix("-> ") {
            zip.add_symlink(*name, target, options).unwrap();
        } else {
            zip.start_file(*name, options).unwrap();
            zip.write_all(contents.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
}

/// One field of each test or group.
fn column(finished: &Finished, list: &str, field: &str) -> serde_json::Value {
    finished.report()[list].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

//! The files that a test gives a program, and those that the program must write.

use super::Trial;
use super::compare::{Mismatch, compare};
use crate::build::Allowance;
use crate::build::Program;
use crate::files::Content;
use crate::problem::Test;
use crate::sandbox::{Folder, Sandbox};
use crate::text::one_line;
use std::io::{self, Read};

/// A work folder with the test's files in it. Nothing if the test has no use for one.
pub fn lay_out(
    test: &Test,
    raw: bool,
    program: &Program,
    allowance: Allowance,
    sandbox: &mut Sandbox,
) -> io::Result<Option<Folder>> {
    if test.input_files.is_empty() && test.output_files.is_empty() {
        return Ok(None);
    }
    let size = test
        .input_files
        .iter()
        .map(|(_, content)| Ok(content.size()? + 4096))
        .sum::<io::Result<u64>>()?;
    let folder = sandbox.open_folder(program.view(allowance), size)?;
    for (name, content) in &test.input_files {
        content.copy_to(&mut folder.create(name)?, raw || is_binary(content)?)?;
    }
    for (parent, _) in test.output_files.iter().filter_map(|(name, _)| name.rsplit_once('/')) {
        folder.make_dir(parent)?;
    }
    Ok(Some(folder))
}

/// The first file that is not as the test wants it. To be called once the run is over.
pub fn inspect(trial: &Trial, folder: &Folder) -> io::Result<Option<Mismatch>> {
    for (name, expected) in &trial.test.output_files {
        let mismatch = match folder.open(name) {
            None => Some(Mismatch {
                message: "the program did not write this file".into(),
                difference: None,
            }),
            Some(file) if is_binary(expected)? => compare_bytes(expected.open()?, file)?,
            Some(mut file) => compare(trial.test.comparison, &mut expected.open()?, &mut file)?,
        };
        if let Some(mismatch) = mismatch {
            return Ok(Some(Mismatch {
                message: format!("{}: {}", one_line(name), mismatch.message),
                ..mismatch
            }));
        }
    }
    Ok(None)
}

/// In an image, say, white space and line ends are data like any other byte.
fn is_binary(content: &Content) -> io::Result<bool> {
    let mut start = Vec::new();
    content.open()?.take(8 << 10).read_to_end(&mut start)?;
    Ok(start.contains(&0) || str::from_utf8(&start).is_err_and(|error| error.error_len().is_some()))
}

fn compare_bytes(expected: impl Read, found: impl Read) -> io::Result<Option<Mismatch>> {
    let (mut expected, mut found) =
        (io::BufReader::new(expected).bytes(), io::BufReader::new(found).bytes());
    let describe = |byte: Option<u8>| {
        byte.map_or("the end of the file".into(), |byte| format!("0x{byte:02x}"))
    };
    for offset in 0u64.. {
        match (expected.next().transpose()?, found.next().transpose()?) {
            (None, None) => break,
            (a, b) if a == b => {}
            (a, b) => {
                let message =
                    format!("at offset {offset}: expected {}, found {}", describe(a), describe(b));
                return Ok(Some(Mismatch { message, difference: None }));
            }
        }
    }
    Ok(None)
}

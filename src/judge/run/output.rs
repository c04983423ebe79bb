//! Reads a running program's standard output as it comes, up to a limit.

use crate::build::{Program, RunLimits};
use crate::sandbox::streams::{self, Watch};
use crate::sandbox::{Exit, Folder, Run, Sandbox, Stdio};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::time::Duration;

/// After this many reads, an output counts as long.
const LONG_AFTER_READS: u32 = 16;
const SMALL_READ_BYTES: usize = 2048;
const GATHERING_TIME: Duration = Duration::from_micros(500);

/// A run's standard input, and its work folder if that is not to be empty.
type Inputs<'a> = (Option<&'a File>, Option<&'a Folder>);

/// Runs a program and saves what it prints. The flag is true if the limit cut that off.
pub fn capture(
    sandbox: &mut Sandbox,
    program: &Program,
    args: &[String],
    run_limits: RunLimits,
    input: Inputs,
    (target, max_bytes): (&mut dyn Write, u64),
) -> io::Result<(Exit, bool)> {
    let mut output = Output::start(sandbox, program, args, run_limits, input, max_bytes)?;
    output.copy_to(target)?;
    output.finish()
}

/// A running program's stdout, which ends early if it passes the limit.
pub struct Output<'a> {
    run: Run<'a>,
    pipe: File,
    bytes_left: u64,
    is_too_long: bool,
    reads: u32,
    last_was_small: bool,
}

impl<'a> Output<'a> {
    pub fn start(
        sandbox: &'a mut Sandbox,
        program: &Program,
        args: &[String],
        run_limits: RunLimits,
        (input, folder): Inputs,
        bytes_left: u64,
    ) -> io::Result<Self> {
        let (pipe, writer) = streams::pipe()?;
        let command = program.command(sandbox, args, run_limits);
        let stdio =
            Stdio { input: input.map(AsFd::as_fd), output: Some(writer.as_fd()), error: None };
        let run = sandbox.spawn_at(program.mounts(run_limits), folder, command, stdio)?;
        Ok(Self { run, pipe, bytes_left, is_too_long: false, reads: 0, last_was_small: false })
    }

    fn copy_to(&mut self, target: &mut dyn Write) -> io::Result<()> {
        io::copy(&mut io::BufReader::with_capacity(64 << 10, self), target).map(drop)
    }

    /// Reads the rest and waits. After a wrong output, a crash or a limit is still the better verdict.
    pub fn finish(mut self) -> io::Result<(Exit, bool)> {
        if self.read(&mut [0])? > 0 {
            self.copy_to(&mut io::sink())?;
        }
        let exit = if self.is_too_long { self.run.stop()? } else { self.run.wait()? };
        Ok((exit, self.is_too_long))
    }
}

impl Read for Output<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_too_long {
            return Ok(0);
        }
        self.reads = self.reads.saturating_add(1);
        if self.reads == LONG_AFTER_READS {
            streams::enlarge(&self.pipe);
        }
        if self.reads > LONG_AFTER_READS && self.last_was_small {
            // Waking a reader costs the writer CPU time. A program that flushes every line would
            // pay that for each, so its output is left to gather, unless it ends meanwhile.
            streams::ready(&[Some(Watch::readable(&self.run))], GATHERING_TIME)?;
        }
        let length = self.pipe.read(buffer)?;
        self.last_was_small = length < buffer.len().min(SMALL_READ_BYTES);
        self.is_too_long = length as u64 > self.bytes_left;
        self.bytes_left = self.bytes_left.saturating_sub(length as u64);
        Ok(length)
    }
}

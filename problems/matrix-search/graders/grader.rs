//! Forwards each call to the interactor.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

mod submission;

/// The number at row `y`, column `x`. Both count from 0 at the top left.
pub fn pergunta(y: usize, x: usize) -> i32 {
    let [number] = Channel::get().ask(&format!("? {y} {x}\n"));
    number
}

/// Says where N is. Call it exactly once a game, and make no call after it.
pub fn resposta(y: usize, x: usize) {
    Channel::get().send(&format!("! {y} {x}\n"));
}

fn main() {
    loop {
        let [rows, columns, target] = Channel::get().ask("next\n");
        if rows == 0 {
            return;
        }
        submission::resolver(rows as usize, columns as usize, target);
    }
}

struct Channel {
    calls: File,
    replies: BufReader<File>,
}

impl Channel {
    fn get() -> MutexGuard<'static, Channel> {
        static CHANNEL: OnceLock<Mutex<Channel>> = OnceLock::new();
        let open = || Mutex::new(Channel::open().expect("the grader cannot move its pipes"));
        let lock = CHANNEL.get_or_init(open).lock();
        lock.unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves the pipes to private descriptors. What the submission prints goes to standard error,
    /// and its standard input is empty.
    fn open() -> io::Result<Channel> {
        let replies = BufReader::new(io::stdin().as_fd().try_clone_to_owned()?.into());
        let calls = io::stdout().as_fd().try_clone_to_owned()?.into();
        redirect(io::stdout().as_raw_fd(), &io::stderr())?;
        redirect(io::stdin().as_raw_fd(), &File::open("/dev/null")?)?;
        Ok(Channel { calls, replies })
    }

    fn send(&mut self, line: &str) {
        if self.calls.write_all(line.as_bytes()).is_err() {
            stop();
        }
    }

    fn ask<const COUNT: usize>(&mut self, line: &str) -> [i32; COUNT] {
        self.send(line);
        let mut reply = String::new();
        if self.replies.read_line(&mut reply).is_err() {
            stop();
        }
        let mut numbers = reply.split_ascii_whitespace().flat_map(str::parse);
        std::array::from_fn(|_| numbers.next().unwrap_or_else(|| stop()))
    }
}

fn redirect(stream: RawFd, to: &impl AsRawFd) -> io::Result<()> {
    extern "C" {
        fn dup2(old: RawFd, new: RawFd) -> RawFd;
    }
    // SAFETY: dup2 touches no memory, and the standard stream that it replaces stays open.
    if unsafe { dup2(to.as_raw_fd(), stream) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// The interactor has given its verdict and gone.
fn stop() -> ! {
    std::process::exit(0)
}

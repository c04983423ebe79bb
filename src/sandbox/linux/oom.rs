//! Has the kernel kill a command, and not its supervisor, when memory runs out. This is only a
//! preference, so nothing here fails.
//!
//! A command inherits the highest score. Opening its own entry in `/proc` would cost far more.

use std::fs::File;
use std::io::Read;

pub struct OomScore {
    file: File,
    own: Vec<u8>,
}

impl OomScore {
    pub fn of_this_process() -> Option<Self> {
        let mut file =
            File::options().read(true).write(true).open("/proc/self/oom_score_adj").ok()?;
        let mut own = Vec::new();
        file.read_to_end(&mut own).ok()?;
        Some(Self { file, own })
    }

    pub fn raise(&self) {
        let _ = rustix::io::pwrite(&self.file, b"1000", 0);
    }

    /// Acts on the process that opened it, even when a child calls it.
    pub fn restore(&self) {
        let _ = rustix::io::pwrite(&self.file, &self.own, 0);
    }
}

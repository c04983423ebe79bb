//! One worker's sandboxes. Each program has its own, since a sandbox's root is made for a program.

use crate::sandbox::{Pool, Station};
use std::collections::BTreeMap;
use std::io;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seat {
    Generator,
    Validator(usize),
    Reference,
    Submission,
}

pub struct Rig<'a> {
    pool: &'a Pool,
    stations: BTreeMap<Seat, Station>,
}

impl<'a> Rig<'a> {
    pub fn new(pool: &'a Pool) -> Self {
        Self { pool, stations: BTreeMap::new() }
    }

    pub fn station(&mut self, seat: Seat) -> io::Result<&mut Station> {
        let kept = self.stations.remove(&seat).filter(Station::is_sound);
        let station = kept.map_or_else(|| self.pool.lend(), Ok)?;
        Ok(self.stations.entry(seat).or_insert(station))
    }
}

impl Drop for Rig<'_> {
    /// The pool lends the last first, so the next rig gets each back in the seat that it had.
    fn drop(&mut self) {
        let stations = std::mem::take(&mut self.stations);
        stations.into_values().rev().for_each(|station| self.pool.take_back(station));
    }
}

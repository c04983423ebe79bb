//! `juiz serve`, `worker` and `submit`, driven over loopback.
#![cfg(feature = "server")]

#[path = "../common/mod.rs"]
mod common;
mod site;

mod starting;

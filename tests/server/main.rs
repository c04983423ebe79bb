//! `juiz serve`, `worker` and `submit`, driven over loopback.
#![cfg(feature = "server")]

#[path = "../common/mod.rs"]
mod common;
mod site;

mod starting;

mod api;
mod api_leaks;
mod api_rankings;
mod clients;
mod contest;
mod feed;
mod limits;
mod submit;

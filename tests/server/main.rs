//! `juiz serve`, `worker` and `submit`, driven over loopback.
#![cfg(feature = "server")]

#[path = "../common/mod.rs"]
mod common;
mod site;

mod browser;
mod browser_driver;
mod pages;
mod pages_crawl;
mod pages_guards;
mod pages_user;
mod starting;

mod api;
mod api_leaks;
mod api_rankings;
mod clients;
mod contest;
mod feed;
mod limits;
mod submit;

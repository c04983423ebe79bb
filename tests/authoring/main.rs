//! What setters do: start a package, render its statement, and prove it sound.

#[path = "../common/mod.rs"]
mod common;

mod generate;
mod lists;
mod mutate;
mod new;
mod practice;
mod reference;
mod schema;
mod series;
mod statement;
mod statement_formats;
mod statement_latex;
mod stress;
mod tutorial;

//! juiz, a competitive-programming judge. The product is the command line and its formats: the
//! library exports only the program's entry point. `docs/architecture.md` describes the modules.

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!(
    "juiz runs on Linux, on x86-64 or AArch64. On Windows use WSL2; on macOS, a Linux container."
);

mod author;
mod build;
mod cache;
mod check50;
mod class;
mod cli;
mod diagnostic;
mod engine;
mod files;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod gate;
mod judge;
mod language;
mod package;
mod problem;
#[cfg(test)]
mod property;
mod referee;
mod render;
mod report;
mod sandbox;
mod score;
#[cfg(feature = "server")]
mod server;
mod statement;
mod style;
mod text;
mod toml_file;
mod yaml_file;

pub use cli::main;

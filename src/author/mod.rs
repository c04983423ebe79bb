//! What setters do with a package.

mod expectation;
pub mod export;
pub mod generate;
mod inputs;
pub mod scaffold;
pub mod stress;
pub mod verification;

pub use expectation::{Standing, standing};
pub use inputs::invalid_inputs;

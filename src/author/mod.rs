//! What setters do with a package.

mod expectation;
mod inputs;
pub mod export;
pub mod scaffold;

pub use expectation::{Standing, standing};
pub use inputs::invalid_inputs;

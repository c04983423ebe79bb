//! What setters do with a package.

mod expectation;
pub mod scaffold;
mod validation;

pub use expectation::{Standing, standing};
pub use validation::invalid_inputs;

//! What setters do with a package.

mod expectation;
mod validation;

pub use expectation::{Standing, standing};
pub use validation::invalid_inputs;

//! The bundled problem `matrix-search`: its reference, its interactor, its graders and its scores.

#[path = "../common/mod.rs"]
mod common;

mod adversary;
mod attachments;
mod bounds;
mod graders;
mod judge;
mod minimax;
mod validation;
mod verdicts;

#[allow(dead_code)]
#[path = "../../problems/matrix-search/interactor.rs"]
mod interactor;
#[path = "../../submissions/matrix-search/accepted/reference.rs"]
mod reference;
#[allow(dead_code)]
#[path = "../../problems/matrix-search/validator.rs"]
mod validator;

// The reference finds these at the crate's root, where its grader defines them.
use bounds::{pergunta, resposta};

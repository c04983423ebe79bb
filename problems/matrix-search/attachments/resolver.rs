#![allow(unused)]

use crate::{pergunta, resposta};

pub fn resolver(l: usize, c: usize, n: i32) {
    // Ask with pergunta(y, x), then call resposta(y, x) once.
}

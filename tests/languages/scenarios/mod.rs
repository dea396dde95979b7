//! Scenarios: one suite, and each language's dialect of it.

#[macro_use]
mod suite;

mod c;
mod cpp;
mod java;
mod judging;
mod python;
mod racket;
mod rust;

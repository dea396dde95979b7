//! Scenarios. `suite` is what every language passes, and each has a file for the rest.

mod c;
mod cpp;
mod java;
mod python;
mod racket;
mod rust;
mod suite;

//! Observations and expectations in, verdicts out.

mod arithmetic;
mod call;
pub mod case;
mod checker;
mod diff;
pub mod forbid;
pub mod group;
pub mod manual;
pub mod mishap;
pub mod numbers;
pub mod output;
mod program;
pub mod recursion;
mod transcript;
pub mod values;

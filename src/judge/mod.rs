//! Observations and expectations in, verdicts out.

pub mod forbid;
pub mod manual;

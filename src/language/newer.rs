//! What code may use that an older compiler or interpreter lacks.

use regex::Regex;

pub struct NewerFeature {
    /// Reads on from "The code uses".
    pub name: &'static str,
    /// The first version of the toolchain that has it.
    pub since: &'static [u32],
    pub sign: FeatureSign,
}

impl NewerFeature {
    pub fn in_code(name: &'static str, since: &'static [u32], sign: &'static Regex) -> Self {
        Self { name, since, sign: FeatureSign::InCode(sign) }
    }

    pub fn in_failure(name: &'static str, since: &'static [u32], sign: &'static Regex) -> Self {
        Self { name, since, sign: FeatureSign::InFailure(sign) }
    }
}

pub enum FeatureSign {
    /// In code that cannot be run, outside its comments.
    InCode(&'static Regex),
    /// In the message of any failure.
    InFailure(&'static Regex),
}

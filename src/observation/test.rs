//! What a framework says of one of its tests.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestHeading {
    /// The same for every submission, such as `test_bank.py::Deposits::test_twice[5]`.
    pub key: String,
    /// As the framework displays it.
    pub name: String,
    /// From an annotation, such as Gradescope's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// An annotation says that students are not to see how it went.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Where it is written, in its own file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

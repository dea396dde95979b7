//! One submission as JSON: an element of `results.json`, with the format's version.

use super::view::ResultView;
use crate::error::{Context, Result};
use crate::results::{FORMAT, SubmissionResult};
use serde::Serialize;

#[derive(Serialize)]
struct VersionedResult<'a> {
    format: u32,
    #[serde(flatten)]
    result: &'a SubmissionResult,
}

pub fn render(result: &dyn ResultView) -> Result<String> {
    let json = serde_json::to_string_pretty(&VersionedResult { format: FORMAT, result });
    Ok(json.or_fault("cannot write JSON")? + "\n")
}

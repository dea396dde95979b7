//! Who a result is being shown to.
//!
//! No writer of a submission's report takes a bare result. Its caller must choose between
//! `student::view` and [`StaffView`], so hidden cases cannot reach a student by an oversight.

use crate::results::SubmissionResult;
use std::ops::Deref;

/// A result that has been made ready for one kind of reader.
pub trait ResultView: Deref<Target = SubmissionResult> {}

/// The whole result, with hidden cases, marking guides and names.
pub struct StaffView<'a>(pub &'a SubmissionResult);

impl Deref for StaffView<'_> {
    type Target = SubmissionResult;

    fn deref(&self) -> &SubmissionResult {
        self.0
    }
}

impl ResultView for StaffView<'_> {}

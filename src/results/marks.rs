//! What people gave and wrote, as it bears on today's result.

use super::location::Location;
use super::stored::is_default;
use crate::points::{PointChange, Points};
use crate::text::SafeText;
use serde::{Deserialize, Serialize};

/// People's marks on one problem, taken together. While it stands, it settles the flags beside it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// With the items added. `None` keeps the automatic score.
    pub points: Option<Points>,
    /// Empty where there are only items.
    pub reason: SafeText,
    /// Of the score and its reason, or else of the latest item.
    pub author: SafeText,
    pub date: String,
    /// The submission, its flags or the maximum have changed since, so a person must look again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stale: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub items: Vec<AppliedItem>,
    /// Present when items went into `points`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<ItemStart>,
    /// Other people's scores that this one replaced, the oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier: Vec<EarlierScore>,
}

impl Ruling {
    /// The score that a person put in place of the automatic one, as they typed it.
    pub fn given_score(&self) -> Option<Points> {
        self.start.map_or(self.points, |start| start.given.then_some(start.points))
    }

    /// Nobody gave or accepted a score.
    pub fn has_only_items(&self) -> bool {
        !self.items.is_empty() && self.reason.is_empty() && self.given_score().is_none()
    }
}

/// The score that items are added to. A ruling's points are `points - includes + its items`,
/// within 0 and the maximum.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ItemStart {
    pub points: Points,
    /// A person gave it, in place of the automatic score or a manual problem's start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub given: bool,
    /// What the items came to when it was typed, so that they do not count twice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub includes: PointChange,
}

/// A reusable deduction or award.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MarkingItem {
    pub problem: String,
    pub id: String,
    pub points: PointChange,
    pub text: SafeText,
}

impl MarkingItem {
    /// More than the problem is worth is a slip, such as -15 for -1.5.
    pub fn check_points(&self, worth: Points) -> Result<(), String> {
        if self.points.0.hundredths().abs() <= worth.hundredths() {
            return Ok(());
        }
        Err(format!("{} is more than the {worth} that `{}` is worth", self.points, self.problem))
    }
}

/// An item on one student's work. It counts once, however many people or lines it has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppliedItem {
    pub id: String,
    pub points: PointChange,
    pub text: SafeText,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec<Location>,
    /// The earliest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub authors: Vec<SafeText>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EarlierScore {
    pub points: Option<Points>,
    pub reason: SafeText,
    pub author: SafeText,
    pub date: jiff::Timestamp,
}

/// A marker's words to the student. It costs nothing and settles nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MarkerComment {
    /// Names it to `mark --remove-comment`.
    pub id: String,
    pub text: SafeText,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Location>,
    pub author: SafeText,
    pub date: String,
}

/// Points added to the whole submission or taken from it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub points: PointChange,
    pub reason: SafeText,
    pub author: SafeText,
    pub date: String,
    /// The submission has changed since. It still counts, and a person must look again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stale: bool,
}

/// What a mend changed in one file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileDiff {
    pub path: SafeText,
    /// Each opens with `- ` (as handed in), `+ ` (as mended), two spaces, or `@ ` and a place.
    pub lines: Vec<SafeText>,
}

impl FileDiff {
    /// Whether a line that it leaves alone has another number after it.
    pub fn moves_lines(&self) -> bool {
        let is_edit = |line: &SafeText| line.starts_with(['-', '+']);
        self.lines
            .split(|line| !is_edit(line))
            .any(|edit| edit.iter().filter(|line| line.starts_with('+')).count() * 2 != edit.len())
    }
}

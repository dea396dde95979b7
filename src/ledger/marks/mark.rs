//! One thing that one person did to one student's work.

use crate::files;
use crate::points::{PointChange, Points};
use crate::report::marks::MarkName;
use crate::results::{EarlierScore, FlagKind, Location, SubmissionResult};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub student: String,
    /// `None` is the submission as a whole.
    pub problem: Option<String>,
    pub content: MarkContent,
    /// What the problem was worth, where points were given.
    pub max: Option<Points>,
    pub author: String,
    pub date: jiff::Timestamp,
    /// The kinds of the flags that the author saw.
    pub flags: Vec<FlagKind>,
    /// The files that the author saw.
    pub submission_sha256: String,
    /// The mended copy that they saw in place of those, where the mark has points or a line.
    pub mended_sha256: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum MarkContent {
    Score(ScoreMark),
    Item(ItemMark),
    Comment(CommentMark),
    Adjustment(AdjustmentMark),
    Mend(MendMark),
}

/// A problem's score, or the answer to the flags on a whole submission.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoreMark {
    /// `None` accepts the automatic score.
    pub points: Option<Points>,
    pub reason: String,
    /// What the problem's items came to when `points` were typed.
    pub includes: PointChange,
    pub earlier: Vec<EarlierScore>,
}

/// It holds no points, so that a change to the item moves everyone who has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemMark {
    pub id: String,
    pub at: Option<Location>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommentMark {
    pub text: String,
    pub at: Option<Location>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdjustmentMark {
    pub points: PointChange,
    pub reason: String,
}

/// A copy of the submission with some files edited, which is graded in its place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MendMark {
    pub deduction: Points,
    pub reason: String,
    pub files: Vec<EditedFile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditedFile {
    pub path: String,
    /// All of its new text. A notebook's is that of its cells.
    pub text: String,
}

impl Mark {
    /// Whether it was given on the work that `result` is of.
    pub fn is_on(&self, result: &SubmissionResult) -> bool {
        match &result.refused {
            // Refused work has not always had a hash.
            Some(refused) if self.submission_sha256.is_empty() => !refused.follows_marks,
            _ => self.submission_sha256 == result.work_sha256(),
        }
    }

    /// Whether the mend that counts now, or the lack of one, is what its author saw.
    pub fn saw_same_mend(&self, result: &SubmissionResult) -> bool {
        self.mended_sha256.as_ref() == result.mend.as_ref().map(|mend| &mend.sha256)
    }

    pub fn place(&self) -> Option<&Location> {
        match &self.content {
            MarkContent::Item(ItemMark { at, .. })
            | MarkContent::Comment(CommentMark { at, .. }) => at.as_ref(),
            _ => None,
        }
    }

    /// `None` too where a mend may have moved the line.
    pub fn place_in(&self, result: &SubmissionResult) -> Option<Location> {
        let place = self.place()?;
        let mut diffs = result.mend.iter().flat_map(|mend| &mend.diffs);
        let has_moved = self.mended_sha256.is_some()
            || diffs.any(|it| it.path == place.file && it.moves_lines());
        (self.saw_same_mend(result) || !has_moved).then(|| place.clone())
    }

    pub fn score(&self) -> Option<&ScoreMark> {
        if let MarkContent::Score(score) = &self.content { Some(score) } else { None }
    }

    pub fn item(&self) -> Option<&ItemMark> {
        if let MarkContent::Item(item) = &self.content { Some(item) } else { None }
    }

    pub fn comment(&self) -> Option<&CommentMark> {
        if let MarkContent::Comment(comment) = &self.content { Some(comment) } else { None }
    }

    pub fn adjustment(&self) -> Option<&AdjustmentMark> {
        if let MarkContent::Adjustment(own) = &self.content { Some(own) } else { None }
    }

    pub fn mend(&self) -> Option<&MendMark> {
        if let MarkContent::Mend(mend) = &self.content { Some(mend) } else { None }
    }

    /// Whether it is part of a ruling, which gives a problem its score and settles flags.
    pub fn is_ruling(&self) -> bool {
        self.score().is_some() || self.item().is_some()
    }

    /// Tells one person's item or comment from another's, so that theirs never share a file.
    pub fn short_id(&self) -> String {
        let what = match &self.content {
            MarkContent::Item(item) => item.id.as_str(),
            MarkContent::Comment(comment) => comment.text.as_str(),
            _ => "",
        };
        let place = self.place().map(|at| format!("{}:{}", at.file, at.line)).unwrap_or_default();
        files::hash_parts([&self.author, what, &place])[..8].to_owned()
    }

    pub fn name(&self) -> MarkName {
        MarkName {
            author: self.author.clone(),
            student: self.student.clone(),
            problem: self.problem.clone(),
        }
    }
}

//! What grading found, as `results.json` stores it. Every report is drawn from these types.
//!
//! A field that can hold a student's words is a [`SafeText`]. A new field reaches no student until
//! `report::student` lists it.

mod group;
mod kinds;
mod location;
mod marks;
mod stored;

pub use group::{Cause, Failure, GroupResult};
pub use kinds::{FlagKind, RuleKind};
pub use location::{CellLine, Location};
pub use marks::{
    Adjustment, AppliedItem, EarlierScore, FileDiff, ItemStart, MarkerComment, MarkingItem, Ruling,
};

use crate::points::{PointChange, Points};
use crate::text::SafeText;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use stored::is_default;

/// The version of `results.json`.
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub title: String,
    pub rubric_sha256: String,
    /// Such as `2/8`, when these are the results of only that part of a class.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shard: Option<String>,
    /// Files of the class that belong to no submission.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unassigned: Vec<String>,
    /// Those that the rubric lists. Markers' own, and their changes to these, are in `marks/`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub items: Vec<MarkingItem>,
    /// In the order of their ids.
    pub submissions: Vec<SubmissionResult>,
}

impl Results {
    pub fn by_id(&self) -> BTreeMap<&str, &SubmissionResult> {
        self.submissions.iter().map(|result| (result.id.as_str(), result)).collect()
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.submissions.binary_search_by(|result| result.id.as_str().cmp(id)).ok()
    }

    pub fn find(&self, id: &str) -> Option<&SubmissionResult> {
        self.submissions.get(self.position(id)?)
    }

    /// The result to read the rubric's problems and total from, since a missing one lists none.
    pub fn fullest(&self) -> Option<&SubmissionResult> {
        self.submissions.iter().max_by_key(|result| result.problems.len())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Graded,
    Review,
    Missing,
    Error,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub id: String,
    pub status: Status,
    /// The scored problems, less any late penalty, and with any adjustment.
    pub score: Option<Points>,
    /// The points that no mark has been given for.
    pub pending: Points,
    pub max: Points,
    #[serde(default, skip_serializing_if = "is_default")]
    pub student: Student,
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: Option<Lateness>,
    /// The grader's own failure, with status `error`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<SafeText>,
    /// Doubts about the submission as a whole.
    pub flags: Vec<Flag>,
    /// Those that the rubric accepts, so that nobody is asked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settled: Vec<SettledFlag>,
    /// A person's answer to `flags`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ruling: Option<Ruling>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub adjustment: Option<Adjustment>,
    /// While there is one, `problems` are those of the mended copy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mend: Option<AdoptedMend>,
    /// On the submission as a whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub comments: Vec<MarkerComment>,
    pub repairs: Vec<SafeText>,
    /// One hash for all that was handed in; empty when nothing could be read.
    pub sha256: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub refused: Option<RefusedWork>,
    /// The source files.
    pub files: Vec<FileRecord>,
    pub problems: Vec<ProblemResult>,
}

impl SubmissionResult {
    /// What a mark on this work records. Empty when nothing was handed in.
    pub fn work_sha256(&self) -> &str {
        self.refused.as_ref().map_or(&self.sha256, |refused| &refused.sha256)
    }

    /// What people added to the total or took from it: an adjustment, less a mend's deduction.
    pub fn adjusted_by(&self) -> Option<PointChange> {
        let mended = self.mend.as_ref().map(|mend| PointChange(Points::ZERO - mend.deduction));
        let mut changes = self.adjustment.iter().map(|own| own.points).chain(mended).peekable();
        changes.peek().is_some().then(|| changes.sum())
    }

    /// What lateness and a mend take off the problems' sum, each that there is.
    pub fn penalties(&self) -> impl Iterator<Item = Points> {
        let late = self.late.iter().map(|late| late.penalty);
        late.chain(self.mend.iter().map(|mend| mend.deduction))
    }

    /// Names the source that this result's lines count in.
    pub fn graded_sha256(&self) -> &str {
        self.mend.as_ref().map_or(&self.sha256, |mend| &mend.sha256)
    }

    /// Why the work could not be read, if it could not.
    pub fn refusal(&self) -> Option<&SafeText> {
        self.flags.iter().find(|flag| flag.kind == FlagKind::Refused).map(|flag| &flag.reason)
    }

    /// Whether anything was handed in under this id, and not by a partner.
    pub fn has_own_work(&self) -> bool {
        let has_work = !self.sha256.is_empty() || self.refusal().is_some() || self.error.is_some();
        has_work && self.student.submitted_by.is_none()
    }

    /// Of refused work that was stored with no hash, only the reason can be compared.
    pub fn has_same_work(&self, other: &Self) -> bool {
        if self.refused.is_some() && other.refused.is_some() {
            return self.work_sha256() == other.work_sha256();
        }
        self.sha256 == other.sha256 && self.refusal() == other.refusal()
    }
}

/// A marker's edit of a copy, which was graded in place of what was handed in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AdoptedMend {
    /// It comes off the total.
    pub deduction: Points,
    pub reason: SafeText,
    pub author: SafeText,
    pub date: String,
    /// Of the mended copy.
    pub sha256: String,
    pub diffs: Vec<FileDiff>,
    /// The problems as they were handed in, which count again if the mend is removed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unmended: Vec<ProblemResult>,
}

/// What ties a mark to work that could not be read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RefusedWork {
    /// Of the files as they were handed in.
    pub sha256: String,
    /// The student has marks that record no hash, and they were given before these files came.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows_marks: bool,
}

/// What a download or a roster says about who handed the work in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub email: Option<String>,
    /// The roster's, by which markers can share out a class.
    #[serde(skip_serializing_if = "is_default")]
    pub section: Option<String>,
    /// Other keys that a gradebook may know this student by.
    #[serde(skip_serializing_if = "is_default")]
    pub other_ids: Vec<String>,
    /// Ids of those who share this submission and its mark.
    #[serde(skip_serializing_if = "is_default")]
    pub partners: Vec<String>,
    /// The partner whose work and mark this entry repeats.
    #[serde(skip_serializing_if = "is_default")]
    pub submitted_by: Option<String>,
    /// Which attempt was taken, in words.
    #[serde(skip_serializing_if = "is_default")]
    pub attempt: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub submitted_at: Option<jiff::Timestamp>,
}

impl Student {
    /// What they go by, besides their id: other ids, an address and a name.
    pub(crate) fn known_as(&self) -> impl Iterator<Item = &String> {
        self.other_ids.iter().chain(&self.email).chain(&self.name)
    }

    /// The id of whoever handed in this student's work.
    pub fn submitter<'a>(&'a self, own_id: &'a str) -> &'a str {
        self.submitted_by.as_deref().unwrap_or(own_id)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lateness {
    pub penalty: Points,
    pub reason: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FileRecord {
    pub path: SafeText,
    pub sha256: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemResult {
    pub id: String,
    pub title: String,
    /// The final mark: the ruling's where one stands, else `automatic`.
    pub score: Option<Points>,
    pub max: Points,
    /// Extra credit: it adds to the submission's score, and not to its `max` or `pending`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: bool,
    /// What the cases, the rules and the rubric's `settle` gave.
    pub automatic: Option<Points>,
    /// The score if every flag that suggests one were forgiven.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suggested: Option<Points>,
    /// The points of groups that a student's pack withholds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub untested: Points,
    pub deductions: Vec<Deduction>,
    pub flags: Vec<Flag>,
    /// Flags that the rubric answers, so that nobody is asked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settled: Vec<SettledFlag>,
    /// Rules that were met, and how.
    #[serde(default, skip_serializing_if = "is_default")]
    pub evidence: Vec<Evidence>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hints: Vec<SafeText>,
    /// Likely bugs, from the compiler and from visible cases alone. They cost nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<CodeNote>,
    /// A smaller failing input than any case, found against the reference. It costs nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub minimal_failure: Option<Failure>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub manual: Option<ManualItem>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ruling: Option<Ruling>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comments: Vec<MarkerComment>,
    pub groups: Vec<GroupResult>,
    /// For a problem with a hidden group, whose findings above may tell of its cases.
    #[serde(default, skip_serializing_if = "is_default")]
    pub visible: Option<Findings>,
}

/// What some of a problem's cases show by themselves, beside their own failures. It words a
/// student's report, and never decides a mark.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    #[serde(skip_serializing_if = "is_default")]
    pub deductions: Vec<Deduction>,
    #[serde(skip_serializing_if = "is_default")]
    pub flags: Vec<Flag>,
    #[serde(skip_serializing_if = "is_default")]
    pub evidence: Vec<Evidence>,
    #[serde(skip_serializing_if = "is_default")]
    pub hints: Vec<SafeText>,
}

impl ProblemResult {
    pub fn has_hidden_group(&self) -> bool {
        self.groups.iter().any(|group| group.hidden)
    }

    pub fn heading(&self) -> String {
        format!("{}{}", self.title, if self.extra { " (extra credit)" } else { "" })
    }

    /// What items are added to when nobody has given a score.
    pub fn starting_score(&self) -> Option<Points> {
        self.automatic.or(self.manual.as_ref().map(|manual| manual.start.unwrap_or(self.max)))
    }

    /// The most that this run could give.
    pub fn tested_points(&self) -> Points {
        self.max - self.untested
    }
}

/// What a marker would write beside a line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeNote {
    /// It opens with the place.
    pub message: SafeText,
    pub at: Location,
}

/// Points lost for breaking a rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Deduction {
    pub rule: RuleKind,
    pub points: Points,
    pub reason: SafeText,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec<Location>,
}

/// A doubt for a person to settle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    #[serde(rename = "rule")]
    pub kind: FlagKind,
    pub reason: SafeText,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec<Location>,
    /// The problem's score if flags of this kind were forgiven.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suggested: Option<Points>,
}

impl Flag {
    pub fn new(kind: FlagKind, reason: impl Into<SafeText>) -> Self {
        Self { kind, reason: reason.into(), at: Vec::new(), suggested: None }
    }

    pub fn with_places(self, at: Vec<Location>) -> Self {
        Self { at, ..self }
    }
}

/// A flag, and the answer that the rubric gives to its kind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SettledFlag {
    #[serde(flatten)]
    pub flag: Flag,
    /// What was taken off the suggested score. `None` where the automatic one stood.
    pub cost: Option<Points>,
}

/// How a rule was met.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub rule: RuleKind,
    pub reason: SafeText,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec<Location>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ManualItem {
    pub guide: String,
    /// What items are added to, where that is not the problem's full points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<Points>,
    pub excerpts: Vec<Excerpt>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub at: Location,
    pub text: SafeText,
    /// What running it gave, for one of the student's own tests.
    #[serde(default, skip_serializing_if = "is_default")]
    pub result: Option<SafeText>,
}

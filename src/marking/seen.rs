//! What a marker had before them, so that a save over anything newer can be refused.

use super::subject::MarkSubject;
use crate::files;
use crate::ledger::{Mark, MarkRecord, MarkStore};
use crate::points::PointChange;
use crate::text::SafeText;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeSet;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// A hash of the files and what grading made of them.
    work: String,
    /// A hash of each mark that bears on the score.
    marks: Vec<String>,
    /// What each of its items was worth.
    worth: Vec<PointChange>,
}

impl Seen {
    pub fn of(subject: MarkSubject, store: &MarkStore) -> Self {
        let result = subject.result;
        let kinds: Vec<_> = subject.doubts().map(|flag| flag.kind).collect();
        let scores = subject.problem.map(|own| (own.automatic, own.suggested, own.max));
        let work = json!([result.work_sha256(), result.graded_sha256(), kinds, scores]);
        Self {
            work: files::hash(work.to_string()),
            marks: bearing_on(subject, store).into_iter().map(hash_of).collect(),
            worth: subject.items().iter().map(|item| item.points).collect(),
        }
    }

    /// Why an edit must not be saved, if it must not. One that only adds minds no other mark.
    pub fn clash(
        &self,
        subject: MarkSubject,
        store: &MarkStore,
        replaces: bool,
    ) -> Option<SafeText> {
        let now = Self::of(subject, store);
        if now.work != self.work {
            return Some(
                "This work was graded again or mended while you were looking at it.".into(),
            );
        }
        if !replaces || now == *self {
            return None;
        }
        let score = subject.score();
        let standing =
            score.map_or("has no score".to_owned(), |score| format!("stands at {score}"));
        let mut unseen = bearing_on(subject, store);
        unseen.retain(|mark| !self.marks.contains(&hash_of(mark)));
        let authors = BTreeSet::from_iter(unseen.iter().map(|mark| mark.author.as_str()));
        let by = match SafeText::line(&Vec::from_iter(authors).join(" and "), 200) {
            nobody if nobody.is_empty() => String::new(),
            names => format!(", after a change by {names}"),
        };
        Some(
            format!("Its mark changed while you were looking at it. It now {standing}{by}.").into(),
        )
    }
}

fn hash_of(mark: &Mark) -> String {
    MarkRecord::OnWork(mark.clone()).hash()
}

/// The adjustment and the mend can be changed from any problem.
fn bearing_on<'a>(subject: MarkSubject, store: &'a MarkStore) -> Vec<&'a Mark> {
    let mut marks = subject.marks(store);
    marks.retain(|mark| mark.is_ruling());
    let on_whole = subject.whole().marks(store).into_iter();
    marks.extend(on_whole.filter(|mark| mark.adjustment().is_some() || mark.mend().is_some()));
    marks
}

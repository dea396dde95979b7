//! What the page asks for, and what it gets back. Numbers come as they were typed.

use crate::error::{Error, Result};
use crate::ledger::LONGEST_AUTHOR;
use crate::marking::{Marker, QueueFilter, SaveOutcome, Seen};
use crate::results::MarkingItem;
use crate::text::SafeText;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::str::FromStr;

/// A page that is open says so far more often than this, even from a tab in the background.
const CLAIM_LASTS: SignedDuration = SignedDuration::from_mins(3);

#[derive(Deserialize)]
pub struct DeskRequest {
    pub marker: MarkerOptions,
    #[serde(default)]
    pub at: DeskPlace,
    /// As the view that the marker has gave it.
    pub seen: Option<Seen>,
    pub action: DeskAction,
}

#[derive(Deserialize)]
pub struct MarkerOptions {
    name: String,
    seat: String,
    #[serde(default)]
    section: String,
    #[serde(default)]
    share: String,
    #[serde(default)]
    pub hides_names: bool,
}

/// With no student it is the queue, which lists `problem`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DeskPlace {
    /// A handle, which tells nothing of who they are.
    pub student: Option<String>,
    pub problem: Option<String>,
    /// `None` is the file that has the evidence.
    pub file: Option<usize>,
    /// For a file that can be shown either as lines or as it is meant to look.
    pub as_lines: Option<bool>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum DeskAction {
    Show,
    Next,
    /// To the student before or after, marked or not.
    Step {
        back: bool,
    },
    /// The page is still open.
    Stay,
    Leave,
    Accept,
    Forgive,
    Score {
        points: String,
        reason: String,
    },
    Toggle {
        id: String,
        on: bool,
        line: Option<u32>,
    },
    Comment {
        text: String,
        line: Option<u32>,
    },
    RemoveComment {
        id: String,
    },
    Adjust {
        points: String,
        reason: String,
    },
    Clear,
    Undo,
    /// `was` is the item as the marker saw it. With none it is new, and goes on this work.
    SaveItem {
        was: Option<MarkingItem>,
        points: String,
        text: String,
        line: Option<u32>,
    },
    RemoveItem {
        was: MarkingItem,
    },
    ShowGroup,
    Spread {
        students: Vec<String>,
    },
    ShowMend,
    Rerun(MendForm),
    Adopt(MendForm),
    RemoveMend,
}

#[derive(Deserialize)]
pub struct MendForm {
    /// By the number of each file.
    pub texts: BTreeMap<String, String>,
    pub deduction: String,
    pub reason: String,
}

#[derive(Default, Serialize)]
pub struct DeskReply {
    /// Replaces the page's view.
    pub view: Option<String>,
    /// For a dialogue.
    pub part: Option<String>,
    pub message: String,
    /// Nothing was saved, and `message` says what the marker had not seen.
    pub clash: bool,
}

impl DeskReply {
    pub fn saying(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn refusing(unseen: &str) -> Self {
        Self { clash: true, ..Self::saying(format!("{unseen} Do it again if you still mean it.")) }
    }

    pub fn after(outcome: SaveOutcome, saved: impl FnOnce(usize) -> String) -> Self {
        match outcome {
            SaveOutcome::Saved(count) => Self::saying(saved(count)),
            SaveOutcome::Clash(why) => Self::refusing(&why),
        }
    }
}

impl MarkerOptions {
    pub fn marker(&self) -> Result<Marker> {
        let name = self.name.trim();
        if name.is_empty() || name.chars().count().max(self.seat.len()) > LONGEST_AUTHOR {
            return Err(Error::usage(format_args!(
                "give your name in the options, in at most {LONGEST_AUTHOR} characters"
            )));
        }
        Ok(Marker { name: name.to_owned(), seat: self.seat.clone(), claim_lasts: CLAIM_LASTS })
    }

    pub fn filter(&self) -> Result<QueueFilter> {
        let unless_blank = |text: &'_ str| Some(text.trim().to_owned()).filter(|it| !it.is_empty());
        let share = unless_blank(&self.share).map(|share| typed(&share)).transpose()?;
        Ok(QueueFilter { section: unless_blank(&self.section), share, ..QueueFilter::default() })
    }
}

pub fn typed<T: FromStr<Err = String>>(text: &str) -> Result<T> {
    // Cut short first, since the refusal quotes it.
    SafeText::line(text, 100).parse().map_err(Error::usage)
}

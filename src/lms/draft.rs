//! One student's entry in a class while it is being worked out. A service's reader starts it, and
//! the roster, the teams and the late policy each add to it.

use super::matching::KnownStudent;
use crate::intake::{FoundFiles, printable};
use crate::results::{Flag, Student};
use crate::text::SafeText;
use jiff::Timestamp;
use lazy_regex::regex;
use std::collections::{HashMap, HashSet};

/// What is known of lateness where there is no time to go by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Untimed {
    /// This kind of download has no times.
    #[default]
    Unknown,
    /// It should have had a time.
    Lost,
    SaidOnTime,
    SaidLate,
}

#[derive(Debug, Clone, Default)]
pub struct DraftEntry {
    pub id: String,
    pub student: Student,
    pub files: FoundFiles,
    pub flags: Vec<Flag>,
    pub untimed: Untimed,
    /// The start of the day, where only the date that the work came in is known.
    pub earliest: Option<Timestamp>,
    /// The student's own deadline.
    pub due: Option<Timestamp>,
    /// Those with a label in common share one submission.
    pub team_labels: Vec<String>,
}

/// Ids come to name files, so they hold no slash.
pub fn safe_id(id: &str) -> String {
    printable(id.trim()).replace(['/', '\\'], "_")
}

impl DraftEntry {
    pub fn new(id: &str) -> Self {
        Self { id: safe_id(id), ..Self::default() }
    }

    /// A name that is empty, or only the comma of "Last, First", changes nothing.
    pub fn set_name(&mut self, name: &str) {
        let name = name.trim_matches([' ', ',']);
        if !name.is_empty() {
            self.student.name = Some(printable(name));
        }
    }

    pub fn add_alias(&mut self, key: &str) {
        let key = printable(key.trim());
        if !key.is_empty() && key != self.id && !self.student.other_ids.contains(&key) {
            self.student.other_ids.push(key);
        }
    }

    /// Records what a student typed into the LMS's own text box, which is shown and never graded.
    pub fn note_typed_text(&mut self, html: &str) {
        let markup = regex!(r"(?is)<(?:head|style)\b.*?</(?:head|style)>|<[^>]*>|&nbsp;");
        // A link's address is often all that was handed in.
        let link = regex!(r#"(?is)<a\s[^>]*?href\s*=\s*["']?([^"'\s>]+)[^>]*>"#);
        let html = link.replace_all(html, " $1 ").replace("&amp;", "&");
        let plain = markup.replace_all(&html, " ");
        let plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");
        if plain.is_empty() {
            return;
        }
        let shown = SafeText::line(&plain, 300);
        let address = regex!(r"https?://\S+").find(&plain).map(|found| found.as_str());
        let plain = match address.filter(|address| !shown.contains(address)) {
            Some(address) => format!("{shown} {}", SafeText::line(address, 500)),
            None => shown.to_string(),
        };
        self.files.repairs.push(format!("left out text typed into the LMS: {plain}"));
        self.files.refusal_if_empty =
            Some(format!("no file was handed in, only text typed into the LMS: {plain}"));
    }

    /// Takes on which attempt a partner's work was, when it came in and what is in doubt about it.
    pub fn copy_attempt_from(&mut self, partner: &Self) {
        self.student.attempt.clone_from(&partner.student.attempt);
        self.student.submitted_at = partner.student.submitted_at;
        self.earliest = partner.earliest;
        self.untimed = partner.untimed;
        self.flags.clone_from(&partner.flags);
    }
}

pub fn known_students(entries: &[DraftEntry]) -> Vec<KnownStudent<'_>> {
    entries.iter().map(|entry| KnownStudent { id: &entry.id, student: &entry.student }).collect()
}

pub fn ids_at<'a>(entries: &'a [DraftEntry], indexes: &[usize]) -> Vec<&'a str> {
    indexes.iter().map(|&index| entries[index].id.as_str()).collect()
}

/// A last guard: no student's result may overwrite another's.
pub fn keep_ids_apart(entries: &mut [DraftEntry]) {
    let original_ids: HashSet<_> = entries.iter().map(|entry| entry.id.clone()).collect();
    let mut used = HashSet::new();
    let mut last_copies = HashMap::new();
    for entry in entries {
        let base = if entry.id.is_empty() { "unnamed".to_owned() } else { entry.id.clone() };
        let mut id = base.clone();
        let copy = last_copies.entry(base.clone()).or_insert(1);
        // A second `ann` must not take the id of a later entry that really is `ann (2)`.
        while used.contains(&id) || (*copy > 1 && original_ids.contains(&id)) {
            *copy += 1;
            id = format!("{base} ({copy})");
        }
        used.insert(id.clone());
        entry.id = id;
    }
}

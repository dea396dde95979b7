//! One submission's page: its arithmetic, its failures, and its source with notes on the lines.

use super::{DESIGN, highlight};
use crate::error::{Context, Result};
use crate::language::Listing;
use crate::report::student;
use crate::results::{Flag, Location, SubmissionResult};
use crate::{files, text};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Characters of source on one page.
const SOURCE_LIMIT: usize = 300_000;
const LINE_LIMIT: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Staff,
    Student,
}

pub struct SubmissionPage<'a> {
    title: &'a str,
    result: Cow<'a, SubmissionResult>,
    listings: &'a [Listing],
    staff: bool,
    /// A hash of all that the page shows. A page that has it already need not be drawn again.
    pub fingerprint: String,
}

#[derive(PartialEq, Serialize)]
struct Note<'a> {
    tone: &'static str,
    problem: &'a str,
    text: &'a str,
}

type Notes<'a> = BTreeMap<(&'a str, u32), Vec<Note<'a>>>;

impl<'a> SubmissionPage<'a> {
    pub fn new(
        title: &'a str,
        result: &'a SubmissionResult,
        listings: &'a [Listing],
        audience: Audience,
    ) -> Result<Self> {
        let staff = audience == Audience::Staff;
        let result = if staff { Cow::Borrowed(result) } else { Cow::Owned(student::view(result)) };
        let inputs = serde_json::to_vec(&(&*DESIGN, title, &result, listings, staff));
        let fingerprint = files::hash(inputs.or_fault("cannot draw a page")?);
        Ok(Self { title, result, listings, staff, fingerprint })
    }

    pub fn render(&self) -> Result<String> {
        let notes = notes(&self.result);
        let mut room = SOURCE_LIMIT;
        let sources: Vec<Value> =
            self.listings.iter().map(|listing| source(listing, &notes, &mut room)).collect();
        let numbers: BTreeMap<_, _> =
            self.listings.iter().map(|file| &file.path).zip(1..).collect();
        let context = context! {
            title => self.title,
            result => Value::from(Serde(&*self.result)),
            staff => self.staff,
            sources,
            file_numbers => Value::from(Serde(&numbers)),
        };
        super::render("submission.html", &self.fingerprint, context)
    }
}

fn source(listing: &Listing, notes: &Notes, room: &mut usize) -> Value {
    let kept: String = listing.text.split_inclusive('\n').take(LINE_LIMIT).collect();
    let length = kept.chars().count();
    let cut = length > *room || kept.len() < listing.text.len();
    let lines = highlight::lines(&listing.language, &text::safe(&kept, *room));
    *room = room.saturating_sub(length);
    let line = |(html, number): (String, u32)| {
        let notes = notes.get(&(listing.path.as_str(), number)).map_or(&[][..], Vec::as_slice);
        context! { html => Value::from_safe_string(html), notes => Value::from(Serde(notes)) }
    };
    let lines: Vec<Value> = lines.into_iter().zip(1..).map(line).collect();
    context! { path => text::safe_line(&listing.path, 300), lines, cut }
}

fn notes(result: &SubmissionResult) -> Notes<'_> {
    fn add<'a>(notes: &mut Notes<'a>, at: &'a [Location], note: (&'static str, &'a str, &'a str)) {
        for place in at {
            let note = Note { tone: note.0, problem: note.1, text: note.2 };
            let on_line = notes.entry((&place.file, place.line)).or_default();
            if !on_line.contains(&note) {
                on_line.push(note);
            }
        }
    }
    let mut notes = Notes::new();
    for Flag { at, reason, .. } in &result.flags {
        add(&mut notes, at, ("review", "Submission", reason));
    }
    for problem in &result.problems {
        let title = problem.title.as_str();
        for failure in problem.groups.iter().flat_map(|group| &group.failures) {
            add(&mut notes, &failure.at, ("bad", title, &failure.message));
        }
        for deduction in &problem.deductions {
            add(&mut notes, &deduction.at, ("bad", title, &deduction.reason));
        }
        for (tone, remarks) in [("review", &problem.flags), ("good", &problem.evidence)] {
            for Flag { at, reason, .. } in remarks {
                add(&mut notes, at, (tone, title, reason));
            }
        }
    }
    notes
}

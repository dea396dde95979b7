//! One submission's page: its arithmetic, its failures, and its source with notes on the lines.

use super::DESIGN;
use super::source::{DrawnFile, Source};
use crate::error::{Context, Result};
use crate::files;
use crate::report::student;
use crate::results::{Flag, Location, SubmissionResult};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Staff,
    Student,
}

pub struct SubmissionPage<'a> {
    title: &'a str,
    result: Cow<'a, SubmissionResult>,
    source: &'a Source,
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
        source: &'a Source,
        audience: Audience,
    ) -> Result<Self> {
        let staff = audience == Audience::Staff;
        let result = if staff { Cow::Borrowed(result) } else { Cow::Owned(student::view(result)) };
        let inputs = serde_json::to_vec(&(&*DESIGN, title, &result, &source.hash, staff));
        let fingerprint = files::hash(inputs.or_fault("cannot draw a page")?);
        Ok(Self { title, result, source, staff, fingerprint })
    }

    pub fn render(&self) -> Result<String> {
        let notes = notes(&self.result);
        let files = self.source.files();
        let sources: Vec<Value> = files.iter().map(|file| annotated(file, &notes)).collect();
        let numbers: BTreeMap<_, _> = files.iter().map(|file| &file.path).zip(1..).collect();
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

fn annotated(file: &DrawnFile, notes: &Notes) -> Value {
    let line = |(html, number): (&String, u32)| {
        let notes = notes.get(&(file.path.as_str(), number)).map_or(&[][..], Vec::as_slice);
        context! { html => Value::from_safe_string(html.clone()), notes => Value::from(Serde(notes)) }
    };
    let lines: Vec<Value> = file.lines.iter().zip(1..).map(line).collect();
    context! { path => file.path.as_str(), lines, cut => file.is_cut }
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
        for flag in &problem.flags {
            add(&mut notes, &flag.at, ("review", title, &flag.reason));
        }
        for evidence in &problem.evidence {
            add(&mut notes, &evidence.at, ("good", title, &evidence.reason));
        }
    }
    notes
}

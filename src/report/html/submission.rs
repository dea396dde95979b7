//! One submission's page: its arithmetic, its failures, and its source with notes on the lines.

use super::source::{DrawnFile, PageSource};
use super::templates::{self, DESIGN, value};
use crate::error::{Context, Result};
use crate::files;
use crate::report::student::StudentView;
use crate::results::{Location, SubmissionResult};
use minijinja::{Value, context};
use serde::Serialize;
use std::collections::BTreeMap;

pub struct SubmissionPage<'a> {
    title: &'a str,
    result: &'a SubmissionResult,
    source: &'a PageSource,
    is_for_staff: bool,
}

/// Each is a class in `style.css`.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum NoteTone {
    Good,
    Bad,
    Review,
}

/// A remark that is shown under a line of source.
#[derive(Clone, Copy, PartialEq, Serialize)]
struct LineNote<'a> {
    tone: NoteTone,
    problem: &'a str,
    text: &'a str,
}

#[derive(Default)]
struct LineNotes<'a>(BTreeMap<Location, Vec<LineNote<'a>>>);

impl<'a> SubmissionPage<'a> {
    pub fn for_staff(title: &'a str, result: &'a SubmissionResult, source: &'a PageSource) -> Self {
        Self { title, result, source, is_for_staff: true }
    }

    pub fn for_student(title: &'a str, result: &'a StudentView, source: &'a PageSource) -> Self {
        Self { title, result, source, is_for_staff: false }
    }

    /// A hash of all that the page shows. A page that has it already need not be drawn again.
    pub fn fingerprint(&self) -> Result<String> {
        let shown = (&*DESIGN, self.title, self.result, &self.source.hash, self.is_for_staff);
        Ok(files::hash(serde_json::to_vec(&shown).or_fault("cannot draw a page")?))
    }

    pub fn render(&self) -> Result<String> {
        let notes = LineNotes::of(self.result);
        let mut sources = Vec::new();
        let mut file_numbers = BTreeMap::new();
        for (number, file) in (1..).zip(self.source.files()) {
            sources.push(annotated(file, &notes));
            file_numbers.insert(&file.path, number);
        }
        let context = context! {
            title => self.title,
            result => value(self.result),
            staff => self.is_for_staff,
            sources,
            file_numbers => value(file_numbers),
        };
        templates::render("submission.html", &self.fingerprint()?, context)
    }
}

fn annotated(file: &DrawnFile, notes: &LineNotes) -> Value {
    let mut lines = Vec::new();
    for (line, html) in (1..).zip(&file.lines) {
        lines.push(context! {
            html => Value::from_safe_string(html.clone()),
            notes => value(notes.at(&Location { file: file.path.clone(), line, cell: None })),
            opens_cell => file.cells.is_heading(line),
        });
    }
    context! { path => file.path.as_str(), lines, cut => file.is_cut }
}

impl<'a> LineNotes<'a> {
    fn of(result: &'a SubmissionResult) -> Self {
        let mut notes = Self::default();
        for flag in &result.flags {
            notes.add(&flag.at, NoteTone::Review, "Submission", &flag.reason);
        }
        for problem in &result.problems {
            for failure in problem.groups.iter().flat_map(|group| &group.failures) {
                notes.add(&failure.at, NoteTone::Bad, &problem.title, &failure.message);
            }
            for deduction in &problem.deductions {
                notes.add(&deduction.at, NoteTone::Bad, &problem.title, &deduction.reason);
            }
            for note in &problem.notes {
                let at = std::slice::from_ref(&note.at);
                notes.add(at, NoteTone::Review, &problem.title, &note.message);
            }
            for flag in &problem.flags {
                notes.add(&flag.at, NoteTone::Review, &problem.title, &flag.reason);
            }
            for evidence in &problem.evidence {
                notes.add(&evidence.at, NoteTone::Good, &problem.title, &evidence.reason);
            }
        }
        notes
    }

    fn add(&mut self, places: &[Location], tone: NoteTone, problem: &'a str, text: &'a str) {
        let note = LineNote { tone, problem, text };
        for place in places {
            let on_line = self.0.entry(Location { cell: None, ..place.clone() }).or_default();
            // A compile error fails every group with the same words.
            if !on_line.contains(&note) {
                on_line.push(note);
            }
        }
    }

    fn at(&self, place: &Location) -> &[LineNote<'a>] {
        self.0.get(place).map(Vec::as_slice).unwrap_or_default()
    }
}

//! Source with a result's remarks under their lines, as `findings.html` draws it.

use super::source::{DrawnFile, PageSource, TAB_SIZE, next_tab_stop};
use super::templates::value;
use crate::points::{PointChange, Points};
use crate::results::{Location, MarkerComment, ProblemResult, SubmissionResult};
use crate::text::SafeText;
use minijinja::{Value, context};
use serde::Serialize;
use std::collections::BTreeMap;
use std::slice;

pub struct AnnotatedSource {
    /// Each has a `path` and a `number`, and is drawn by the macro `source_file`.
    pub files: Vec<Value>,
    /// From a path to its number. A line's id on the page is `fileNUMBER-LINE`.
    pub file_numbers: Value,
}

/// Each is a class in `style.css`. A line takes the first of those that it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum NoteTone {
    Bad,
    Review,
    Info,
    Plain,
    Good,
}

/// A remark that is shown under a line of source.
#[derive(Clone, Copy, Serialize)]
struct LineNote<'a> {
    tone: NoteTone,
    problem: &'a str,
    text: &'a str,
    points: Option<PointChange>,
    authors: &'a [SafeText],
}

#[derive(Default)]
struct LineNotes<'a>(BTreeMap<Location, Vec<LineNote<'a>>>);

impl AnnotatedSource {
    /// With the id of a problem, only that problem's remarks are shown.
    pub fn new(source: &PageSource, result: &SubmissionResult, problem: Option<&str>) -> Self {
        let notes = LineNotes::of(result, problem);
        let mut files = Vec::new();
        let mut file_numbers = BTreeMap::new();
        for (number, file) in (1..).zip(source.files()) {
            files.push(annotated(number, file, &notes));
            file_numbers.insert(&file.path, number);
        }
        Self { files, file_numbers: value(file_numbers) }
    }
}

fn annotated(number: usize, file: &DrawnFile, notes: &LineNotes) -> Value {
    let mut lines = Vec::new();
    let mut indents = file.indents.iter();
    for (line, html) in (1..).zip(&file.lines) {
        // The rest of a wrapped line stands further in than its start.
        let hang = indents.next().map(|indent| next_tab_stop(*indent));
        lines.push(context! {
            hang => hang.filter(|hang| *hang > TAB_SIZE),
            html => Value::from_safe_string(html.clone()),
            notes => value(notes.at(&Location { file: file.path.clone(), line, cell: None })),
            opens_cell => file.cells.is_heading(line),
        });
    }
    context! { number, path => file.path.as_str(), lines, cut => file.is_cut }
}

impl<'a> LineNote<'a> {
    fn new(tone: NoteTone, problem: &'a str, text: &'a str) -> Self {
        Self { tone, problem, text, points: None, authors: &[] }
    }
}

impl<'a> LineNotes<'a> {
    fn of(result: &'a SubmissionResult, only: Option<&str>) -> Self {
        let mut notes = Self::default();
        if only.is_none() {
            for flag in &result.flags {
                notes.add(&flag.at, LineNote::new(NoteTone::Review, "Submission", &flag.reason));
            }
            notes.add_comments("Submission", &result.comments);
        }
        for problem in result.problems.iter().filter(|own| only.is_none_or(|id| own.id == id)) {
            notes.add_findings(problem);
            notes.add_marks(problem);
        }
        notes.0.values_mut().for_each(|on_line| on_line.sort_by_key(|note| note.tone));
        notes
    }

    fn add_findings(&mut self, problem: &'a ProblemResult) {
        let mut add = |at, tone, text| self.add(at, LineNote::new(tone, &problem.title, text));
        for failure in problem.groups.iter().flat_map(|group| &group.failures) {
            add(&failure.at[..], NoteTone::Bad, failure.message.as_str());
        }
        for deduction in &problem.deductions {
            add(&deduction.at, NoteTone::Bad, &deduction.reason);
        }
        for note in &problem.notes {
            add(slice::from_ref(&note.at), NoteTone::Review, &note.message);
        }
        for flag in &problem.flags {
            add(&flag.at, NoteTone::Review, &flag.reason);
        }
        for settled in &problem.settled {
            add(&settled.flag.at, NoteTone::Info, &settled.flag.reason);
        }
        // Keeping one rule must not make doubtful or failing code look approved.
        let is_approved = problem.flags.is_empty() && problem.score == Some(problem.max);
        for evidence in &problem.evidence {
            let tone = if is_approved { NoteTone::Good } else { NoteTone::Plain };
            add(&evidence.at, tone, &evidence.reason);
        }
    }

    fn add_marks(&mut self, problem: &'a ProblemResult) {
        for item in problem.ruling.iter().flat_map(|ruling| &ruling.items) {
            let tone = if item.points.0 < Points::ZERO { NoteTone::Bad } else { NoteTone::Info };
            let note = LineNote::new(tone, &problem.title, &item.text);
            self.add(
                &item.at,
                LineNote { points: Some(item.points), authors: &item.authors, ..note },
            );
        }
        self.add_comments(&problem.title, &problem.comments);
    }

    fn add_comments(&mut self, title: &'a str, comments: &'a [MarkerComment]) {
        for MarkerComment { text, at, author, .. } in comments {
            let authors = if author.is_empty() { &[] } else { slice::from_ref(author) };
            self.add(
                at.as_slice(),
                LineNote { authors, ..LineNote::new(NoteTone::Info, title, text) },
            );
        }
    }

    fn add(&mut self, places: &[Location], note: LineNote<'a>) {
        let words = |own: &LineNote<'a>| (own.problem, own.text, own.points, own.authors);
        for place in places {
            let on_line = self.0.entry(Location { cell: None, ..place.clone() }).or_default();
            // A compile error fails every group with the same words, and a flag may repeat them.
            if on_line.iter().all(|own| words(own) != words(&note)) {
                on_line.push(note);
            }
        }
    }

    fn at(&self, place: &Location) -> &[LineNote<'a>] {
        self.0.get(place).map(Vec::as_slice).unwrap_or_default()
    }
}

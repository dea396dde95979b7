//! One problem of one submission: a file, the evidence beside it, and the marks.

use super::queue_view::{self, WHOLE_SUBMISSION};
use super::request::DeskPlace;
use super::state::hold;
use super::viewer::FileViewer;
use super::visitor::Visitor;
use super::{names, templates};
use crate::error::{Error, Result};
use crate::marking::{self, FORGIVEN, MarkSubject, MarkingSession, SubjectKey, WorkFiles};
use crate::report::html::value;
use crate::results::Location;
use crate::score;
use minijinja::{Value, context};
use serde_json::json;
use std::collections::BTreeMap;

/// For a score that is given with no words, as one key gives it.
pub const NO_REASON: &str = "A marker has looked at this.";

pub fn render(
    visitor: &Visitor,
    session: &MarkingSession,
    key: &SubjectKey,
    at: &DeskPlace,
) -> Result<String> {
    let (results, subject) = (session.results(), session.subject(key)?);
    let (cover, handle) =
        (visitor.cover(results, subject.result), names::handle(results, &key.student));
    let covered = cover.result(subject.result)?;
    let shown = MarkSubject::within(&covered, subject.problem_id())?;

    let mut work = WorkFiles::of(session.folder.path(), subject.result)?;
    let paths: Vec<String> = work.files.iter().map(|file| cover.text(&file.path)).collect();
    let own_code = subject.problem_id().and_then(|id| work.place_of(id));
    let mut evidence = evidence_places(subject);
    evidence.extend(&own_code);
    let number_of = |place: &&Location| work.files.iter().position(|file| file.path == place.file);
    let file = at
        .file
        .filter(|file| *file < paths.len())
        .or_else(|| evidence.iter().find_map(number_of))
        .unwrap_or(0);
    let line = evidence.iter().find(|place| number_of(place) == Some(file)).map(|place| place.line);
    let is_complete = work.is_complete() || subject.result.work_sha256().is_empty();
    let mut viewer =
        FileViewer { work: &mut work, keys: &visitor.desk.keys, handle: &handle, cover: &cover };
    let viewed =
        if paths.is_empty() { Value::from(()) } else { viewer.show(file, at.as_lines, shown)? };

    let place = DeskPlace {
        student: Some(handle.clone()),
        problem: key.problem.clone(),
        file: Some(file),
        as_lines: at.as_lines,
    };
    let teams = marking::teams(results, &visitor.filter)?;
    let partners = subject.result.student.partners.iter().filter_map(|id| results.find(id));
    let context = context! {
        state => json!({ "at": place, "seen": session.seen(subject), "line": line, "forms": forms(shown) }).to_string(),
        handle,
        label => visitor.label(results, subject.result),
        partners => partners.map(|partner| visitor.label(results, partner)).collect::<Vec<_>>(),
        // Marking goes on in a folder where claims cannot be kept. `next` says why.
        holder => session.claim(&visitor.marker, key).ok().flatten(),
        trouble => hold(&visitor.desk.trouble).clone(),
        result => value(&covered),
        problem => value(shown.problem),
        parts => parts(shown),
        is_open => subject.is_open(),
        left => queue_view::count_open(results, &teams, subject.problem_id()),
        alike => session.alike(subject).len(),
        accepts => value(accepted_score(subject)),
        items => items(session, subject),
        file,
        file_numbers => value(BTreeMap::from_iter(paths.iter().zip(1..))),
        paths => value(&paths),
        viewed,
        is_complete,
    };
    templates::render("work.html", context)
}

/// Who else a ruling would go to.
pub fn group(visitor: &Visitor, session: &mut MarkingSession, key: &SubjectKey) -> Result<String> {
    session.catch_up_with_alike(key)?;
    let (results, subject) = (session.results(), session.subject(key)?);
    let others = session.alike(subject);
    if others.is_empty() {
        return Err(Error::usage("nobody else has the same evidence and no mark"));
    }
    let covered = visitor.cover(results, subject.result).result(subject.result)?;
    let context = context! {
        rows => others.iter().map(|other| queue_view::row(visitor, results, *other)).collect::<Vec<_>>(),
        is_marked => score::is_standing(subject.ruling()),
        result => value(&covered),
        problem => value(MarkSubject::within(&covered, subject.problem_id())?.problem),
        file_numbers => Vec::<Value>::new(),
    };
    templates::render("group.html", context)
}

/// The lines that a marker would look at, the most telling first.
fn evidence_places(subject: MarkSubject<'_>) -> Vec<&Location> {
    let mut places: Vec<&Location> = subject.flags().iter().flat_map(|flag| &flag.at).collect();
    let Some(problem) = subject.problem else { return places };
    places.extend(problem.manual.iter().flat_map(|manual| &manual.excerpts).map(|own| &own.at));
    places.extend(problem.deductions.iter().flat_map(|deduction| &deduction.at));
    places.extend(problem.groups.iter().flat_map(|group| &group.failures).flat_map(|own| &own.at));
    places.extend(problem.notes.iter().map(|note| &note.at));
    places.extend(problem.evidence.iter().flat_map(|evidence| &evidence.at));
    places
}

/// The whole submission, and then each of its problems.
fn parts(current: MarkSubject) -> Vec<Value> {
    let result = current.result;
    let problems = [None].into_iter().chain(result.problems.iter().map(Some));
    let part = |subject: MarkSubject| {
        context! {
            id => subject.problem_id(),
            title => subject.problem.map_or(WHOLE_SUBMISSION, |problem| &problem.title),
            score => value(subject.score()),
            is_open => subject.is_open(),
            is_current => subject.problem_id() == current.problem_id(),
        }
    };
    problems.map(|problem| part(MarkSubject { result, problem })).collect()
}

/// What the dialogues start with. A problem's is absent from the whole submission's view.
fn forms(subject: MarkSubject) -> serde_json::Value {
    let adjustment = subject.result.adjustment.as_ref();
    let adjust = json!({
        "points": adjustment.map(|own| own.points.to_string()),
        "reason": adjustment.map(|own| &own.reason),
    });
    let reason = subject.ruling().map(|ruling| ruling.reason.as_str());
    let score = subject.problem.map(|problem| {
        json!({
            "about": format!("from 0 to {}", problem.max),
            "points": problem.score.map(|score| score.to_string()),
            "reason": reason.filter(|reason| ![NO_REASON, FORGIVEN].contains(reason)),
        })
    });
    json!({ "adjust": adjust, "score": score })
}

/// `None` where there is nothing to accept. Items are added to it.
fn accepted_score(subject: MarkSubject) -> Option<String> {
    subject.points_for(subject.acceptance()).ok()?;
    let start = subject.problem.and_then(|problem| problem.starting_score());
    Some(start.map(|start| start.to_string()).unwrap_or_default())
}

fn items(session: &MarkingSession, subject: MarkSubject) -> Vec<Value> {
    let items = session.items(subject.problem_id());
    let shown = items.iter().map(|item| {
        context! { json => json!(item).to_string(), is_on => subject.has_item(&item.id), ..value(item) }
    });
    shown.collect()
}

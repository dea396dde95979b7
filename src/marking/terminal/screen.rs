//! What `review` puts before the marker.

use crate::error::Result;
use crate::language::{CellMap, Listing};
use crate::marking::subject::MarkSubject;
use crate::marking::work_files::WorkFiles;
use crate::report::terminal;
use crate::results::{
    Flag, FlagKind, ManualItem, MarkingItem, ProblemResult, Results, SubmissionResult,
};
use crate::score;
use crate::text::{SafeText, count};

/// A flag points at a definition's first line, so more is shown after it than before.
const LINES_BEFORE: u32 = 1;
const LINES_AFTER: u32 = 12;
const MOST_LINES: u32 = 10_000;
const MOST_NAMES: usize = 30;

pub fn queue_line(subject: MarkSubject) -> String {
    let kinds: Vec<String> = subject.flag_kinds().iter().map(FlagKind::to_string).collect();
    let why = if kinds.is_empty() { "no mark yet".to_owned() } else { kinds.join(", ") };
    format!("{}\t{}\t{why}\n", subject.result.id, subject.problem_id().unwrap_or("(submission)"))
}

pub fn remainder(open: usize, results: &Results) -> String {
    let mut text = match open {
        0 => "Nothing is left to review.\n".to_owned(),
        _ => format!("{} left to review.\n", count(open, "item")),
    };
    let failed = score::grader_failures(results);
    if !failed.is_empty() {
        text += &format!(
            "The grader failed on {}. Grade again.\n",
            ids(&Vec::from_iter(failed.iter().map(|one| one.id.clone())))
        );
    }
    text
}

/// `alike` are the ids of the other open work that has the same evidence.
pub fn evidence(subject: MarkSubject, work: &WorkFiles, alike: &[String]) -> String {
    let mut text = heading(subject.result);
    text += &match subject.problem {
        Some(problem) => problem_evidence(problem),
        None => submission_evidence(subject.result),
    };
    text += &ruling(subject);
    for listing in work.files.iter().filter_map(|file| file.listing.as_ref()) {
        text += &numbered(listing, |line| is_near_a_flag(&listing.path, line, subject.flags()));
    }
    let others = work.files.iter().filter(|file| file.listing.is_none());
    let others: Vec<String> = others.map(|file| file.path.to_string()).collect();
    if !others.is_empty() {
        text += &format!("Also handed in: {}\n", ids(&others));
    }
    if !alike.is_empty() {
        text += &format!("The same evidence: {}\n", ids(alike));
    }
    text
}

/// With a tick at each that the work has.
pub fn items(subject: MarkSubject, items: &[MarkingItem]) -> String {
    let mut text = String::new();
    for (number, item) in (1..).zip(items) {
        let tick = if subject.has_item(&item.id) { 'x' } else { ' ' };
        let wording = SafeText::line(&item.text, 200);
        text += &format!("  [{tick}] i{number:<2} {:>5}  {wording}\n", item.points);
    }
    if let Some(score) = subject.problem.and_then(|problem| problem.score)
        && !subject.items().is_empty()
    {
        text += &format!("  With these it scores {score}.\n");
    }
    text
}

fn heading(result: &SubmissionResult) -> String {
    let mut text = result.id.clone();
    if let Some(name) = &result.student.name {
        text += &format!(" ({name})");
    }
    for partner in &result.student.partners {
        text += &format!(", with {partner}");
    }
    text + "\n"
}

fn problem_evidence(problem: &ProblemResult) -> String {
    // The usual report, less the two parts that a marker is shown more fully.
    let mut text =
        terminal::problem(&ProblemResult { manual: None, ruling: None, ..problem.clone() });
    if let Some(manual) = &problem.manual {
        text += &manual_evidence(manual);
    }
    text
}

fn manual_evidence(manual: &ManualItem) -> String {
    let mut text = String::new();
    for line in manual.guide.lines() {
        text += &format!("  guide {line}\n");
    }
    for excerpt in &manual.excerpts {
        text += &format!("  {}\n", excerpt.at);
        for line in excerpt.text.lines() {
            text += &format!("       | {line}\n");
        }
        if let Some(result) = &excerpt.result {
            text += &format!("       When run: {result}\n");
        }
    }
    if manual.excerpts.is_empty() {
        text += "  No likely passage was picked out. The answer may still be in the source.\n";
    }
    text
}

fn submission_evidence(result: &SubmissionResult) -> String {
    let mut text = "The submission as a whole\n".to_owned();
    for flag in &result.flags {
        text += &format!("  {}: {}\n", flag.kind, flag.reason);
    }
    for file in &result.files {
        text += &format!("  file {}\n", file.path);
    }
    text
}

pub fn ruling(subject: MarkSubject) -> String {
    let Some(ruling) = subject.ruling() else { return String::new() };
    let did = match ruling.points {
        Some(points) => format!("gave {points}"),
        None => "accepted it".to_owned(),
    };
    format!("  Earlier, {} {did} on {}: {}\n", ruling.author, ruling.date, ruling.reason)
}

fn is_near_a_flag(path: &str, line: u32, flags: &[Flag]) -> bool {
    for place in flags.iter().flat_map(|flag| &flag.at) {
        let near = place.line.saturating_sub(LINES_BEFORE)..=place.line.saturating_add(LINES_AFTER);
        if place.file.as_str() == path && near.contains(&line) {
            return true;
        }
    }
    false
}

pub fn choices(subject: MarkSubject, items: &[MarkingItem]) -> String {
    let mut choices = Vec::new();
    if let Some(problem) = subject.problem {
        choices.push(format!("Points from 0 to {}", problem.max));
        if let Some(automatic) = problem.automatic {
            choices.push(format!("(a)ccept {automatic}"));
        }
        if let Some(suggested) = problem.suggested {
            choices.push(format!("(f)orgive for {suggested}"));
        }
        if !items.is_empty() {
            choices.push("(i)tem N [FILE:LINE]".to_owned());
        }
        choices.push("(n)ew item".to_owned());
    } else {
        choices.push("(a)ccept".to_owned());
    }
    let leave = if subject.is_open() { "(s)kip" } else { "(d)one" };
    format!("{}, (c)omment [FILE:LINE], (v)iew source, {leave} or (q)uit", choices.join(", "))
}

/// Every file that is text.
pub fn whole_source(work: &mut WorkFiles) -> Result<String> {
    let mut text = String::new();
    for number in 0..work.files.len() {
        if let Some(listing) = work.text(number)? {
            text += &numbered(&listing, |line| line <= MOST_LINES);
        }
    }
    if text.is_empty() {
        text += "No source could be read from this submission.\n";
    }
    Ok(text)
}

/// The wanted lines under the file's name, or nothing if there are none.
fn numbered(listing: &Listing, is_wanted: impl Fn(u32) -> bool) -> String {
    let (mut lines, cells) = (String::new(), CellMap::of(&listing.path, &listing.text));
    for (number, line) in (1..).zip(listing.text.lines()) {
        if is_wanted(number) && !cells.is_heading(number) {
            let in_cell =
                cells.cell_line(number).map(|at| format!("cell {}, {}", at.number, at.line));
            let number = in_cell.unwrap_or_else(|| number.to_string());
            lines += &format!("  {number:>4} | {}\n", SafeText::block(line, 500));
        }
    }
    if lines.is_empty() {
        return lines;
    }
    format!("  {}\n{lines}", SafeText::line(&listing.path, 300))
}

fn ids(all: &[String]) -> String {
    let named = all[..all.len().min(MOST_NAMES)].join(", ");
    match all.len().saturating_sub(MOST_NAMES) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

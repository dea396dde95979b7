//! The pack for students: what they start from, and the visible cases to check it with.

use super::assignment::{Assignment, Secret, read_table, tables};
use super::bundle::fill_in;
use crate::error::Result;
use crate::points::Points;
use crate::rubric::{Group, Problem, Rubric};
use crate::text;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const GUIDE: &str = include_str!("assets/HOW-TO-CHECK.md");

// Keys are kept by name, so that one added to rubrics later is not given away unseen.
const RUBRIC_KEYS: [&str; 9] =
    ["format", "title", "total", "languages", "language", "names", "limits", "late", "problem"];
const PROBLEM_KEYS: [&str; 10] = [
    "id", "title", "points", "module", "function", "helpers", "limits", "require", "manual",
    "group",
];
/// The guide, and the patterns for comments, can spell out the answer.
const MANUAL_KEYS: [&str; 2] = ["definitions", "tests"];
const WITHHELD_KEYS: [&str; 3] = ["id", "title", "points"];

/// Returns a line that says what was packed.
pub fn pack(rubric: &Rubric, include: &[PathBuf], out: &Path) -> Result<String> {
    let mut assignment = Assignment::new(rubric, secrets(rubric));
    let starter = add_starters(&mut assignment, rubric)?;
    assignment.include(include)?;

    let mut written = read_table(&rubric.path)?;
    keep(&mut written, &RUBRIC_KEYS);
    let problems = tables(&mut written, "problem").zip(&rubric.problems);
    let withheld: Points = problems.map(|(table, problem)| pare(table, problem)).sum();
    let by_hand = rubric.problems.iter().filter(|problem| problem.automatic().is_none());
    let by_hand: Points = by_hand.map(|problem| problem.points).sum();
    let reach = reach(rubric.total, withheld, by_hand);

    let mut bundle = assignment.finish(written)?;
    let start = match &starter {
        Some(folder) => format!("Write your work by editing the files in `{folder}/`."),
        None => "Keep your work in a folder of its own.".to_owned(),
    };
    let work = starter.as_deref().unwrap_or("YOUR-FOLDER");
    let values =
        [("start", start.as_str()), ("work", work), ("reach", &reach), ("title", &rubric.title)];
    bundle.add("HOW-TO-CHECK.md", fill_in(GUIDE, &values))?;
    bundle.save(out, 0o755)?;
    Ok(format!("Packed {} in {}. {reach}\n", text::count(bundle.len(), "file"), out.display()))
}

/// How much of the total a student can test, and what the rest depends on.
fn reach(total: Points, withheld: Points, by_hand: Points) -> String {
    let rest = [(withheld, "rest on hidden cases"), (by_hand, "are marked by a person")];
    let rest = rest.iter().filter(|(points, _)| *points > Points::ZERO);
    let rest: Vec<_> = rest.map(|(points, fate)| format!("{points} {fate}")).collect();
    if rest.is_empty() {
        return format!("It tests all {total} points.");
    }
    format!(
        "It tests {} of the {total} points; {}.",
        total - withheld - by_hand,
        rest.join(" and ")
    )
}

fn secrets(rubric: &Rubric) -> Vec<Secret> {
    let secret = |path: &PathBuf, what: &str| Secret {
        path: path.clone(),
        what: what.into(),
        is_cases: false,
    };
    let mut secrets = vec![secret(&rubric.path, "the full rubric")];
    secrets.extend(rubric.reference.iter().map(|one| secret(&one.path, "the reference solution")));
    secrets.extend(rubric.known.iter().map(|one| secret(&one.path, "a known submission")));
    for problem in &rubric.problems {
        secrets
            .extend(problem.hints().iter().map(|hint| secret(&hint.solution, "a hint's solution")));
        for group in problem.groups().iter().filter(|group| group.hidden) {
            let what = format!("the hidden group `{}`", group.id);
            let cases = group.source().map(|path| secret(&path.to_owned(), &what));
            secrets.extend(cases.map(|secret| Secret { is_cases: true, ..secret }));
        }
    }
    secrets
}

/// Returns a folder that a student could check, if there is a starter.
fn add_starters(assignment: &mut Assignment, rubric: &Rubric) -> Result<Option<String>> {
    let mut example = None;
    for starter in &rubric.starter {
        let folder = match &starter.language {
            Some(language) if rubric.starter.len() > 1 => format!("starter/{language}"),
            _ => "starter".to_owned(),
        };
        let name = match starter.path.file_name().filter(|_| starter.path.is_file()) {
            Some(file) => format!("{folder}/{}", file.to_string_lossy()),
            None => folder.clone(),
        };
        assignment.add_as(&starter.path, &name)?;
        example.get_or_insert(folder);
    }
    Ok(example)
}

/// Cuts a problem down to what students may see, and returns the points that they cannot test.
fn pare(table: &mut Table, problem: &Problem) -> Points {
    keep(table, &PROBLEM_KEYS);
    if let Some(Value::Table(manual)) = table.get_mut("manual") {
        keep(manual, &MANUAL_KEYS);
    }
    let (mut withheld, mut needs_helpers) = (Points::ZERO, false);
    for (written, group) in tables(table, "group").zip(problem.groups()) {
        if is_withheld(group, problem) {
            keep(written, &WITHHELD_KEYS);
            written.insert("withheld".to_owned(), true.into());
            written.extend(group.hidden.then(|| ("hidden".to_owned(), true.into())));
            withheld = withheld + group.points;
        } else {
            needs_helpers |= group.repeats().is_none() && !written.contains_key("helpers");
        }
    }
    if !needs_helpers {
        table.remove("helpers");
    }
    withheld
}

fn is_withheld(group: &Group, problem: &Problem) -> bool {
    let rests_on = group.repeats().into_iter().chain(group.needs.map(|needs| needs.group));
    let mut rests_on = rests_on.filter_map(|earlier| problem.groups().get(earlier));
    group.hidden || group.is_withheld() || rests_on.any(|earlier| is_withheld(earlier, problem))
}

fn keep(table: &mut Table, keys: &[&str]) {
    table.retain(|key, _| keys.contains(&key));
}

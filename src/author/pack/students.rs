//! The pack for students: what they start from, and the visible cases to check it with.
//!
//! Its rubric is built from lists of the keys that may be shown, so that a key added to rubrics
//! later stays private until someone adds it here.

use super::contents::ReadableBy;
use super::packer::RubricPacker;
use super::secrets::PackSecrets;
use super::toml_tables::{read_table, tables_in};
use crate::error::Result;
use crate::points::Points;
use crate::rubric::{Group, Problem, Rubric};
use crate::{files, text};
use std::path::{Path, PathBuf};
use toml::{Table, Value as Toml};

const GUIDE: &str = include_str!("assets/HOW-TO-CHECK.md");

const RUBRIC_KEYS: [&str; 11] = [
    "format",
    "title",
    "total",
    "languages",
    "language",
    "names",
    "provided",
    "limits",
    "late",
    "settle",
    "problem",
];
const PROBLEM_KEYS: [&str; 13] = [
    "id", "title", "points", "module", "function", "helpers", "limits", "require", "manual",
    "settle", "group", "provided", "extra",
];
/// Not `guide` or `comments`, which can spell out the answer.
const MANUAL_KEYS: [&str; 2] = ["definitions", "tests"];
/// A visible group keeps all its keys.
const WITHHELD_GROUP_KEYS: [&str; 3] = ["id", "title", "points"];

/// Returns a line that says what was packed.
pub fn pack(rubric: &Rubric, include: &[PathBuf], out: &Path) -> Result<String> {
    let mut packer = RubricPacker::new(rubric, PackSecrets::of(rubric));
    let starter_folder = add_starters(&mut packer, rubric)?;
    packer.add_included(include)?;
    let mut contents = packer.finish(public_rubric(rubric)?)?;

    let start = match &starter_folder {
        Some(folder) => format!("Write your work by editing the files in `{folder}/`."),
        None => "Keep your work in a folder of its own.".to_owned(),
    };
    let work = starter_folder.as_deref().unwrap_or("YOUR-FOLDER");
    let coverage = describe_coverage(rubric);
    let values = [
        ("start", start.as_str()),
        ("work", work),
        ("coverage", &coverage),
        // Last, so that a title with `@work@` in it is left as it is.
        ("title", &rubric.title),
    ];
    contents.add_asset("HOW-TO-CHECK.md", GUIDE, &values)?;
    contents.save_as_zip(out, ReadableBy::Everyone)?;
    let count = text::count(contents.file_count(), "file");
    Ok(format!("Packed {count} in {}. {coverage}\n", out.display()))
}

/// Returns the folder of the first starter, which the guide gives as an example.
fn add_starters(packer: &mut RubricPacker, rubric: &Rubric) -> Result<Option<String>> {
    let mut first_folder = None;
    for starter in &rubric.starter {
        let folder = match &starter.language {
            Some(language) if rubric.starter.len() > 1 => format!("starter/{language}"),
            _ => "starter".to_owned(),
        };
        if starter.path.is_file() {
            let name = files::last_part(&starter.path);
            packer.add_as(&starter.path, &format!("{folder}/{name}"))?;
        } else {
            packer.add_as(&starter.path, &folder)?;
        }
        first_folder.get_or_insert(folder);
    }
    Ok(first_folder)
}

fn public_rubric(rubric: &Rubric) -> Result<Table> {
    let mut table = read_table(&rubric.path)?;
    keep_only(&mut table, &RUBRIC_KEYS);
    let problem_tables = tables_in(&mut table, "problem");
    for (problem_table, problem) in problem_tables.into_iter().zip(&rubric.problems) {
        remove_private_keys(problem_table, problem);
    }
    Ok(table)
}

fn remove_private_keys(table: &mut Table, problem: &Problem) {
    keep_only(table, &PROBLEM_KEYS);
    if let Some(Toml::Table(manual)) = table.get_mut("manual") {
        keep_only(manual, &MANUAL_KEYS);
    }
    let mut helpers_are_used = false;
    for (group_table, group) in tables_in(table, "group").into_iter().zip(problem.groups()) {
        if must_withhold(group, problem) {
            withhold(group_table, group);
        } else if group.repeats().is_none() && !group_table.contains_key("helpers") {
            helpers_are_used = true;
        }
    }
    // Helpers that only hidden groups use may hold what those groups test.
    if !helpers_are_used {
        table.remove("helpers");
    }
}

fn withhold(table: &mut Table, group: &Group) {
    keep_only(table, &WITHHELD_GROUP_KEYS);
    table.insert("withheld".to_owned(), Toml::Boolean(true));
    // From the model, since a group that repeats a hidden one's calls is hidden without saying so.
    if group.hidden {
        table.insert("hidden".to_owned(), Toml::Boolean(true));
    }
}

/// A hidden group, or one that cannot be marked without one or without the course's solutions.
fn must_withhold(group: &Group, problem: &Problem) -> bool {
    if group.hidden || group.is_withheld() || group.student_tests().is_some() {
        return true;
    }
    let earlier = problem.groups();
    group.repeats().is_some_and(|original| must_withhold(&earlier[original], problem))
        || group.needs.is_some_and(|needs| must_withhold(&earlier[needs.group], problem))
}

fn keep_only(table: &mut Table, keys: &[&str]) {
    table.retain(|key, _| keys.contains(&key));
}

/// How much of the total a student can test, and what the rest depends on.
fn describe_coverage(rubric: &Rubric) -> String {
    let mut withheld = Points::ZERO;
    let mut by_hand = Points::ZERO;
    for problem in rubric.problems.iter().filter(|problem| !problem.is_extra) {
        if problem.automatic().is_none() {
            by_hand = by_hand + problem.points;
        }
        for group in problem.groups() {
            if must_withhold(group, problem) {
                withheld = withheld + group.points;
            }
        }
    }
    let mut untested = Vec::new();
    if withheld > Points::ZERO {
        untested.push(format!("{withheld} rest on hidden cases"));
    }
    if by_hand > Points::ZERO {
        untested.push(format!("{by_hand} are marked by a person"));
    }
    let total = rubric.total;
    if untested.is_empty() {
        return format!("It tests all {total} points.");
    }
    let tested = total - withheld - by_hand;
    format!("It tests {tested} of the {total} points; {}.", untested.join(" and "))
}

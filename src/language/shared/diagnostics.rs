//! A compiler's complaints, in the student's own file names and with no path of this machine.

use super::workspace::Workspace;
use crate::error::{Error, Result};
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::Location;
use crate::sandbox::{Ending, Finished};
use crate::text;
use crate::text::SafeText;
use regex::Regex;
use std::sync::LazyLock;

const MOST_SHOWN: usize = 5;

static ERROR: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?m)^(.+?):(\d+):(?:\d+:)? (?:fatal )?(error(?:\[\w+\])?: .*?)\r?$").ok()
});
static LINK_ERROR: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?:undefined reference to|multiple definition of) [`'][^'\n]+'").ok()
});
/// A full path, of which the last part is kept, or the random name of a temporary object.
static MACHINE_PATH: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?m)(^|[\s`'(])(?:/[\w.+-]+)+/(?:cc\w{6})?").ok());

/// The machine's own troubles, which must never read as a student's mistake.
const FAULTS: [&str; 6] = [
    "No space left on device",
    "cannot execute",
    "linker `cc` not found",
    "error while loading shared libraries",
    "cannot find crt",
    "can't find crate for `std`",
];
const BAD_FLAGS: [&str; 4] = [
    "unrecognized command-line option",
    "unknown argument",
    "Unrecognized option",
    "cannot find -l",
];

/// Explains a failed compilation. An `Err` says that the student is not to blame.
pub fn explain(finished: &Finished, workspace: &Workspace) -> Result<Obstacle> {
    let printed = text::from_output(&[&finished.stderr[..], &finished.stdout[..]].concat());
    if let Ending::Stopped(_) | Ending::Exited(129..) = finished.ending {
        let message = format!("The compiler was stopped ({}).", finished.ending);
        return Ok(Obstacle::new(ObstacleKind::Undecided, message));
    }
    let (mut lines, at) = errors(&printed, workspace);
    if lines.is_empty() {
        let said = || SafeText::block(printed.trim(), 1000);
        if BAD_FLAGS.iter().any(|sign| printed.contains(sign)) {
            return Err(Error::rubric(format_args!("the compiler refused its flags: {}", said())));
        }
        if FAULTS.iter().any(|sign| printed.contains(sign)) {
            return Err(Error::fault(format_args!("the compiler could not work: {}", said())));
        }
        lines = other_errors(&printed, workspace);
    }
    let first = workspace.files.first().map_or("The code", |file| &file.source.path);
    let name = at.first().map_or(first, |at: &Location| &at.file);
    let message = format!("{name} does not compile:\n{}", lines.join("\n"));
    Ok(Obstacle { kind: ObstacleKind::DoesNotCompile, message, at })
}

/// The errors that name a line, each with that line.
fn errors(printed: &str, workspace: &Workspace) -> (Vec<String>, Vec<Location>) {
    let (mut lines, mut places) = (Vec::new(), Vec::new());
    for found in ERROR.iter().flat_map(|pattern| pattern.captures_iter(printed)) {
        let Some(file) = workspace.file_at(&found[1]) else { continue };
        let count = file.source.text.lines().count().max(1);
        let line = found[2].parse().unwrap_or(1).clamp(1, count);
        let place = Location { file: file.source.path.clone().into(), line: line as u32 };
        let code = file.source.text.lines().nth(line - 1).unwrap_or_default().trim();
        let (what, code) = (without_paths(&found[3], workspace), SafeText::line(code, 120));
        if places.len() < MOST_SHOWN && !places.contains(&place) {
            lines.push(format!("{place}: {}\n    {code}", SafeText::line(&what, 300)));
            places.push(place);
        }
    }
    (lines, places)
}

fn other_errors(printed: &str, workspace: &Workspace) -> Vec<String> {
    let linker = LINK_ERROR.iter().flat_map(|pattern| pattern.find_iter(printed));
    let mut lines: Vec<String> = linker.map(|found| format!("error: {}", found.as_str())).collect();
    lines.sort();
    lines.dedup();
    if lines.is_empty() {
        lines = without_paths(printed, workspace).lines().map(str::to_owned).collect();
    }
    lines.iter().take(MOST_SHOWN * 3).map(|line| SafeText::line(line, 300).into()).collect()
}

fn without_paths(printed: &str, workspace: &Workspace) -> String {
    let folder = format!("{}{}", workspace.folder.display(), std::path::MAIN_SEPARATOR);
    let mut shown = printed.replace(&folder, "");
    for file in &workspace.files {
        shown = shown.replace(&file.path, &file.source.path);
    }
    match MACHINE_PATH.as_ref() {
        Some(pattern) => pattern.replace_all(&shown, "$1").into_owned(),
        None => shown,
    }
}

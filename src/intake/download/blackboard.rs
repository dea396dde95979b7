//! Blackboard's flat zip, which holds every attempt and a receipt for each.

use super::{Download, Level, note_typed_text, pattern};
use crate::intake::handin::{Handin, Untimed};
use crate::intake::names::{briefly, printable};
use crate::intake::origin::Layout;
use crate::intake::tree::Node;
use crate::results::Flag;
use jiff::civil::DateTime;
use regex::Regex;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

/// Title and user name, a word that may be translated, the time, and the file's own name.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?_.+?)_[\p{L} ]+_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$"));
static SUBMITTER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[^:\n]*:\s*(.*?)\s*\(([^()\n]+)\)"));
static FILE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\t[^:\n]+: *(.+)\n\t[^:\n]+: *(.+)$"));
static TYPED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)\nSubmission Field:\n(.*?)\nComments:\n(.*?)\nFiles:"));

#[derive(Default)]
struct Attempt {
    receipt: String,
    files: Vec<Node>,
}

/// By the start of their file names, and then by time.
type Students = BTreeMap<String, BTreeMap<String, Attempt>>;

pub(super) fn read(level: &Level) -> Option<Download> {
    let mut students = Students::new();
    // Stored names can be mangled, so the receipts say whose each file is.
    let mut listed = HashMap::new();
    for node in &level.nodes {
        let Some(parts) = NAME.captures(&node.name).filter(|parts| parts.get(3).is_none()) else {
            continue;
        };
        let receipt = node.note().unwrap_or_default();
        let files = receipt.rsplit_once("\nFiles:").map_or(receipt.as_str(), |(_, files)| files);
        for pair in FILE.captures_iter(files) {
            let place = (parts[1].to_owned(), parts[2].to_owned(), Some(pair[1].trim().to_owned()));
            listed.insert(printable(pair[2].trim()), place);
        }
        students
            .entry(parts[1].to_owned())
            .or_default()
            .entry(parts[2].to_owned())
            .or_default()
            .receipt = receipt;
    }
    let (found, rest) = level.sort(|node| {
        let named = NAME.captures(&node.name).map(|parts| {
            (
                parts[1].to_owned(),
                parts[2].to_owned(),
                parts.get(3).map(|name| name.as_str().to_owned()),
            )
        });
        match (listed.get(&node.name), named) {
            (Some(listed), Some(named))
                if listed.0 != named.0 && students.contains_key(&named.0) =>
            {
                Some(named)
            }
            (listed, named) => listed.cloned().or(named),
        }
    })?;
    for ((start, time, name), node) in found {
        let attempt = students.entry(start).or_default().entry(time).or_default();
        attempt.files.extend(name.map(|name| node.renamed(&name)));
    }
    let mut download = Download::new(Layout::Blackboard);
    download.disown(rest);
    let title = title(&students);
    download
        .handins
        .extend(students.iter().map(|(start, attempts)| handin(start, &title, attempts, level)));
    Some(download)
}

/// The name and user name on a receipt, if the user name is the one in the file names.
fn submitter<'a>(
    start: &str,
    attempts: &'a BTreeMap<String, Attempt>,
) -> Option<(&'a str, &'a str)> {
    let mut named = attempts.values().filter_map(|attempt| SUBMITTER.captures(&attempt.receipt));
    let (_, [name, user]) = named.next_back()?.extract();
    start.ends_with(&format!("_{user}")).then_some((name, user))
}

/// What stands before every user name. Both may hold underscores.
fn title(students: &Students) -> String {
    let by_receipt = students
        .iter()
        .find_map(|(start, attempts)| start.strip_suffix(submitter(start, attempts)?.1));
    let first = students.keys().next().map_or("", String::as_str);
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let in_common = || starts.find(|title| students.keys().all(|start| start.starts_with(title)));
    by_receipt.or_else(in_common).unwrap_or_default().to_owned()
}

fn handin(start: &str, title: &str, attempts: &BTreeMap<String, Attempt>, level: &Level) -> Handin {
    let (name, user) =
        submitter(start, attempts).unwrap_or(("", start.strip_prefix(title).unwrap_or(start)));
    let mut handin = Handin::new(user);
    handin.set_name(name);
    handin.untimed = Untimed::Lost;
    let numbered = (1..=attempts.len()).zip(attempts);
    let taken =
        numbered.clone().max_by_key(|(number, (_, attempt))| (!attempt.files.is_empty(), *number));
    let Some((number, (time, attempt))) = taken else { return handin };
    let civil = DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok();
    let zone = level.rubric.late.as_ref().map(|policy| &policy.zone);
    handin.student.submitted_at =
        civil.zip(zone).and_then(|(civil, zone)| zone.to_timestamp(civil).ok());
    let when = civil.map_or(time.clone(), |civil| civil.strftime("%Y-%m-%d %H:%M:%S").to_string());
    handin.student.attempt = Some(format!("attempt {number} of {}, made {when}", attempts.len()));
    if number < attempts.len() {
        let reason = format!("the last attempt has no files, so attempt {number} was graded");
        handin.flags.push(Flag::new("attempt", reason));
    }
    for (earlier, (_, other)) in
        numbered.take(number - 1).filter(|(_, (_, other))| !other.files.is_empty())
    {
        let files: Vec<_> = other.files.iter().map(|file| &file.name).collect();
        handin.parcel.repairs.push(format!("left out attempt {earlier}: {}", briefly(&files)));
    }
    if FILE.is_match(&attempt.receipt) && attempt.files.is_empty() {
        handin.parcel.stand_in =
            Some("the receipt lists files that are not in the download".to_owned());
    }
    for typed in TYPED.captures(&attempt.receipt).iter().flat_map(|parts| parts.extract::<2>().1) {
        // Blackboard's own words for an empty box.
        if !["There is no student", "There are no student"]
            .iter()
            .any(|none| typed.trim().starts_with(none))
        {
            note_typed_text(&mut handin.parcel, typed);
        }
    }
    handin.parcel.nodes.clone_from(&attempt.files);
    handin
}

//! Blackboard's flat zip, which holds every attempt and a receipt for each.

use super::{Download, Level, note_typed_text, pattern};
use crate::intake::handin::{Handin, Untimed};
use crate::intake::names::{briefly, printable};
use crate::intake::origin::Layout;
use crate::intake::tree::Node;
use crate::results::Flag;
use crate::results::FlagKind;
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

/// Whose a file is, from which attempt, and what they called it. A receipt has no name.
#[derive(Clone)]
struct Label {
    start: String,
    time: String,
    name: Option<String>,
}

impl Label {
    fn parse(node: &Node) -> Option<Self> {
        let parts = NAME.captures(&node.name)?;
        let name = parts.get(3).map(|name| name.as_str().to_owned());
        Some(Self { start: parts[1].to_owned(), time: parts[2].to_owned(), name })
    }

    fn attempt(self, students: &mut Students) -> &mut Attempt {
        students.entry(self.start).or_default().entry(self.time).or_default()
    }
}

pub(super) fn read(level: &Level) -> Option<Download> {
    let (mut students, mut listed) = (Students::new(), HashMap::new());
    for node in &level.nodes {
        let Some(label) = Label::parse(node).filter(|label| label.name.is_none()) else { continue };
        let receipt = node.note().unwrap_or_default();
        for [original, stored] in files_on(&receipt) {
            listed
                .insert(printable(stored), Label { name: Some(original.into()), ..label.clone() });
        }
        label.attempt(&mut students).receipt = receipt;
    }
    // Stored names can be mangled, so a receipt may claim any file that is not another student's.
    let (found, rest) = level.sort(|node| {
        let named = Label::parse(node);
        let owner = named.as_ref().map(|named| &named.start).filter(|&s| students.contains_key(s));
        let claim = listed.get(&node.name).filter(|claim| owner.is_none_or(|s| *s == claim.start));
        claim.cloned().or(named)
    })?;
    for (label, node) in found {
        let file = label.name.as_ref().map(|name| node.renamed(name));
        label.attempt(&mut students).files.extend(file);
    }
    let (mut download, title) = (Download::new(Layout::Blackboard), title(&students));
    download.disown(rest);
    for (start, attempts) in &students {
        download.add(handin(start, &title, attempts, level));
    }
    Some(download)
}

/// Each file's original name and its name in the download.
fn files_on(receipt: &str) -> impl Iterator<Item = [&str; 2]> {
    let files = receipt.rsplit_once("\nFiles:").map_or(receipt, |(_, files)| files);
    FILE.captures_iter(files).map(|pair| pair.extract().1.map(str::trim))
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
        handin.flags.push(Flag::new(FlagKind::Attempt, reason));
    }
    for (earlier, (_, other)) in
        numbered.take(number - 1).filter(|(_, (_, other))| !other.files.is_empty())
    {
        let files: Vec<_> = other.files.iter().map(|file| &file.name).collect();
        handin.parcel.repairs.push(format!("left out attempt {earlier}: {}", briefly(&files)));
    }
    read_receipt(&mut handin, attempt);
    handin.parcel.nodes.clone_from(&attempt.files);
    handin
}

fn read_receipt(handin: &mut Handin, attempt: &Attempt) {
    // Blackboard's own words for an empty box.
    let is_empty = |text: &str| text.trim().starts_with("There ") && text.contains(" no student ");
    let boxes = TYPED.captures(&attempt.receipt).map(|parts| parts.extract::<2>().1);
    for typed in boxes.into_iter().flatten().filter(|typed| !is_empty(typed)) {
        note_typed_text(&mut handin.parcel, typed);
    }
    if files_on(&attempt.receipt).count() > attempt.files.len() {
        let why = "the receipt lists files that are not in the download";
        if attempt.files.is_empty() {
            handin.parcel.stand_in = Some(why.to_owned());
        } else {
            handin.flags.push(Flag::new(FlagKind::Attempt, why));
        }
    }
}

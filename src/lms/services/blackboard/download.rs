//! Reads Blackboard's flat zip, which holds every attempt. A file is named as
//! `Lab 2_jdoe_attempt_2026-03-06-16-10-21_Main.java` is, and its receipt ends in `.txt` after the
//! time. The time names no zone, and is taken to be in the rubric's.

use super::receipt::{AttemptReceipt, ReceiptSubmitter};
use crate::error::Result;
use crate::intake::{FileNode, briefly, printable};
use crate::lms::class_folder::ClassFolder;
use crate::lms::download::Download;
use crate::lms::draft::{DraftEntry, Untimed};
use crate::results::{Flag, FlagKind};
use crate::rubric::Rubric;
use jiff::civil::DateTime;
use lazy_regex::regex_captures;
use std::collections::{BTreeMap, HashMap};

/// Whose a file is, and from which attempt.
#[derive(Clone)]
struct AttemptFile {
    /// The assignment's title and the user name, either of which may hold underscores.
    owner: String,
    time: String,
    /// Under the student's own name for it. `None` for the receipt.
    file: Option<FileNode>,
}

impl AttemptFile {
    fn parse(node: &FileNode) -> Option<Self> {
        // The word before the time is `attempt`, in the server's language.
        let (_, owner, time, name) = regex_captures!(
            r"^(.+?_.+?)_[\p{L} ]+_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$",
            &node.name
        )?;
        let file = if name.is_empty() { None } else { Some(node.renamed(name)) };
        Some(Self { owner: owner.to_owned(), time: time.to_owned(), file })
    }
}

#[derive(Default)]
struct BlackboardAttempt {
    receipt: AttemptReceipt,
    files: Vec<FileNode>,
}

type AttemptsByTime = BTreeMap<String, BlackboardAttempt>;
type AttemptsByOwner = BTreeMap<String, AttemptsByTime>;

/// A receipt's word that a file belongs to its attempt.
struct ReceiptClaim {
    owner: String,
    time: String,
    original_name: String,
}

pub fn read(folder: &ClassFolder) -> Result<Option<Download>> {
    let mut owners = read_receipts(folder);
    let claims = claims_by_stored_name(&owners);
    let Some(matches) = folder.match_names(|node| identify(node, &claims, &owners)) else {
        return Ok(None);
    };
    for AttemptFile { owner, time, file } in matches.fitting {
        owners.entry(owner).or_default().entry(time).or_default().files.extend(file);
    }
    let title = title_prefix(&owners);
    let mut download = Download::default();
    download.add_unassigned(matches.rest);
    for (owner, attempts) in &owners {
        let user = owner.strip_prefix(title).unwrap_or(owner);
        let who = submitter(owner, attempts).unwrap_or(ReceiptSubmitter { name: "", user });
        let mut entry = DraftEntry::new(who.user);
        entry.set_name(who.name);
        take_latest_attempt(&mut entry, attempts, folder.rubric);
        download.add(entry);
    }
    Ok(Some(download))
}

fn read_receipts(folder: &ClassFolder) -> AttemptsByOwner {
    let mut owners = AttemptsByOwner::new();
    for node in &folder.nodes {
        if let Some(AttemptFile { owner, time, file: None }) = AttemptFile::parse(node) {
            let attempt = owners.entry(owner).or_default().entry(time).or_default();
            attempt.receipt = AttemptReceipt(node.short_text().unwrap_or_default());
        }
    }
    owners
}

fn claims_by_stored_name(owners: &AttemptsByOwner) -> HashMap<String, ReceiptClaim> {
    let mut claims = HashMap::new();
    for (owner, attempts) in owners {
        for (time, attempt) in attempts {
            for file in attempt.receipt.files() {
                let original_name = file.original_name.to_owned();
                let claim =
                    ReceiptClaim { owner: owner.clone(), time: time.clone(), original_name };
                claims.insert(printable(file.stored_name), claim);
            }
        }
    }
    claims
}

/// Stored names can be mangled, so a receipt may claim any file that is not another student's.
fn identify(
    node: &FileNode,
    claims: &HashMap<String, ReceiptClaim>,
    owners_with_receipts: &AttemptsByOwner,
) -> Option<AttemptFile> {
    let by_name = AttemptFile::parse(node);
    let Some(claim) = claims.get(&node.name) else { return by_name };
    if let Some(named) = &by_name
        && named.owner != claim.owner
        && owners_with_receipts.contains_key(&named.owner)
    {
        return by_name;
    }
    let file = Some(node.renamed(&claim.original_name));
    Some(AttemptFile { owner: claim.owner.clone(), time: claim.time.clone(), file })
}

/// From the latest receipt that names one, if the user name is the one in the file names.
fn submitter<'a>(owner: &str, attempts: &'a AttemptsByTime) -> Option<ReceiptSubmitter<'a>> {
    let who = attempts.values().rev().find_map(|attempt| attempt.receipt.submitter())?;
    if owner.ends_with(&format!("_{}", who.user)) { Some(who) } else { None }
}

/// What stands before every user name: as a receipt shows it, or else all that they have in common.
fn title_prefix(owners: &AttemptsByOwner) -> &str {
    for (owner, attempts) in owners {
        if let Some(who) = submitter(owner, attempts) {
            return owner.strip_suffix(who.user).unwrap_or_default();
        }
    }
    let Some(first) = owners.keys().next() else { return "" };
    for (underscore, _) in first.rmatch_indices('_') {
        let prefix = &first[..=underscore];
        if owners.keys().all(|owner| owner.starts_with(prefix)) {
            return prefix;
        }
    }
    ""
}

/// The latest that has files, or else the latest.
fn take_latest_attempt(entry: &mut DraftEntry, attempts: &AttemptsByTime, rubric: &Rubric) {
    let total = attempts.len();
    let last_with_files = attempts.values().rposition(|attempt| !attempt.files.is_empty());
    let index = last_with_files.unwrap_or(total.saturating_sub(1));
    let Some((time, attempt)) = attempts.iter().nth(index) else { return };
    let number = index + 1;

    entry.untimed = Untimed::Lost;
    let mut shown_time = time.clone();
    if let Ok(civil) = DateTime::strptime("%Y-%m-%d-%H-%M-%S", time) {
        shown_time = civil.strftime("%Y-%m-%d %H:%M:%S").to_string();
        if let Some(policy) = &rubric.late {
            entry.student.submitted_at = policy.zone.to_timestamp(civil).ok();
        }
    }
    entry.student.attempt = Some(format!("attempt {number} of {total}, made {shown_time}"));
    if number < total {
        let reason = format!("the last attempt has no files, so attempt {number} was graded");
        entry.flags.push(Flag::new(FlagKind::Attempt, reason));
    }
    for (earlier_number, earlier) in (1..number).zip(attempts.values()) {
        let names: Vec<_> = earlier.files.iter().map(|file| &file.name).collect();
        if !names.is_empty() {
            let repair = format!("left out attempt {earlier_number}: {}", briefly(&names));
            entry.files.repairs.push(repair);
        }
    }
    take_files_and_text(entry, attempt);
}

fn take_files_and_text(entry: &mut DraftEntry, attempt: &BlackboardAttempt) {
    entry.files.nodes.clone_from(&attempt.files);
    for typed in attempt.receipt.typed_texts() {
        entry.note_typed_text(typed);
    }
    if attempt.receipt.files().len() > attempt.files.len() {
        let why = "the receipt lists files that are not in the download";
        if attempt.files.is_empty() {
            entry.files.refusal_if_empty = Some(why.to_owned());
        } else {
            entry.flags.push(Flag::new(FlagKind::Attempt, why));
        }
    }
}

//! Gives partners one submission, one deadline and so one mark. It runs after the download and the
//! roster have both had their say, since either may pair students up.

use super::draft::{DraftEntry, Untimed, ids_at};
use super::matching::LARGEST_TEAM;
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::files::hash_parts;
use crate::intake::{FoundFiles, Submission, Work, briefly};
use crate::results::{Flag, FlagKind};
use jiff::Timestamp;
use std::collections::{BTreeMap, HashMap};

/// Points every member of a team at the one whose work is graded.
pub fn share_work(entries: &mut [DraftEntry]) -> Result<()> {
    for team in find_teams(entries) {
        let ids: Vec<_> = team.iter().map(|&member| entries[member].id.clone()).collect();
        if ids.len() > LARGEST_TEAM {
            return Err(Error::usage(format!(
                "{} would share one mark, and the limit for a team is {LARGEST_TEAM}. Check the \
                 teams and partners that they are given",
                briefly(&ids)
            )));
        }
        let latest_due = team.iter().filter_map(|&member| entries[member].due).max();
        for &member in &team {
            let entry = &mut entries[member];
            entry.student.partners = ids.iter().filter(|&id| *id != entry.id).cloned().collect();
            entry.due = latest_due;
        }
        let Some(chosen) = choose_work(entries, &team)? else { continue };
        let author = entries[chosen].clone();
        for &member in team.iter().filter(|&&member| member != chosen) {
            let entry = &mut entries[member];
            entry.copy_attempt_from(&author);
            entry.student.submitted_by = Some(author.id.clone());
            entry.files = FoundFiles::default();
        }
    }
    Ok(())
}

/// Groups of two or more who are joined by labels, directly or through others.
fn find_teams(entries: &[DraftEntry]) -> Vec<Vec<usize>> {
    // Union-find: each entry points at an earlier member of its team, and the first at itself.
    let mut parents: Vec<_> = (0..entries.len()).collect();
    let mut first_with_label = HashMap::new();
    for (member, entry) in entries.iter().enumerate() {
        for label in &entry.team_labels {
            let first = *first_with_label.entry(label).or_insert(member);
            let one = first_member(&mut parents, first);
            let other = first_member(&mut parents, member);
            parents[one.max(other)] = one.min(other);
        }
    }
    let mut teams = BTreeMap::<_, Vec<_>>::new();
    for member in 0..entries.len() {
        teams.entry(first_member(&mut parents, member)).or_default().push(member);
    }
    teams.into_values().filter(|team| team.len() > 1).collect()
}

fn first_member(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        // This halves the way for the next search.
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}

/// What one member of a team handed in.
struct MemberWork {
    member: usize,
    /// `None` if it was refused.
    hash: Option<String>,
    time: Option<Timestamp>,
    is_said_late: bool,
}

/// The member whose work counts: of copies the first handed in, and otherwise the latest.
fn choose_work(entries: &mut [DraftEntry], team: &[usize]) -> Result<Option<usize>> {
    let works = load_works(entries, team)?;
    let differ = works.windows(2).any(|pair| pair[0].hash != pair[1].hash);
    let chosen = if differ { latest_readable(&works) } else { earliest(&works) };
    let Some(&MemberWork { member: chosen, .. }) = chosen else { return Ok(None) };
    let others: Vec<_> = works.iter().map(|work| work.member).filter(|&m| m != chosen).collect();
    let other_ids = briefly(&ids_at(entries, &others));
    let entry = &mut entries[chosen];
    if differ {
        let reason = format!(
            "partners handed in different work: that of {} was graded, not that of {other_ids}",
            entry.id
        );
        entry.flags.push(Flag::new(FlagKind::Partners, reason));
    } else if !others.is_empty() {
        entry.files.repairs.push(format!("left out the same files from {other_ids}"));
    }
    Ok(Some(chosen))
}

fn latest_readable(works: &[MemberWork]) -> Option<&MemberWork> {
    // `max_by_key` takes the last of equals, and a tie goes to the first member.
    works.iter().rev().max_by_key(|work| (work.hash.is_some(), work.time, work.is_said_late))
}

/// A known time comes before an unknown one.
fn earliest(works: &[MemberWork]) -> Option<&MemberWork> {
    works.iter().min_by_key(|work| (work.time.is_none(), work.time, work.is_said_late))
}

fn load_works(entries: &[DraftEntry], team: &[usize]) -> Result<Vec<MemberWork>> {
    let mut works = Vec::new();
    for &member in team {
        let entry = &entries[member];
        let hash = match entry.files.load()? {
            Work::Missing => continue,
            Work::Refused(_) => None,
            Work::Handed(submission) => Some(hash_ignoring_folders(&submission)),
        };
        let is_said_late = entry.untimed == Untimed::SaidLate;
        works.push(MemberWork { member, hash, time: entry.student.submitted_at, is_said_late });
    }
    Ok(works)
}

/// One partner may zip the folder and the other its contents.
fn hash_ignoring_folders(submission: &Submission) -> String {
    let mut parts = Vec::new();
    for file in &submission.files {
        parts.push(FileName::new(&file.path).name().as_bytes());
        parts.push(&file.bytes);
    }
    hash_parts(parts)
}

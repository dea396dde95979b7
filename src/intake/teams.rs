//! Partners share one submission, one deadline and so one mark.

use super::handin::{Handin, Parcel, Untimed};
use super::names::{self, briefly};
use super::submission::Work;
use crate::error::Result;
use crate::files::hash_parts;
use crate::results::Flag;
use crate::results::FlagKind;
use std::collections::{BTreeMap, HashMap};

/// Points every member of a team at the one whose work is graded.
pub fn share(handins: &mut [Handin]) -> Result<()> {
    for team in teams(handins) {
        let chosen = choose(handins, &team)?;
        let ids: Vec<_> = team.iter().map(|&member| handins[member].id.clone()).collect();
        let due = team.iter().filter_map(|&member| handins[member].due).max();
        let shared = chosen.map(|member| handins[member].clone());
        for &member in &team {
            let handin = &mut handins[member];
            handin.student.partners = ids.iter().filter(|&id| *id != handin.id).cloned().collect();
            handin.due = due;
            if let Some(shared) = shared.as_ref().filter(|_| chosen != Some(member)) {
                handin.student.submitted_by = Some(shared.id.clone());
                handin.student.submitted_at = shared.student.submitted_at;
                handin.earliest = shared.earliest;
                handin.student.attempt.clone_from(&shared.student.attempt);
                handin.flags.clone_from(&shared.flags);
                (handin.untimed, handin.parcel) = (shared.untimed, Parcel::default());
            }
        }
    }
    Ok(())
}

/// Groups of two or more who are joined by labels, directly or through others.
fn teams(handins: &[Handin]) -> Vec<Vec<usize>> {
    let mut leaders: Vec<_> = (0..handins.len()).collect();
    let leader = |leaders: &[usize], mut member: usize| {
        while leaders[member] != member {
            member = leaders[member];
        }
        member
    };
    let mut first_with = HashMap::new();
    for (member, handin) in handins.iter().enumerate() {
        for label in &handin.teams {
            let first = *first_with.entry(label).or_insert(member);
            let (one, other) = (leader(&leaders, first), leader(&leaders, member));
            leaders[one.max(other)] = one.min(other);
        }
    }
    let mut teams = BTreeMap::<_, Vec<_>>::new();
    for member in 0..handins.len() {
        teams.entry(leader(&leaders, member)).or_default().push(member);
    }
    teams.into_values().filter(|team| team.len() > 1).collect()
}

/// The member whose work counts: of copies the first handed in, and otherwise the latest.
fn choose(handins: &mut [Handin], team: &[usize]) -> Result<Option<usize>> {
    let mut works = Vec::new();
    for &member in team {
        match handins[member].parcel.load()? {
            Work::Missing => {}
            Work::Refused(_) => works.push((member, None)),
            Work::Handed(work) => {
                let parts =
                    work.files.iter().map(|f| [names::file_name(&f.path).as_bytes(), &f.bytes]);
                works.push((member, Some(hash_parts(parts.flatten()))));
            }
        }
    }
    let when = |member: usize| {
        (handins[member].student.submitted_at, handins[member].untimed == Untimed::SaidLate)
    };
    let differ = works.windows(2).any(|pair| pair[0].1 != pair[1].1);
    let chosen = if differ {
        works.iter().rev().max_by_key(|(member, hash)| (hash.is_some(), when(*member)))
    } else {
        works.iter().min_by_key(|(member, _)| (when(*member).0.is_none(), when(*member)))
    };
    let Some(&(chosen, _)) = chosen else { return Ok(None) };
    let others = works.iter().filter(|(member, _)| *member != chosen);
    let others: Vec<_> = others.map(|(member, _)| handins[*member].id.clone()).collect();
    let handin = &mut handins[chosen];
    if differ {
        let (id, others) = (&handin.id, briefly(&others));
        let reason = format!(
            "partners handed in different work: that of {id} was graded, not that of {others}"
        );
        handin.flags.push(Flag::new(FlagKind::Partners, reason));
    } else if !others.is_empty() {
        handin.parcel.repairs.push(format!("left out the same files from {}", briefly(&others)));
    }
    Ok(Some(chosen))
}

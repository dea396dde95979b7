//! Canvas's flat zip. It says only whether work was late, and numbers files that were sent again.

use super::{Download, Level, note_typed_text, pattern};
use crate::intake::handin::{Handin, Untimed};
use crate::intake::kinds;
use crate::intake::limits::KEPT_BYTES;
use crate::intake::names::{briefly, split_extension};
use crate::intake::origin::Layout;
use crate::intake::tree::Node;
use crate::results::Flag;
use crate::results::FlagKind;
use regex::Regex;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

const TAIL: &str = r"(?:(?<number>[0-9]{1,18})_(?<file>.+)|(?:text|link)\.html)$";
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"^(?<name>[^\sA-Z]*?)_(?<late>LATE_|late_)?(?<user>[0-9]+)_{TAIL}"))
});
static ANONYMOUS: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^(?<late>LATE_)?anon_(?<user>[[:alnum:]]{{5}})_{TAIL}")));
/// What Canvas adds to a name that the student has used before.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(.+?)-(?:[0-9]{1,2}|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})$")
});

struct Upload {
    user: String,
    name: String,
    late: bool,
    /// Rises with time. Typed text and links have none.
    number: Option<u64>,
    file: Node,
}

fn parse(node: &Node) -> Option<Upload> {
    let parts = ANONYMOUS.captures(&node.name).or_else(|| NAMED.captures(&node.name))?;
    let part = |name| parts.name(name).map(|part| part.as_str());
    Some(Upload {
        user: part("user")?.to_owned(),
        name: part("name").unwrap_or_default().to_owned(),
        late: part("late").is_some(),
        number: part("number").and_then(|number| number.parse().ok()),
        file: node.renamed(part("file").unwrap_or(&node.name)),
    })
}

pub(super) fn read(level: &Level) -> Option<Download> {
    let (found, rest) = level.sort(parse)?;
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for (upload, _) in found {
        students.entry(upload.user.clone()).or_default().push(upload);
    }
    // In `smith_2026_03_hw.zip` and `jones_2026_03_hw.zip` the number is no user id.
    if students.values().any(|uploads| uploads.iter().any(|upload| upload.name != uploads[0].name))
    {
        return None;
    }
    let targets = level.rubric.problems.iter().flat_map(|problem| {
        problem.groups.iter().map(|group| &group.target).chain([&problem.target])
    });
    // A problem that names no file is taken to expect one named after itself.
    let unnamed = level.rubric.problems.iter().filter(|problem| problem.target.modules.is_empty());
    let modules = targets.flat_map(|target| &target.modules).chain(unnamed.map(|p| &p.id));
    let modules = modules.map(|name| name.to_lowercase()).collect();
    let mut download = Download::new(Layout::Canvas);
    download.disown(rest);
    download
        .handins
        .extend(students.into_iter().map(|(user, uploads)| handin(&user, uploads, &modules)));
    Some(download)
}

fn handin(user: &str, mut uploads: Vec<Upload>, modules: &HashSet<String>) -> Handin {
    let mut handin = Handin::new(user);
    handin.set_name(uploads.first().map_or("", |upload| &upload.name));
    uploads.sort_by_key(|upload| upload.number);
    let (files, typed): (Vec<_>, Vec<_>) =
        uploads.iter().partition(|upload| upload.number.is_some());
    for upload in &typed {
        note_typed_text(&mut handin.parcel, &upload.file.note().unwrap_or_default());
        handin
            .parcel
            .stand_in
            .get_or_insert("no file was handed in, only text or a link".to_owned());
    }
    let (mut latest, mut earlier) = (BTreeMap::new(), Vec::new());
    for &upload in &files {
        let name =
            original_name(upload, &files, modules).unwrap_or_else(|| upload.file.name.clone());
        let Some(old) = latest.insert(name.clone(), upload) else { continue };
        earlier.push(old.file.name.clone());
        if !is_resubmission(&name, [old, upload], &files, modules) {
            handin.flags.extend(doubt(old, upload));
        }
    }
    for (name, upload) in &latest {
        if *name != upload.file.name {
            handin
                .parcel
                .repairs
                .push(format!("read {} as {name}, without Canvas's suffix", upload.file.name));
        }
        handin.parcel.nodes.push(upload.file.renamed(name));
    }
    let mut attempt = "the latest, which is all that Canvas's download holds".to_owned();
    if !earlier.is_empty() {
        let taken =
            latest.values().map(|u| format!("{} (upload {})", u.file.name, u.number.unwrap_or(0)));
        attempt =
            format!("the latest upload of each file: {}", briefly(&taken.collect::<Vec<_>>()));
        handin.parcel.repairs.push(format!("left out earlier uploads: {}", briefly(&earlier)));
    }
    handin.student.attempt = Some(attempt);
    let late = if files.is_empty() {
        typed.iter().any(|u| u.late)
    } else {
        latest.values().any(|u| u.late)
    };
    handin.untimed = if late { Untimed::SaidLate } else { Untimed::SaidOnTime };
    handin
}

/// The name before Canvas numbered it. `lab-9.rkt` may be a real name, so this needs evidence:
/// the rubric expects the shorter name, it was uploaded before, or another file refers to it.
fn original_name(upload: &Upload, all: &[&Upload], modules: &HashSet<String>) -> Option<String> {
    let (stem, extension) = split_extension(&upload.file.name);
    let short = SUFFIX.captures(stem)?.get(1)?.as_str();
    let name = format!("{short}{extension}");
    let was_uploaded =
        all.iter().any(|other| other.number < upload.number && other.file.name == name);
    let is_expected = |stem: &str| modules.contains(&stem.to_lowercase());
    (!is_expected(stem) && (is_expected(short) || was_uploaded || is_referred_to(&name, all)))
        .then_some(name)
}

fn is_referred_to(name: &str, all: &[&Upload]) -> bool {
    let mention = format!(
        r#"(?m)^\s*(?:import|from|mod|pub mod)\s+{}\b|"{}""#,
        regex::escape(split_extension(name).0),
        regex::escape(name)
    );
    let mut sources = all.iter().filter(|other| kinds::is_source(&other.file.name)).take(50);
    Regex::new(&mention).is_ok_and(|mention| {
        sources.any(|other| other.file.note().is_some_and(|text| mention.is_match(&text)))
    })
}

/// Whether `new` is plainly `old` sent again, both being read as `name`. An archive may have any
/// name, so there the suffix must be the very one that Canvas would have given next.
fn is_resubmission(
    name: &str,
    [old, new]: [&Upload; 2],
    all: &[&Upload],
    modules: &HashSet<String>,
) -> bool {
    let stem = split_extension(name).0;
    let copy = |upload: &Upload| match split_extension(&upload.file.name).0.strip_prefix(stem)? {
        "" => Some(0),
        suffix => suffix.strip_prefix('-')?.parse::<u32>().ok(),
    };
    let is_next = copy(new).is_none_or(|copy_new| copy(old).map(|n| n + 1) == Some(copy_new));
    old.number < new.number
        && (old.file.name == new.file.name
            || modules.contains(&stem.to_lowercase())
            || (kinds::is_archive(name) && is_next)
            || is_referred_to(name, all))
}

/// A flag, if taking `new` in place of `old` could change the mark.
fn doubt(old: &Upload, new: &Upload) -> Option<Flag> {
    let content = |upload: &Upload| upload.file.read(KEPT_BYTES).ok();
    let (taken, left) = (&new.file.name, &old.file.name);
    let is_work = kinds::is_source(taken) || kinds::is_archive(taken);
    (is_work && content(old).is_none_or(|old| Some(old) != content(new))).then(|| {
        let reason =
            format!("{taken} was graded in place of {left}, but may not be a later version of it");
        Flag::new(FlagKind::Attempt, reason)
    })
}

//! Sakai's "Download All", for students or groups, with folders or without.

use super::{Download, Level, note_typed_text, pattern};
use crate::error::Result;
use crate::intake::dates;
use crate::intake::handin::{Handin, Untimed};
use crate::intake::limits::KEPT_BYTES;
use crate::intake::names::{briefly, printable, split_extension};
use crate::intake::origin::Layout;
use crate::intake::sheet::{Row, Sheet, words};
use crate::intake::tree::Node;
use crate::results::Flag;
use crate::results::FlagKind;
use regex::Regex;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

const GRADES: &str = "grades.csv";
const SUBMITTED: &str = "submission attachment s";
const FEEDBACK: &str = "feedback attachment s";

static ANONYMOUS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^()([[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}) "));
static NAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*)\(([^()]+)\)$"));
static FLAT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+?\([^()]+\))_(.+)$"));
static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"&#([0-9]+);"));

/// What each student's folder holds, by the folder's name.
type Folders = BTreeMap<String, Vec<Node>>;

pub(super) fn read(level: &Level) -> Result<Option<Download>> {
    let grades = level.nodes.iter().find(|node| node.name == GRADES && !node.is_folder());
    let grades =
        grades.map(|file| file.read(KEPT_BYTES).map_err(|stop| stop.of(GRADES).into_error()));
    let (folders, rest) = sort(level);
    let is_marked = |node: &Node| is_sakais_own(&node.name) || words(&node.name) == SUBMITTED;
    let has_sakai_sheet = grades.iter().flatten().any(|bytes| is_sakai_sheet(bytes));
    let strays = rest.iter().filter(|node| level.is_work(node)).count();
    let marked = folders.values().filter(|nodes| nodes.iter().any(is_marked)).count();
    if strays > folders.len() || !(has_sakai_sheet || 2 * marked > folders.len()) {
        return Ok(None);
    }
    let mut download = Download::new(Layout::Sakai);
    download.disown(rest.into_iter().filter(|node| node.name != GRADES));
    let (submitted, feedback) = attachment_folders(&folders);
    let is_timed = folders.values().flatten().any(|node| node.name == "timestamp.txt");
    for (name, nodes) in &folders {
        let mut handin = student(name).unwrap_or_default();
        handin.untimed = if is_timed { Untimed::Lost } else { Untimed::Unknown };
        fill(&mut handin, nodes, submitted.as_deref(), feedback.as_deref());
        let members = nodes.iter().find(|node| node.name == "members.txt").and_then(Node::note);
        for member in group(handin, &members.unwrap_or_default()) {
            download.origin.folders.insert(member.id.clone(), name.clone());
            download.add(member);
        }
    }
    download.origin.feedback_folder = feedback;
    if let Some(bytes) = grades.transpose()? {
        enrol(&Sheet::parse(GRADES, &bytes, &[])?, &mut download);
        download.sheet = Some(bytes);
    }
    Ok(Some(download))
}

fn is_sakai_sheet(bytes: &[u8]) -> bool {
    let start = crate::text::decode(&bytes[..bytes.len().min(1000)]).text.to_lowercase();
    start.contains("_grade_type") || start.contains("display id")
}

fn is_sakais_own(name: &str) -> bool {
    ["timestamp.txt", "comments.txt", "feedbackText.html", "members.txt"].contains(&name)
        || name.ends_with("submissionText.html")
}

fn student(folder: &str) -> Option<Handin> {
    let (_, [name, id]) = ANONYMOUS.captures(folder).or_else(|| NAMED.captures(folder))?.extract();
    let mut handin = Handin::new(id);
    handin.set_name(name);
    if name.is_empty() {
        handin.add_alias(folder);
    }
    Some(handin)
}

/// Finds the students' folders, and makes them for a download that has none.
fn sort<'a>(level: &'a Level) -> (Folders, Vec<&'a Node>) {
    let (mut folders, mut rest) = (Folders::new(), Vec::new());
    for node in &level.nodes {
        if node.is_folder() && student(&node.name).is_some() {
            folders
                .insert(node.name.clone(), node.children().unwrap_or_else(|_| vec![node.clone()]));
        } else if let Some((_, [owner, path])) =
            FLAT.captures(&node.name).map(|parts| parts.extract())
        {
            let within = path.split_once('_').filter(|_| !is_sakais_own(path));
            folders.entry(owner.to_owned()).or_default().push(match within {
                Some((folder, name)) => Node::folder(folder.to_owned(), vec![node.renamed(name)]),
                None => node.renamed(path),
            });
        } else {
            rest.push(node);
        }
    }
    (folders, rest)
}

/// The names of the folders of submitted files and of feedback, which a server may translate.
fn attachment_folders(folders: &Folders) -> (Option<String>, Option<String>) {
    // For each name: how many students have such a folder, and how many have files in it.
    let mut counts = BTreeMap::<&str, (usize, usize)>::new();
    for node in folders.values().flatten().filter(|node| node.is_folder()) {
        let count = counts.entry(&node.name).or_default();
        *count = (
            count.0 + 1,
            count.1 + usize::from(node.children().is_ok_and(|files| !files.is_empty())),
        );
    }
    let called =
        |english| counts.keys().find(|name| words(name) == english).map(|name| name.to_string());
    if called(SUBMITTED).is_some() || called(FEEDBACK).is_some() {
        return (called(SUBMITTED), called(FEEDBACK));
    }
    let mut common: Vec<_> =
        counts.iter().filter(|(_, count)| 2 * count.0 > folders.len()).collect();
    common.sort_by_key(|(_, count)| std::cmp::Reverse(count.1));
    match common[..] {
        [(submitted, _)] => (Some(submitted.to_string()), None),
        [(submitted, most), (feedback, fewer)] if most.1 > fewer.1 => {
            (Some(submitted.to_string()), Some(feedback.to_string()))
        }
        _ => (None, None),
    }
}

fn fill(handin: &mut Handin, nodes: &[Node], submitted: Option<&str>, feedback: Option<&str>) {
    let parcel = &mut handin.parcel;
    for node in nodes {
        let name = node.name.as_str();
        if name == "timestamp.txt" {
            handin.student.submitted_at = node.note().and_then(|text| dates::instant(&text));
        } else if name.ends_with("submissionText.html") {
            note_typed_text(parcel, &node.note().unwrap_or_default());
        } else if Some(name) == submitted {
            parcel.nodes.extend(node.children().unwrap_or_else(|_| vec![node.clone()]));
        } else if Some(name) == feedback {
            let files: Vec<_> =
                node.children().unwrap_or_default().into_iter().map(|file| file.name).collect();
            parcel.repairs.extend(
                (!files.is_empty())
                    .then(|| format!("left out earlier feedback: {}", briefly(&files))),
            );
        } else if !is_sakais_own(name) {
            parcel.nodes.push(node.clone());
        }
    }
    if !parcel.is_empty() {
        handin.student.attempt =
            Some("the latest, which is all that Sakai's download holds".to_owned());
    }
    take_last_copies(handin);
}

/// A student who resubmits without removing the old file has both `a.rkt` and `a+1.rkt`.
fn take_last_copies(handin: &mut Handin) {
    let nodes = std::mem::take(&mut handin.parcel.nodes);
    let mut copies = BTreeMap::<_, Vec<_>>::new();
    for node in &nodes {
        let (stem, extension) = split_extension(&node.name);
        let copy = stem.rsplit_once('+').and_then(|(stem, number)| {
            Some((format!("{stem}{extension}"), number.parse::<u16>().ok()?))
        });
        let copy = copy.filter(|(name, _)| nodes.iter().any(|other| other.name == *name));
        let (name, number) = copy.unwrap_or((node.name.clone(), 0));
        copies.entry(name).or_default().push((number, node));
    }
    for (name, mut copies) in copies {
        copies.sort_by_key(|(number, _)| *number);
        let Some((_, last)) = copies.pop() else { continue };
        handin.parcel.nodes.push(last.renamed(&name));
        if copies.is_empty() {
            continue;
        }
        let earlier: Vec<_> = copies.iter().map(|(_, copy)| &copy.name).collect();
        let choice = format!("took {} as {name}, and left out {}", last.name, briefly(&earlier));
        let content = last.read(KEPT_BYTES).ok();
        if copies.iter().any(|(_, copy)| copy.read(KEPT_BYTES).ok() != content) {
            let reason = format!("Sakai does not say which copy is the newest: {choice}");
            handin.flags.push(Flag::new(FlagKind::Attempt, reason));
        }
        handin.parcel.repairs.push(choice);
    }
}

/// A hand-in for each of the members in `Doe, Jane(jdoe); Roe, Rick(rroe)`, or else the one given.
fn group(mut whole: Handin, members: &str) -> Vec<Handin> {
    let members = ENTITY.replace_all(members, |code: &regex::Captures| {
        code[1].parse().ok().and_then(char::from_u32).unwrap_or('\u{fffd}').to_string()
    });
    let mut members: Vec<_> =
        members.split([';', '\n']).filter_map(|one| student(one.trim())).collect();
    members.sort_by(|a, b| a.id.cmp(&b.id));
    for member in &mut members {
        member.add_alias(&whole.id);
        member.teams.push(whole.id.clone());
        member.student.attempt.clone_from(&whole.student.attempt);
        (member.student.submitted_at, member.untimed) = (whole.student.submitted_at, whole.untimed);
        member.flags.clone_from(&whole.flags);
        member.parcel = std::mem::take(&mut whole.parcel);
    }
    if members.is_empty() { vec![whole] } else { members }
}

/// Adds what `grades.csv` knows, and the students who have no folder. Its columns go by position.
fn enrol(sheet: &Sheet, download: &mut Download) {
    let mut places = HashMap::<String, Vec<usize>>::new();
    for (place, handin) in download.handins.iter().enumerate() {
        for key in handin.student.other_ids.iter().chain([&handin.id]) {
            places.entry(key.to_lowercase()).or_default().push(place);
        }
    }
    let key = |row: &Row| printable(row.cell(1)).to_lowercase();
    let rows: Vec<_> =
        sheet.body().map(|(_, row)| row).filter(|row| !row.cell(1).is_empty()).collect();
    let listed: HashSet<_> =
        rows.iter().filter_map(|row| places.get(&key(row))).flatten().copied().collect();
    let mut unlisted: Vec<_> =
        (0..download.handins.len()).filter(|place| !listed.contains(place)).collect();
    let grade = sheet.sakai_grade_column();
    for row in rows {
        let name = if grade == 3 {
            row.cell(0).to_owned()
        } else {
            format!("{}, {}", row.cell(2), row.cell(3))
        };
        let found = places.entry(key(row)).or_insert_with(|| {
            vec![
                adopt(download, &mut unlisted, row.cell(1), &name)
                    .unwrap_or_else(|| download.add(Handin::new(row.cell(1)))),
            ]
        });
        for &place in found.iter() {
            let handin = &mut download.handins[place];
            if handin.teams.is_empty() {
                handin.set_name(&name);
                handin.add_alias(if grade == 3 { "" } else { row.cell(0) });
            }
            let time = handin.student.submitted_at;
            handin.student.submitted_at = time.or_else(|| dates::instant(row.cell(grade + 1)));
            if words(row.cell(grade + 2)) == "late" {
                handin.untimed = Untimed::SaidLate;
            }
        }
    }
}

/// Where a login has odd characters the folder bears an internal id, and only the name is left.
fn adopt(
    download: &mut Download,
    unlisted: &mut Vec<usize>,
    id: &str,
    name: &str,
) -> Option<usize> {
    let is_named = |place: &usize| {
        download.handins[*place].student.name.as_deref().map(words) == Some(words(name))
    };
    let [place] = unlisted.iter().copied().filter(is_named).collect::<Vec<_>>()[..] else {
        return None;
    };
    unlisted.retain(|&other| other != place);
    let handin = &mut download.handins[place];
    let internal = std::mem::replace(&mut handin.id, Handin::new(id).id);
    handin.add_alias(id);
    let folder = download.origin.folders.remove(&internal)?;
    download.origin.folders.insert(handin.id.clone(), folder);
    Some(place)
}

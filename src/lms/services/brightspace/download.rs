//! Reads a download that holds every upload, each a folder named as
//! `40117-88231 - Ira Okonkwo - Mar 5, 2026 926 PM` is, or files with ` - ` and their own name after
//! that. The time names no zone, and is taken to be in the rubric's.

use crate::error::{Error, Result};
use crate::intake::{FileNode, briefly, file_kinds};
use crate::lms::class_folder::ClassFolder;
use crate::lms::dates;
use crate::lms::download::Download;
use crate::lms::draft::{DraftEntry, Untimed};
use crate::results::{Flag, FlagKind};
use crate::rubric::Rubric;
use crate::text::SafeText;
use jiff::civil::DateTime;
use lazy_regex::{regex_captures, regex_is_match};
use std::collections::BTreeMap;

/// Brightspace's own list of the uploads.
const INDEX: &str = "index.html";

struct BrightspaceItem<'a> {
    user: &'a str,
    who: &'a str,
    /// With a colon put in.
    time: String,
    /// Its name without a file's.
    folder: &'a str,
    files: Vec<FileNode>,
}

impl<'a> BrightspaceItem<'a> {
    fn parse(node: &'a FileNode) -> Option<Self> {
        let (_, folder, user, who, date, hour, minute, half, file) = regex_captures!(
            r"(?x) ^ ( ([0-9]+) - [0-9]+ \s - \s (.+?) \s? - \s
            ( (?: \p{L}+ \.? \s \d\d? | \d\d? \.? \s \p{L}+ \.? ) ,? \s \d{4} ) ,? \s
            (\d\d?) [:_]? (\d\d) \s? ([AaPp][Mm])? ) (?: \s - \s (.+) )? $",
            &node.name
        )?;
        let files =
            if file.is_empty() { node.children_or_self() } else { vec![node.renamed(file)] };
        Some(Self { user, who, time: format!("{date} {hour}:{minute} {half}"), folder, files })
    }
}

type UploadsByTime<'a> = BTreeMap<DateTime, Vec<BrightspaceItem<'a>>>;

pub fn read(folder: &ClassFolder) -> Result<Option<Download>> {
    let Some(matches) = folder.match_names(BrightspaceItem::parse) else { return Ok(None) };
    let mut uploads_by_user = BTreeMap::<_, UploadsByTime>::new();
    for item in matches.fitting {
        let time = dates::clock_time(&item.time).ok_or_else(|| {
            let why = "cannot be read. Download again with Brightspace set to English";
            Error::usage(format!("the time in `{}` {why}", SafeText::line(item.folder, 200)))
        })?;
        uploads_by_user.entry(item.user).or_default().entry(time).or_default().push(item);
    }
    let mut download = Download::default();
    download.add_unassigned(matches.rest.into_iter().filter(|node| node.name != INDEX));
    for (user, uploads) in uploads_by_user {
        let Some((&time, [latest, ..])) =
            uploads.last_key_value().map(|(time, items)| (time, &items[..]))
        else {
            continue;
        };
        let mut entry = DraftEntry::new(user);
        read_who(&mut entry, latest.who);
        set_time(&mut entry, time, uploads.len(), folder.rubric);
        take_latest_files(&mut entry, &uploads);
        download.record.folders.insert(entry.id.clone(), latest.folder.to_owned());
        download.add(entry);
    }
    Ok(Some(download))
}

/// A site may put a login, a student number or a group beside the name.
fn read_who(entry: &mut DraftEntry, who: &str) {
    let is_id = |word: &&str| regex_is_match!(r"\p{L}.*\d|\d{4}|@", word);
    who.split(' ').filter(is_id).for_each(|id| entry.add_alias(id));
    let mut name: Vec<_> = who.split(' ').filter(|word| !is_id(word) && *word != "-").collect();
    if let [login, first, _, ..] = name[..]
        && !login.contains(char::is_uppercase)
        && !regex_is_match!("^(al|bin|d[aeiou]s?|de[lnr]|della|el|l[ae]|te[nr]|v[ao]n)$", login)
        && first.starts_with(char::is_uppercase)
    {
        entry.add_alias(name.remove(0));
    }
    entry.set_name(&name.join(" "));
}

fn set_time(entry: &mut DraftEntry, time: DateTime, uploads: usize, rubric: &Rubric) {
    entry.untimed = Untimed::Lost;
    entry.student.submitted_at =
        rubric.late.as_ref().and_then(|late| late.zone.to_timestamp(time).ok());
    let shown = time.strftime("%Y-%m-%d %H:%M");
    entry.student.attempt = Some(format!("upload {uploads} of {uploads}, made {shown}"));
}

/// Students send one file at a time as often as they send everything again, so an earlier file
/// stays unless a later one has its name, or is an archive and so stands for the whole.
fn take_latest_files(entry: &mut DraftEntry, uploads: &UploadsByTime) {
    let mut taken = BTreeMap::<&str, &FileNode>::new();
    let (mut carried, mut replaced, mut displaced) = (Vec::new(), Vec::new(), Vec::new());
    let mut is_whole = false;
    for (age, items) in uploads.values().rev().enumerate() {
        let files: Vec<_> = items.iter().flat_map(|item| &item.files).collect();
        for &file in &files {
            let is_replaced = taken.contains_key(file.name.as_str());
            if is_whole && !is_replaced && file_kinds::is_source(&file.name) {
                displaced.push(&file.name);
            }
            if is_whole || is_replaced {
                replaced.push(&file.name);
                continue;
            }
            taken.insert(&file.name, file);
            if age > 0
                && (file.is_folder()
                    || file_kinds::is_source(&file.name)
                    || file_kinds::is_archive(&file.name))
            {
                carried.push(&file.name);
            }
        }
        is_whole |= files.iter().any(|file| file_kinds::is_archive(&file.name));
    }
    if !replaced.is_empty() {
        entry.files.repairs.push(format!("left out earlier uploads: {}", briefly(&replaced)));
    }
    if !carried.is_empty() {
        let reason = format!(
            "the last upload lacks {}, so an earlier one's was graded with it",
            briefly(&carried)
        );
        entry.flags.push(Flag::new(FlagKind::Attempt, reason));
    }
    if !displaced.is_empty() {
        let reason = format!("a later archive was graded in place of {}", briefly(&displaced));
        entry.flags.push(Flag::new(FlagKind::Attempt, reason));
    }
    entry.files.nodes = taken.into_values().cloned().collect();
}

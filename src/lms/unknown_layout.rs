//! Notices a download from a service that fairmark does not know. Read as a plain class, each of a
//! student's files and attempts would pass for a student, and get a mark.

use super::class_folder::{ClassFolder, expected_modules};
use super::words::is_digits;
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::intake::{FileNode, briefly};
use lazy_regex::regex_is_match;
use std::collections::{HashMap, HashSet};

const SEPARATORS: [char; 3] = [' ', '_', '-'];

/// Refuses loose files. Folders keep an attempt together, and get a notice.
pub fn check(folder: &ClassFolder) -> Result<Option<String>> {
    let work = folder.work();
    let mut uses = HashMap::<_, usize>::new();
    work.iter()
        .flat_map(|node| long_numbers(&node.name))
        .for_each(|it| *uses.entry(it).or_default() += 1);
    // Partners may name their work by two ids, but share neither with anyone else.
    let has_ids =
        |name| long_numbers(name).len() > 1 && long_numbers(name).iter().any(|it| uses[it] > 1);
    let stamped: Vec<_> =
        work.iter().copied().filter(|node| has_time(&node.name) || has_ids(&node.name)).collect();
    let signs = if 2 * stamped.len() > work.len() { stamped } else { files_with_one_owner(folder) };
    if signs.is_empty() {
        return Ok(None);
    }
    let examples = briefly(&signs.iter().take(2).map(|node| &node.name).collect::<Vec<_>>());
    let doubt =
        format!("looks like an LMS's download, but fits no layout that fairmark knows: {examples}");
    if signs.iter().all(|node| node.is_folder()) {
        return Ok(Some(format!(
            "warning: this {doubt}. Each folder is graded as a student, even if two are one student's attempts."
        )));
    }
    Err(Error::usage(format!(
        "nothing was read, since the class {doubt}. Each file would be taken for a student. Put \
         each student's files, under their own names, in a folder named by their id"
    )))
}

/// A date and a time, which people do not put in a name.
fn has_time(name: &str) -> bool {
    regex_is_match!(
        r"(?x) (?:^|\D) (?: 20\d\d [-_.]? [01]\d [-_.]? [0-3]\d | \d\d? [-_.] \d\d? [-_.] 20\d\d | \d\d? ,? \s 20\d\d | \p{L} \.? \s 20\d\d )
        (?: [-_.,\sT]{1,3} | \s at \s ) (?: [012]?\d [-_.:h]? [0-5]\d ) (?:\D|$|\d\d(?:\D|$))",
        name
    )
}

/// Dates aside.
fn long_numbers(name: &str) -> Vec<&str> {
    let words = name.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| {
            word.len() >= 5 && is_digits(word) && !regex_is_match!(r"^20\d\d[01]\d[0-3]\d$", word)
        })
        .collect()
}

/// Such as `ann-triple.py` and `ann-util.py`, where the rubric expects `triple`. Empty unless two,
/// and a quarter, of those who have such a file have a second.
fn files_with_one_owner<'a>(folder: &'a ClassFolder) -> Vec<&'a FileNode> {
    let mut modules = expected_modules(folder.rubric);
    modules.insert("main".to_owned());
    let sources: Vec<_> = folder.nodes.iter().filter(|node| folder.is_source(node)).collect();
    let stems: Vec<_> =
        sources.iter().map(|node| FileName::new(&node.name).stem().to_lowercase()).collect();
    let named_owner =
        |stem| halves(stem).find(|(_, file)| modules.contains(*file)).map(|(owner, _)| owner);
    let owners: HashSet<_> = stems.iter().filter_map(|stem| named_owner(stem)).collect();
    let mut files_by_owner = HashMap::<_, Vec<_>>::new();
    for (&node, stem) in sources.iter().zip(&stems) {
        let owner = named_owner(stem)
            .or_else(|| halves(stem).map(|(owner, _)| owner).find(|it| owners.contains(it)));
        if let Some(owner) = owner {
            files_by_owner.entry(owner).or_default().push(node);
        }
    }
    let mut several: Vec<_> =
        files_by_owner.into_iter().filter(|(_, files)| files.len() > 1).collect();
    several.sort_by_key(|(owner, _)| *owner);
    if several.len() < 2 || 4 * several.len() < owners.len() {
        return Vec::new();
    }
    several.into_iter().flat_map(|(_, files)| files).collect()
}

/// Each way of cutting a stem in two, both ways round.
fn halves(stem: &str) -> impl Iterator<Item = (&str, &str)> {
    stem.match_indices(SEPARATORS).flat_map(|(at, _)| {
        let [start, end] = [&stem[..at], &stem[at..]].map(|half| half.trim_matches(SEPARATORS));
        [(start, end), (end, start)]
    })
}

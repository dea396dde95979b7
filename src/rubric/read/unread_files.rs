//! Files in a folder of cases that seem meant for a case, and are not read.
//!
//! They are named and not read, since reading one would change the marks of a course under way.

use crate::files::has_ending;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

const MOST_NAMED: usize = 20;
/// Endings as people write them, in small letters, each with the one that is read.
const ENDINGS: [(&str, &str); 12] = [
    ("in", "in"),
    ("input", "in"),
    ("out", "out"),
    ("output", "out"),
    ("expected", "out"),
    ("ans", "ans"),
    ("transcript", "transcript"),
    ("args", "args"),
    ("hint", "hint"),
    ("yaml", "yaml"),
    ("files", "files"),
    ("writes", "writes"),
];
/// These mean nothing without a case of the same name.
const COMPANIONS: [&str; 4] = ["args", "hint", "files", "writes"];

/// A sentence for each. `entries` are the files and folders below the folder of cases.
pub fn warnings(entries: &[PathBuf]) -> Vec<String> {
    let starts_case = |path: &&PathBuf| {
        ["in", "transcript", "interaction"].iter().any(|own| has_ending(path, own))
    };
    let cases: HashSet<_> =
        entries.iter().filter(starts_case).map(|path| path.with_extension("")).collect();
    let mut found = BTreeSet::new();
    for path in entries {
        let shown = path.display();
        if let Some(name) = proper_name(path).filter(|name| !path.ends_with(name)) {
            found.insert(format!("{shown} is not read. If it belongs to a case, rename it {name}"));
        } else if COMPANIONS.iter().any(|ending| has_ending(path, ending))
            && !cases.contains(&path.with_extension(""))
        {
            found.insert(format!("{shown} is not read, since no case has just that name"));
        }
    }
    let more = found.len().saturating_sub(MOST_NAMED);
    let mut warnings: Vec<String> = found.into_iter().take(MOST_NAMED).collect();
    if more > 0 {
        warnings.push(format!("{more} more such files are not read"));
    }
    warnings
}

/// `b.in` for `b.IN` or Notepad's `b.in.txt`. `None` for what is no part of a case.
fn proper_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    let mut rest = &*name;
    loop {
        let (stem, ending) = rest.trim_end_matches([' ', '.']).rsplit_once('.')?;
        if !ending.eq_ignore_ascii_case("txt") {
            let (_, proper) = ENDINGS.iter().find(|(own, _)| own.eq_ignore_ascii_case(ending))?;
            // Only these two are folders. Any other is walked like the rest.
            let is_folder = matches!(*proper, "files" | "writes");
            return (path.is_dir() == is_folder).then(|| format!("{stem}.{proper}"));
        }
        rest = stem;
    }
}

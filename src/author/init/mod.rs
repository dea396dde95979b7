//! Writes out a bundled assignment, or a small new one in a chosen language.

use crate::error::{Error, Result};
use crate::language::{BUILT_IN, built_in};
use crate::text::SafeText;
use crate::{files, text};
use include_dir::{Dir, DirEntry, include_dir};
use std::fs;
use std::path::{Path, PathBuf};

const RUBRIC: &str = "rubric.toml";
const MOST_NAMED: usize = 5;

/// The rubric and cases that every language's template shares.
static COMMON: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/init/common");
/// Each has a folder for every bundled assignment.
static MATERIAL: [(&str, Dir); 3] = [
    ("cases", include_dir!("$CARGO_MANIFEST_DIR/cases")),
    ("reference", include_dir!("$CARGO_MANIFEST_DIR/reference")),
    ("starter", include_dir!("$CARGO_MANIFEST_DIR/starter")),
];
const BUNDLED: [(&str, &str); 2] = [
    ("hw3", include_str!("../../../rubric.toml")),
    ("lab9", include_str!("../../../rubric.lab9.toml")),
];

/// Paths relative to the assignment's folder, and what they hold.
type Files = Vec<(PathBuf, Vec<u8>)>;

pub struct Written {
    pub files: usize,
    /// A solution to try `check` on, relative to the assignment's folder.
    pub reference: PathBuf,
}

/// Writes all of the assignment, or none of it if that would change a file that is there.
pub fn write(name: &str, folder: &Path) -> Result<Written> {
    let (files, reference) = assignment(&name.to_lowercase()).ok_or_else(|| unknown(name))?;
    let clashes = files.iter().filter_map(|(path, content)| clash(&folder.join(path), content));
    let mut clashes: Vec<String> = clashes.map(|path| path.display().to_string()).collect();
    clashes.dedup();
    if !clashes.is_empty() {
        let more = if clashes.len() > MOST_NAMED { ", ..." } else { "" };
        clashes.truncate(MOST_NAMED);
        return Err(Error::usage(format_args!(
            "nothing was written, since this would replace {}{more}. Name another folder: \
             fairmark init {name} FOLDER",
            clashes.join(", ")
        )));
    }
    for (path, content) in &files {
        files::save(&folder.join(path), content)?;
    }
    Ok(Written { files: files.len(), reference })
}

/// The files, with the rubric last so that half an assignment never looks whole.
fn assignment(name: &str) -> Option<(Files, PathBuf)> {
    if let Some((_, rubric)) = BUNDLED.iter().find(|(bundled, _)| *bundled == name) {
        let mut files = Files::new();
        for (kind, material) in &MATERIAL {
            let own = material.get_dir(name).map(contents).unwrap_or_default();
            files.extend(
                own.into_iter().map(|(path, bytes)| (Path::new(kind).join(name).join(path), bytes)),
            );
        }
        let solution = files.iter().find(|(path, _)| path.starts_with("reference"))?;
        let reference = solution.0.components().take(3).collect();
        files.push((RUBRIC.into(), rubric.as_bytes().to_vec()));
        return Some((files, reference));
    }
    let own = built_in(name)?.template?;
    let mut files = [contents(own), contents(&COMMON)].concat();
    files.sort_by_key(|(path, _)| path == Path::new(RUBRIC));
    let (_, rubric) = files.last_mut()?;
    *rubric = text::decode(rubric).text.replace("@LANGUAGE@", name).into_bytes();
    Some((files, "reference".into()))
}

fn contents(folder: &Dir) -> Files {
    let (mut found, mut waiting) = (Files::new(), Vec::from_iter(folder.entries()));
    while let Some(entry) = waiting.pop() {
        waiting.extend(entry.children());
        if let (DirEntry::File(file), Ok(path)) = (entry, entry.path().strip_prefix(folder.path()))
        {
            found.push((path.to_owned(), file.contents().to_vec()));
        }
    }
    found.sort();
    found
}

/// What is in the way of writing `content` to `path`. The same content is not.
fn clash(path: &Path, content: &[u8]) -> Option<PathBuf> {
    let nearest = path.ancestors().find(|path| path.symlink_metadata().is_ok())?;
    let is_fine = if nearest == path {
        fs::read(path).is_ok_and(|old| old == content)
    } else {
        nearest.is_dir()
    };
    (!is_fine).then(|| nearest.to_owned())
}

fn unknown(name: &str) -> Error {
    let known: Vec<&str> = BUNDLED
        .iter()
        .map(|(name, _)| *name)
        .chain(BUILT_IN.iter().map(|spec| spec.name))
        .collect();
    let guess = text::closest(name, known.iter().copied());
    let guess = guess.map(|guess| format!(" Did you mean {guess}?")).unwrap_or_default();
    Error::usage(format_args!(
        "there is no assignment or language called `{}`.{guess} The choices are {}",
        SafeText::line(name, 100),
        known.join(", ")
    ))
}

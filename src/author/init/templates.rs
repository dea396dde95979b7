//! The assignments that are built into the binary.
//!
//! A bundled one is the project's own rubric and folders. A language's is the rubric and cases in
//! `common/`, with the reference and starter that the language supplies. A worked one is a
//! folder of `worked/`, as it stands.

use crate::language::{BUILT_IN, built_in};
use crate::text;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

const RUBRIC: &str = "rubric.toml";
const REFERENCE: &str = "reference";

static COMMON: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/init/common");
static WORKED: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/author/init/worked");
/// By name. Each has a folder for every bundled assignment.
static PROJECT_FOLDERS: [(&str, Dir); 3] = [
    ("cases", include_dir!("$CARGO_MANIFEST_DIR/cases")),
    (REFERENCE, include_dir!("$CARGO_MANIFEST_DIR/reference")),
    ("starter", include_dir!("$CARGO_MANIFEST_DIR/starter")),
];
const BUNDLED: [BundledAssignment; 2] = [
    BundledAssignment { name: "hw3", rubric: include_str!("../../../rubric.toml") },
    BundledAssignment { name: "lab9", rubric: include_str!("../../../rubric.lab9.toml") },
];

struct BundledAssignment {
    name: &'static str,
    rubric: &'static str,
}

/// Its paths are relative to the assignment's folder.
pub struct AssignmentTemplate {
    /// The rubric is last, so that half an assignment never looks whole.
    pub files: Vec<TemplateFile>,
    /// The folder of one reference solution.
    pub reference: PathBuf,
}

pub struct TemplateFile {
    pub path: PathBuf,
    pub content: Vec<u8>,
}

/// Those that [`find`] knows besides the languages.
pub fn assignment_names() -> Vec<&'static str> {
    let worked = WORKED.dirs().filter_map(|folder| folder.path().to_str());
    BUNDLED.iter().map(|bundled| bundled.name).chain(worked).collect()
}

/// All that [`find`] knows.
pub fn names() -> Vec<&'static str> {
    assignment_names().into_iter().chain(BUILT_IN.iter().map(|spec| spec.name)).collect()
}

pub fn find(name: &str) -> Option<AssignmentTemplate> {
    if let Some(folder) = WORKED.dirs().find(|folder| folder.path() == Path::new(name)) {
        return Some(with_rubric_last(files_of(folder, Path::new(""))));
    }
    match BUNDLED.iter().find(|bundled| bundled.name == name) {
        Some(bundled) => of_bundled(bundled),
        None => of_language(name),
    }
}

fn with_rubric_last(mut files: Vec<TemplateFile>) -> AssignmentTemplate {
    files.sort_by_key(|file| file.path == Path::new(RUBRIC));
    AssignmentTemplate { files, reference: REFERENCE.into() }
}

fn of_bundled(bundled: &BundledAssignment) -> Option<AssignmentTemplate> {
    let mut files = Vec::new();
    for (folder_name, folder) in &PROJECT_FOLDERS {
        if let Some(own) = folder.get_dir(bundled.name) {
            files.extend(files_of(own, &Path::new(folder_name).join(bundled.name)));
        }
    }
    // The first of the folders `reference/NAME/LANGUAGE`.
    let solution = files.iter().find(|file| file.path.starts_with(REFERENCE))?;
    let reference = solution.path.components().take(3).collect();
    files.push(TemplateFile { path: RUBRIC.into(), content: bundled.rubric.into() });
    Some(AssignmentTemplate { files, reference })
}

fn of_language(name: &str) -> Option<AssignmentTemplate> {
    let top = Path::new("");
    let mut files = files_of(built_in(name)?.template?, top);
    files.extend(files_of(&COMMON, top));
    let mut template = with_rubric_last(files);
    let rubric = template.files.last_mut()?;
    rubric.content = text::decode(&rubric.content).text.replace("@LANGUAGE@", name).into_bytes();
    Some(template)
}

/// Every file under `folder`, with `destination` in its place, in the order of their paths.
fn files_of(folder: &Dir, destination: &Path) -> Vec<TemplateFile> {
    let mut files = Vec::new();
    let mut waiting = Vec::from_iter(folder.entries());
    while let Some(entry) = waiting.pop() {
        waiting.extend(entry.children());
        if let Some(file) = entry.as_file()
            && let Ok(inside) = file.path().strip_prefix(folder.path())
        {
            let content = file.contents().to_vec();
            files.push(TemplateFile { path: destination.join(inside), content });
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

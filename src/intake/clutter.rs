//! Recognises what tools and operating systems leave among a student's files. Whether it is then
//! left out is for `gather` to decide, since students do save their only copy in `bin/`.

use super::file_kinds::is_among;
use super::tree::FileNode;
use crate::file_name::FileName;

/// The file that `grade` locks, which also marks its output folder.
pub const OUTPUT_MARK: &str = ".fairmark-lock";

const COMPILED: &str = "class pyc pyo o obj a so dylib dll exe pdb ilk rlib rmeta zo dep";
const JUNK_FILES: &str = ".ds_store thumbs.db desktop.ini .localized .directory .project \
                          .classpath .gitignore .gitattributes .gitkeep .git";
const JUNK_FOLDERS: &str = ".git .hg .svn __pycache__ cmakefiles";
const BUILD_FOLDERS: &str = "bin build out target dist obj compiled debug release .vscode";
const TOOL_FOLDERS: &str = "__macosx node_modules site-packages nbproject .idea .vs .settings \
                            .metadata .gradle .mvn .history .ipynb_checkpoints .github .cache \
                            .devcontainer .mypy_cache .pytest_cache .ruff_cache .tox .trash";
const VIRTUALENV_PARTS: &str = "bin scripts lib lib64 include share etc pyvenv.cfg";

/// Why something is left out, which decides how hard it is searched for source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clutter {
    /// Never anybody's work.
    Junk,
    Compiled,
    /// A folder that tools write to, and where students sometimes save their own files.
    Build,
    /// Libraries and editors' records, of use only where there is no other source.
    Tooling,
}

pub fn clutter_kind(node: &FileNode) -> Option<Clutter> {
    let name = node.name.to_lowercase();
    if !node.is_folder() {
        return file_clutter(&name);
    }
    if is_among(JUNK_FOLDERS, &name) || node.child(OUTPUT_MARK).is_some() {
        Some(Clutter::Junk)
    } else if is_among(TOOL_FOLDERS, &name) || node.child("CACHEDIR.TAG").is_some() {
        Some(Clutter::Tooling)
    } else if is_among(BUILD_FOLDERS, &name) || name.starts_with("cmake-build-") {
        Some(Clutter::Build)
    } else {
        None
    }
}

fn file_clutter(name: &str) -> Option<Clutter> {
    let extension = FileName::new(name).extension();
    let is_editor_lock = [".#", "~$", ".~lock."].iter().any(|start| name.starts_with(start));
    if is_among(JUNK_FILES, name)
        || name.starts_with("._")
        || name.ends_with(":zone.identifier")
        || is_editor_lock
        || is_among("iml swp swo", &extension)
    {
        Some(Clutter::Junk)
    } else if is_among(COMPILED, &extension) {
        Some(Clutter::Compiled)
    } else if extension == "jar" || is_among("node_modules .venv venv", name) {
        // Those three are folders, but a link to a shared copy of one is listed as a file.
        Some(Clutter::Tooling)
    } else {
        None
    }
}

/// What operating systems and version control leave beside the students of a class.
pub fn is_litter(node: &FileNode) -> bool {
    let name = node.name.to_lowercase();
    if node.is_folder() {
        is_among("__macosx .git .hg .svn", &name)
    } else {
        file_clutter(&name) == Some(Clutter::Junk)
    }
}

/// Only the parts of a virtualenv are clutter, since students save their code beside them.
pub fn is_virtualenv(name: &str, children: &[FileNode]) -> bool {
    is_among("venv .venv", name) || children.iter().any(|child| child.name == "pyvenv.cfg")
}

pub fn is_virtualenv_part(name: &str) -> bool {
    is_among(VIRTUALENV_PARTS, &name.to_lowercase())
}

/// Whether it begins as a program for Linux or macOS does. These have no extension to go by.
pub fn is_executable(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"\xcf\xfa\xed\xfe")
}

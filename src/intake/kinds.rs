//! What a file or folder is, going by its name: work, an archive or clutter.

use super::names::{extension, split_extension};
use super::tree::Node;

/// Marks the output folder of `grade`.
pub const OUTPUT_MARK: &str = ".fairmark-lock";

const SOURCE: &str = "java rkt scm ss py c h cc cpp cxx hpp rs go js ts kt scala hs ml cs rb swift \
                      lua pl php r jl m sh sql asm s lisp clj ex erl dart zig pas f90";
const MEDIA: &str = "pdf doc docx ppt pptx xls xlsx odt odp ods pages key epub png jpg jpeg gif \
                     bmp tif tiff heic webp mp3 wav m4a mp4 mov avi mkv webm";
const PROSE_AND_SETTINGS: &str =
    "txt md rtf htm html csv tsv log xml json toml yml yaml lock cfg ini properties mf url";
const COMPILED: &str = "class pyc pyo o obj a so dylib dll exe pdb ilk rlib rmeta zo dep";
const ARCHIVES: &str = "zip tar tgz gz rar 7z bz2 tbz2 xz txz zst zipx";

const JUNK_FILES: &str = ".ds_store thumbs.db desktop.ini .localized .directory .project \
                          .classpath .gitignore .gitattributes .gitkeep .git";
const JUNK_FOLDERS: &str = ".git .hg .svn __pycache__ cmakefiles";
const BUILD_FOLDERS: &str = "bin build out target dist obj compiled debug release .vscode";
const TOOL_FOLDERS: &str = "__macosx node_modules site-packages nbproject .idea .vs .settings \
                            .metadata .gradle .mvn .history .ipynb_checkpoints .github .cache \
                            .devcontainer .mypy_cache .pytest_cache .ruff_cache .tox .trash";
const VIRTUALENV_PARTS: &str = "bin scripts lib lib64 include share etc pyvenv.cfg";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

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

pub fn clutter(node: &Node) -> Option<Clutter> {
    let name = node.name.to_lowercase();
    if !node.is_folder() {
        return file_clutter(&name);
    }
    let marked = |mark| node.child(mark).is_some();
    if among(JUNK_FOLDERS, &name) || marked(OUTPUT_MARK) {
        Some(Clutter::Junk)
    } else if among(TOOL_FOLDERS, &name) || marked("CACHEDIR.TAG") {
        Some(Clutter::Tooling)
    } else if among(BUILD_FOLDERS, &name) || name.starts_with("cmake-build-") {
        Some(Clutter::Build)
    } else {
        None
    }
}

fn file_clutter(name: &str) -> Option<Clutter> {
    let extension = extension(name);
    let is_editor_lock = [".#", "~$", ".~lock."].iter().any(|start| name.starts_with(start));
    if among(JUNK_FILES, name)
        || name.starts_with("._")
        || name.ends_with(":zone.identifier")
        || is_editor_lock
        || among("iml swp swo", &extension)
    {
        Some(Clutter::Junk)
    } else if among(COMPILED, &extension) {
        Some(Clutter::Compiled)
    } else if extension == "jar" || among("node_modules .venv venv", name) {
        // The last three are met as links to a shared copy.
        Some(Clutter::Tooling)
    } else {
        None
    }
}

/// What operating systems and version control leave beside the students of a class.
pub fn is_litter(node: &Node) -> bool {
    let name = node.name.to_lowercase();
    if node.is_folder() {
        among("__macosx .git .hg .svn", &name)
    } else {
        file_clutter(&name) == Some(Clutter::Junk)
    }
}

/// Only the parts of a virtualenv are clutter, since students save their code beside them.
pub fn is_virtualenv(name: &str, children: &[Node]) -> bool {
    among("venv .venv", name) || children.iter().any(|child| child.name == "pyvenv.cfg")
}

pub fn is_virtualenv_part(name: &str) -> bool {
    among(VIRTUALENV_PARTS, &name.to_lowercase())
}

pub fn is_executable(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"\xcf\xfa\xed\xfe")
}

/// Whether it is named as code in a common language, as `Main.java` and `Main.java.txt` are.
pub fn is_source(name: &str) -> bool {
    let last = extension(name);
    among(SOURCE, &last) || (last == "txt" && among(SOURCE, &extension(split_extension(name).0)))
}

/// Whether it could be code in any language at all.
pub fn may_be_source(name: &str) -> bool {
    let stem = split_extension(name).0.to_lowercase();
    let is_other = is_media(name)
        || among(PROSE_AND_SETTINGS, &extension(name))
        || among("readme license makefile", &stem)
        || name.starts_with('.');
    is_source(name) || !is_other
}

pub fn is_media(name: &str) -> bool {
    among(MEDIA, &extension(name))
}

/// The name of an archive without its extension, or `None` for any other name.
pub fn archive_stem(name: &str) -> Option<&str> {
    let stem = among(ARCHIVES, &extension(name)).then(|| split_extension(name).0)?;
    Some(if extension(stem) == "tar" { split_extension(stem).0 } else { stem })
}

pub fn is_archive(name: &str) -> bool {
    archive_stem(name).is_some()
}

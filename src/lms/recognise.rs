//! Finds the folder that holds the students, inside whatever is wrapped round it, and the service
//! that laid it out. Users pass a download as they got it and never say where it is from.

use super::class_folder::ClassFolder;
use super::download::Download;
use super::matching::IdDirectory;
use super::service::Service;
use super::services::{SERVICES, plain};
use super::unknown_layout;
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::intake::{self, FileNode, OUTPUT_MARK, UnpackBudget};
use crate::rubric::Rubric;
use crate::text::SafeText;
use std::collections::HashSet;
use std::path::Path;

/// How many folders and archives may be wrapped round a download.
const MOST_WRAPPERS: usize = 4;

pub struct RecognisedDownload {
    pub service: &'static Service,
    pub download: Download,
}

/// What the students and the source files of a graded class are called.
pub struct ClassNames {
    pub students: IdDirectory,
    /// In lower case, with no extension.
    pub modules: HashSet<String>,
}

pub fn recognise(path: &Path, rubric: &Rubric) -> Result<RecognisedDownload> {
    let root = FileNode::open(path)?;
    if ClassFolder::outside(rubric).is_source(&root) {
        let why = "is one source file, not a class. Use `fairmark check` for one submission";
        return Err(Error::usage(format!("{} {why}", path.display())));
    }
    recognise_within(&root, path, rubric)
}

/// As [`recognise`], where `path` may also be one student's own folder, archive or file.
pub fn recognise_addition(
    path: &Path,
    rubric: &Rubric,
    names: &ClassNames,
    class_service: &Service,
) -> Result<RecognisedDownload> {
    // `.` has no name to be an id.
    let named = path.canonicalize().ok().filter(|_| path.file_name().is_none());
    let root = FileNode::open(named.as_deref().unwrap_or(path))?;
    let outside = ClassFolder::outside(rubric);
    let class_of_one = ClassFolder { nodes: vec![root.clone()], ..ClassFolder::outside(rubric) };
    let inside = outside.enter(&root, &mut UnpackBudget::for_class());
    let is_own_work = outside.is_source(&root)
        || !names.students.find(intake::id_of(&root.name)).is_empty()
        || matches!((class_service.read)(&class_of_one), Ok(Some(_)))
        || inside.is_ok_and(|folder| is_one_project(&folder, names));
    if is_own_work {
        return recognise_within(&FileNode::new_folder(String::new(), vec![root]), path, rubric);
    }
    recognise_within(&root, path, rubric)
}

/// A loose file is a student in a plain class, unless it is named as the assignment's files are.
fn is_one_project(folder: &ClassFolder, names: &ClassNames) -> bool {
    folder.work().into_iter().any(|node| {
        let stem = FileName::new(&node.name).stem().to_lowercase();
        node.name == "src" || (folder.is_source(node) && names.modules.contains(&stem))
    })
}

fn recognise_within(root: &FileNode, path: &Path, rubric: &Rubric) -> Result<RecognisedDownload> {
    let shown_path = path.display().to_string();
    let outside = ClassFolder::outside(rubric);
    let mut budget = UnpackBudget::for_class();
    let top = outside.enter(root, &mut budget);
    // From the outside in, each being the only work in the one before.
    let mut folders = vec![top.map_err(|failure| failure.about(&shown_path).into_error())?];
    loop {
        let innermost = &folders[folders.len() - 1];
        if let Some(mut found) = ask_each_service(innermost)? {
            note_what_was_passed_over(&folders, &mut found.download);
            return Ok(found);
        }
        if folders.len() > MOST_WRAPPERS {
            break;
        }
        let Some(wrapper) = sole_container(innermost) else { break };
        let Ok(inner) = innermost.enter(wrapper, &mut budget) else { break };
        folders.push(inner);
    }
    read_as_plain_class(root, &folders)
}

fn ask_each_service(folder: &ClassFolder) -> Result<Option<RecognisedDownload>> {
    for &service in SERVICES {
        if let Some(mut download) = (service.read)(folder)? {
            download.notices.insert(0, format!("Read as {}.", service.download_name));
            return Ok(Some(RecognisedDownload { service, download }));
        }
    }
    Ok(None)
}

/// The one folder or archive here, if nothing beside it could be a student's.
fn sole_container<'a>(folder: &'a ClassFolder) -> Option<&'a FileNode> {
    let [sole] = folder.work()[..] else { return None };
    if sole.barred().is_some() || folder.is_source(sole) { None } else { Some(sole) }
}

fn read_as_plain_class(root: &FileNode, folders: &[ClassFolder]) -> Result<RecognisedDownload> {
    // Zipping a class folder wraps it in one more, which is not a student.
    let is_zipped_folder = !root.is_folder() && folders.get(1).is_some_and(plain::looks_like_class);
    let depth = if is_zipped_folder { 1 } else { 0 };
    let mut download = plain::read(&folders[depth]);
    // An unknown service may wrap its files in a folder, which would pass for one student.
    for folder in &folders[depth..] {
        download.notices.extend(unknown_layout::check(folder)?);
    }
    download.notices.extend(wrapped_class_notice(&folders[depth + 1..]));
    note_what_was_passed_over(&folders[..=depth], &mut download);
    Ok(RecognisedDownload { service: &plain::SERVICE, download })
}

/// One student with subfolders looks just like a class inside one more folder.
fn wrapped_class_notice(inner: &[ClassFolder]) -> Option<String> {
    let last = inner.iter().position(plain::looks_like_class)?;
    let path: Vec<_> = inner[..=last].iter().map(|folder| folder.name.as_str()).collect();
    Some(format!(
        "`{}` is graded as one student's work. If it holds the class, grade that instead.",
        SafeText::line(&path.join("/"), 300)
    ))
}

/// `folders` ends with the one that holds the students.
fn note_what_was_passed_over(folders: &[ClassFolder], download: &mut Download) {
    // These get only a notice, since the results must not depend on where an output folder lies.
    for folder in folders.iter().filter(|folder| !folder.outputs.is_empty()) {
        download.notices.push(format!(
            "Not graded, since a {OUTPUT_MARK} inside marks an output folder: {}.",
            folder.outputs.join(", ")
        ));
    }
    let Some((_, wrappers)) = folders.split_last() else { return };
    for wrapper in wrappers {
        download.add_unassigned(wrapper.nodes.iter().filter(|node| !wrapper.is_work(node)));
    }
}

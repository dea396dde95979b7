//! Whose work is compared: the class's, and then the archive's.

use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::files;
use crate::intake::{self, Work, file_kinds};
use crate::lms::{self, ClassEntry};
use crate::results::Student;
use crate::rubric::Rubric;
use crate::text::{count, fold};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Of a solution's files, at least one in so many is named as the class's are.
const USUAL_PART_ONE_IN: usize = 3;

pub struct Entrant {
    pub id: String,
    /// Partners are one entrant, so they are never compared.
    pub student: Student,
    /// The ids, names and addresses of the student and of their partners.
    pub known_as: Vec<String>,
    origin: WorkOrigin,
}

enum WorkOrigin {
    InClass(Box<ClassEntry>),
    Solution(PathBuf),
}

impl Entrant {
    pub fn load(&self) -> Result<Work> {
        match &self.origin {
            WorkOrigin::InClass(entry) => entry.load(),
            WorkOrigin::Solution(path) => intake::read_submission(path),
        }
    }
}

/// Those who handed something in, with `prefix` before each id. `entries` are in order.
pub fn of_class(entries: Vec<ClassEntry>, prefix: &str) -> Vec<Entrant> {
    let known_as = |entry: &ClassEntry| {
        let partner =
            |id| entries.binary_search_by_key(&id, |it| &it.id).ok().map(|it| &entries[it]);
        let team = entry.student.partners.iter().filter_map(partner).chain([entry]);
        team.flat_map(|it| it.student.known_as().chain([&it.id])).cloned().collect::<Vec<_>>()
    };
    let names: Vec<_> = entries.iter().map(known_as).collect();
    let with_work = entries.into_iter().zip(names).filter(|(entry, _)| entry.may_have_work());
    let entrant = |(entry, known_as): (ClassEntry, _)| Entrant {
        id: format!("{prefix}{}", entry.id),
        student: entry.student.clone(),
        known_as,
        origin: WorkOrigin::InClass(Box::new(entry)),
    };
    with_work.map(entrant).collect()
}

/// Adds an earlier class or a known solution, and says which it was taken for. `modules` are the
/// folded names that the class's source files usually have.
pub fn add_archive(
    entrants: &mut Vec<Entrant>,
    path: &Path,
    rubric: &Rubric,
    modules: &HashSet<String>,
) -> Result<String> {
    let name = intake::printable(&files::last_part(&path.canonicalize().unwrap_or_default()));
    let label = unused_label(entrants, intake::id_of(&name));
    let is_one_file = path.is_file() && !file_kinds::is_archive(&name);
    let entries =
        if is_one_file { Vec::new() } else { lms::read_class(path, rubric, None)?.entries };
    if entries.len() > 1 && !are_one_solution(&entries, modules)? {
        let earlier = of_class(entries, &format!("{label}/"));
        let notice = format!("Read {} as {}.", path.display(), count(earlier.len(), "submission"));
        entrants.extend(earlier);
        return Ok(notice);
    }
    if let Work::Missing = intake::read_submission(path)? {
        return Err(Error::usage(format_args!("--archive {} has no files", path.display())));
    }
    let (student, origin) = (Student::default(), WorkOrigin::Solution(path.to_owned()));
    entrants.push(Entrant { id: label, student, known_as: Vec::new(), origin });
    Ok(format!("Read {} as one solution.", path.display()))
}

/// Whether they are a solution's files, and not submissions beside which a handout lies.
fn are_one_solution(entries: &[ClassEntry], modules: &HashSet<String>) -> Result<bool> {
    let is_usual = |path: &str| modules.contains(&module_of(path));
    let (parts, others): (Vec<_>, Vec<_>) =
        entries.iter().partition(|it| it.id == "src" || is_usual(&it.id));
    if parts.len() * USUAL_PART_ONE_IN < entries.len() {
        return Ok(false);
    }
    for other in others {
        if let Work::Handed(work) = other.load()?
            && work.files.iter().any(|file| is_usual(&file.path))
        {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn module_of(path: &str) -> String {
    fold(FileName::new(path).module())
}

fn unused_label(entrants: &[Entrant], name: &str) -> String {
    let (mut label, mut copy) = (format!("archive/{name}"), 1);
    let is_under = |id: &str, label: &str| {
        id.strip_prefix(label).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    while entrants.iter().any(|entrant| is_under(&entrant.id, &label)) {
        copy += 1;
        label = format!("archive/{name} ({copy})");
    }
    label
}

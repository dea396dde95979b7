//! A plan's files: what each declares, which includes which, and the text that the compiler gets.

use super::declarations::{CppFunction, Declarations};
use super::includes::{CppFileKind, IncludeLine, include_name, kind_of};
use super::syntax::SYNTAX;
use crate::error::Result;
use crate::file_name::FileName;
use crate::graph::reachable;
use crate::language::c_family::{includes, texts::texts};
use crate::language::shared::{Edits, Workspace};
use crate::results::Location;
use std::collections::{BTreeMap, BTreeSet};

/// A file is known by its position in the workspace.
pub struct CppFiles<'a> {
    pub workspace: &'a Workspace,
    pub texts: Vec<String>,
    pub declared: Vec<Declarations>,
    by_name: BTreeMap<String, Vec<usize>>,
    /// The files that each one includes.
    included: Vec<Vec<usize>>,
}

impl<'a> CppFiles<'a> {
    pub fn read(workspace: &'a Workspace) -> Result<Self> {
        let texts = texts(workspace);
        let declared = texts.iter().map(|text| Declarations::read(text, &SYNTAX)).collect();
        let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (file, copy) in workspace.files.iter().enumerate() {
            by_name.entry(include_name(&copy.path)).or_default().push(file);
        }
        let mut files = Self { workspace, texts, declared, by_name, included: Vec::new() };
        for file in files.all() {
            let lines = files.declared[file].includes.iter();
            let included = lines.filter_map(|line| files.resolve(line, Some(file))).collect();
            files.included.push(included);
        }
        let lines = files.declared.iter().flat_map(|declared| &declared.includes);
        let paths =
            |quoted| lines.clone().filter(move |it| it.is_quoted == quoted).map(|it| &*it.path);
        includes::mend(workspace, paths(true), include_name)?;
        includes::mend_provided(
            workspace,
            paths(false).filter(|it| it.contains('.')),
            include_name,
        )?;
        Ok(files)
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.texts.len()
    }

    pub fn path(&self, file: usize) -> &str {
        &self.workspace.files[file].path
    }

    pub fn kind(&self, file: usize) -> CppFileKind {
        kind_of(self.path(file))
    }

    pub fn place(&self, file: usize, line: u32) -> Location {
        Location::new(self.workspace.name_of(file), line)
    }

    /// Definitions and prototypes, each with its file.
    pub fn functions(&self) -> impl Iterator<Item = (usize, &CppFunction)> {
        let of_file = |file: usize| self.declared[file].functions.iter().map(move |it| (file, it));
        self.all().flat_map(of_file)
    }

    /// The file that a line of the file `from` means.
    pub fn resolve(&self, line: &IncludeLine, from: Option<usize>) -> Option<usize> {
        // Angle brackets find only the course's headers, and `<list>` is always the standard's.
        let is_course =
            |file: usize| self.workspace.files[file].source.is_provided && line.path.contains('.');
        let named = self.by_name.get(&include_name(&line.path))?.iter().copied();
        let named = named.filter(|file| line.is_quoted || is_course(*file));
        let folder = |file: usize| FileName::new(self.path(file)).folder();
        named.max_by_key(|file| from.map(folder) == Some(folder(*file)))
    }

    /// These files, and all that they include.
    pub fn reach(&self, files: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        reachable(files, |file| self.included[*file].clone())
    }

    /// The files that are compiled by themselves: no header, and none that another includes.
    pub fn units(&self) -> Vec<usize> {
        let included: BTreeSet<_> = self.included.iter().flatten().collect();
        let is_unit = |file: &usize| self.kind(*file) == CppFileKind::Unit;
        self.all().filter(|file| is_unit(file) && !included.contains(file)).collect()
    }

    /// What to include for a file's definitions: the header that includes it, or else itself.
    pub fn way_into(&self, file: usize) -> usize {
        let holds_it = |other: &usize| {
            self.kind(*other) == CppFileKind::Header && self.included[*other].contains(&file)
        };
        let is_header = self.kind(file) == CppFileKind::Header;
        self.all().find(holds_it).filter(|_| !is_header).unwrap_or(file)
    }

    /// The file whose `main` starts the program. A helper's wins.
    pub fn main_file(&self) -> Option<usize> {
        let programs = self.all().filter(|file| self.declared[*file].has_main);
        programs.min_by_key(|file| !self.workspace.files[*file].is_helper)
    }

    /// The text of each file with its edits, of which there is a set for each file or none at all.
    pub fn edited(&self, edits: Vec<Edits>) -> Vec<String> {
        let (mut edits, main_file) = (edits.into_iter(), self.main_file());
        let mut texts = Vec::new();
        for file in self.all() {
            let mut edits = edits.next().unwrap_or_default();
            // Two would not link.
            let mains = self.declared[file].functions.iter().filter(|function| function.is_main());
            for main in mains.filter(|_| main_file != Some(file)) {
                edits.insert(main.name_start, format!("fairmark_{file}_"));
                let body = main.body.clone().unwrap_or_default();
                if self.texts[file].get(body.clone()).is_some_and(|text| text.ends_with('}')) {
                    edits.insert(body.end - 1, " return 0; ");
                }
            }
            texts.push(edits.apply(&self.texts[file]));
        }
        texts
    }

    /// A function as it is written, up to the end of its parameters.
    pub fn header_of(&self, file: usize, function: &CppFunction) -> String {
        let written = self.texts[file].get(function.header.clone()).unwrap_or_default();
        written.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn include_line(&self, file: usize) -> String {
        format!("#include \"{}\"\n", self.path(file))
    }
}

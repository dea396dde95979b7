//! Gives each provided source the path at which the student's code looks for it.

use super::copies::ReplacedCopy;
use super::located::Located;
use crate::file_name::FileName;
use crate::language::Source;
use std::collections::HashMap;
use std::sync::Arc;

pub fn place_provided(located: &mut Located, replaced: &[ReplacedCopy]) {
    let (given, own): (Vec<_>, Vec<_>) = located.sources.iter().partition(|it| it.is_provided);
    let folder_module = located.language.spec.syntax.and_then(|syntax| syntax.names.folder_module);
    let folders = own.iter().map(|source| {
        let name = source.file_name();
        let stands_for_folder = folder_module == Some(name.module());
        if stands_for_folder { FileName::new(name.folder()).folder() } else { name.folder() }
    });
    let home = folders.min_by_key(|folder| parts(folder).len()).unwrap_or_default();
    let mut placed = HashMap::new();
    for source in given {
        let copies = replaced.iter().filter(|it| it.name == source.path && it.class.is_none());
        let mut folders = copies.map(|copy| FileName::new(&copy.path).folder());
        let name = source.file_name();
        let path = match folders.find(|folder| is_sought_in(folder, name, home, &own)) {
            Some(folder) => joined(folder, name.name()),
            None => joined(home, &source.path),
        };
        placed.insert(source.path.clone(), Arc::new(Source { path, ..Source::clone(source) }));
    }
    for source in located.every_source_mut().filter(|source| source.is_provided) {
        if let Some(moved) = placed.get(&source.path) {
            *source = Arc::clone(moved);
        }
    }
}

/// Whether the student's code gives the way to a copy that lies in another folder.
fn is_sought_in(folder: &str, name: FileName, home: &str, own: &[&Arc<Source>]) -> bool {
    let is_above = parts(home).starts_with(&parts(folder));
    let last = if is_above { ".." } else { FileName::new(folder).name() };
    let ways = ["/", ".", "::", " import "].map(|mark| format!("{last}{mark}{}", name.base()));
    folder != home && own.iter().any(|file| ways.iter().any(|way| file.text.contains(way)))
}

fn parts(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

/// `lab/src/main.x` for `lab/src` and `src/main.x`: the student has that folder already.
fn joined(folder: &str, path: &str) -> String {
    let (folder, path) = (parts(folder), parts(path));
    let shared = (0..path.len()).rfind(|&length| folder.ends_with(&path[..length])).unwrap_or(0);
    [&folder[..], &path[shared..]].concat().join("/")
}

//! What each of a plan's files would put in scope. A file is a position in the workspace.

use crate::graph::reachable;
use crate::language::c::copies::CCopies;
use crate::language::c::outline::include_name;
use crate::language::c_family::tokens::{is_name, nesting, tokens};
use std::collections::{BTreeMap, BTreeSet};

pub struct CFileNames<'a> {
    pub copies: &'a CCopies<'a>,
    by_include_name: BTreeMap<String, usize>,
    /// For each file, the names at its top level: functions, variables, types, constants, macros.
    outer: Vec<BTreeSet<&'a str>>,
    /// For each file, itself and all that it includes.
    reach: Vec<BTreeSet<usize>>,
    /// The functions whose bodies call each name.
    pub callers: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> CFileNames<'a> {
    pub fn new(copies: &'a CCopies<'a>) -> Self {
        let files = copies.workspace.files.iter();
        let mut names = Self {
            copies,
            by_include_name: files.map(|file| include_name(&file.path)).zip(0..).collect(),
            outer: Vec::new(),
            reach: Vec::new(),
            callers: BTreeMap::new(),
        };
        for (file, scan) in copies.scans.iter().enumerate() {
            names.outer.push(&outer_names(&copies.texts[file]) | &scan.macros);
            let reach = reachable([file], |includer| {
                let scan = &copies.scans[*includer];
                let quoted = scan.includes.iter().map(|path| names.included_by(path, true));
                let angled = scan.system_includes.iter().map(|path| names.included_by(path, false));
                quoted.chain(angled).flatten().collect::<Vec<_>>()
            });
            names.reach.push(reach);
            for function in &scan.functions {
                for pair in function.body.windows(3).filter(|three| three[2].text == "(") {
                    if !matches!(pair[0].text, "." | "->") {
                        names.callers.entry(pair[1].text).or_default().insert(function.name.text);
                    }
                }
            }
        }
        names
    }

    /// Only the course's headers are found between angle brackets.
    pub fn included_by(&self, path: &str, is_quoted: bool) -> Option<usize> {
        let file = *self.by_include_name.get(&include_name(path))?;
        (is_quoted || self.copies.workspace.files[file].source.is_provided).then_some(file)
    }

    /// These files, and all that they include.
    pub fn reach(&self, files: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        files.into_iter().flat_map(|file| &self.reach[file]).copied().collect()
    }

    pub fn includes(&self, includer: usize, file: usize) -> bool {
        self.reach[includer].contains(&file)
    }

    /// The files that have this name at their top level.
    pub fn holders(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.outer.len()).filter(move |file| self.outer[*file].contains(name))
    }

    /// Whether some file has this name for a thing of its own, and does not just wait for it.
    pub fn is_taken(&self, name: &str) -> bool {
        self.holders(name).any(|file| !self.copies.scans[file].declared.contains(name))
            || self.holders(name).any(|file| self.copies.scans[file].function(name).is_some())
    }
}

fn outer_names(text: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let (mut depth, mut is_in_enum, mut last) = (0, false, ["", ""]);
    for word in tokens(text).map(|token| token.text) {
        if depth == 0 {
            is_in_enum = word == "{" && last.contains(&"enum");
        }
        // As in `typedef int (*compare)(int, int)`.
        let is_bracketed = is_in_enum || last == ["(", "*"];
        if is_name(word) && (depth == 0 || (depth == 1 && is_bracketed)) {
            names.insert(word);
        }
        depth += nesting(word);
        last = [last[1], word];
    }
    names
}

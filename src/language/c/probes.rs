//! Writes the probes that see a function re-entered. They go into the text as it was written, so
//! lines keep their numbers, and take their types from the text as it is compiled.

use super::copies::CCopies;
use super::preprocessed::CompiledFunction;
use super::scan::{Scan, ScannedFunction};
use super::types::{Declared, Scalar};
use crate::language::c_family::tokens::string_literal;
use crate::language::shared::Edits;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

/// A probe is far longer than the least function, in memory and for the compiler.
pub const MOST_FUNCTIONS: usize = 30_000;

/// One function, about to get its probe.
struct ProbedFunction<'a> {
    written: &'a ScannedFunction<'a>,
    /// Its file's position in the workspace, and the student's name for that file.
    file: usize,
    path: &'a str,
    result: Declared,
}

/// Whether counting calls in and out would go wrong, for threads or jumps between functions.
pub fn would_be_misled(scan: &Scan) -> bool {
    let misleading = ["pthread_create", "thrd_create", "longjmp", "siglongjmp", "swapcontext"];
    misleading.iter().any(|name| scan.called.contains(name))
}

pub fn are_too_many(scans: &[Scan]) -> bool {
    scans.iter().map(|scan| scan.functions.len()).sum::<usize>() > MOST_FUNCTIONS
}

/// Whether [`place`] finds every function of the student's that is compiled.
pub fn reach_all(copies: &CCopies, functions: &[CompiledFunction]) -> bool {
    // The three ways in which `is_origin` can hold, each by its file.
    let (mut closed, mut placed, mut renamed) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for (file, scan) in copies.scans.iter().enumerate() {
        for written in &scan.functions {
            let name = written.name.text;
            placed.insert((file, name, written.line));
            closed.extend(written.is_closed.then_some((file, name)));
            renamed.extend(copies.is_macro(name).then_some((file, written.line)));
        }
    }
    for compiled in functions {
        let Some(file) = compiled.file else { continue };
        let (name, line) = (compiled.name.as_str(), compiled.line);
        let is_found = closed.contains(&(file, name))
            || placed.contains(&(file, name, line))
            || renamed.contains(&(file, line));
        if !is_found && copies.workspace.files[file].is_own() {
            return false;
        }
    }
    let mut files = copies.workspace.files.iter().zip(&copies.scans);
    files.all(|(file, scan)| !scan.is_partial || file.source.is_provided)
}

/// The edits for each file, which probe all of the student's functions but those named in `spared`.
pub fn place(copies: &CCopies, functions: &[CompiledFunction], spared: &[&str]) -> Vec<Edits> {
    let spared: BTreeSet<_> = spared.iter().collect();
    // The first of each name, and the first on each line.
    let (mut by_name, mut by_line) = (BTreeMap::new(), BTreeMap::new());
    for compiled in functions {
        by_name.entry((compiled.file, compiled.name.as_str())).or_insert(compiled);
        by_line.entry((compiled.file, compiled.line)).or_insert(compiled);
    }
    let mut all_edits = Vec::new();
    for (file, scan) in copies.scans.iter().enumerate() {
        let mut edits = Edits::default();
        for written in &scan.functions {
            if copies.workspace.files[file].is_own() && !spared.contains(&written.name.text) {
                let named = by_name.get(&(Some(file), written.name.text));
                let mut likely = named.into_iter().chain(by_line.get(&(Some(file), written.line)));
                let compiled = likely.find(|other| copies.is_origin(file, written, other)).copied();
                ProbedFunction::new(copies, file, written, compiled).add_to(&mut edits);
            }
        }
        all_edits.push(edits);
    }
    all_edits
}

impl<'a> ProbedFunction<'a> {
    fn new(
        copies: &'a CCopies,
        file: usize,
        written: &'a ScannedFunction,
        compiled: Option<&CompiledFunction>,
    ) -> Self {
        let result = match compiled {
            Some(compiled) => compiled.result.clone(),
            // It is dead, or a `#line` hides it. A type that is not spelled out is left alone.
            None => Declared::result(&written.returns),
        };
        Self { written, file, path: copies.workspace.name_of(file), result }
    }

    fn add_to(&self, edits: &mut Edits) {
        if let Some(open) = self.written.body.first() {
            edits.insert(open.end(), self.opening());
        }
    }

    fn opening(&self) -> String {
        let key = format!("<{}:{}>", self.file, self.written.name.start);
        let name = string_literal(&json!(self.written.name.text).to_string());
        let at = json!({ "file": self.path, "line": self.written.line });
        let at = string_literal(&at.to_string());
        let when_cut = self.result_when_cut_short();
        format!(
            " static struct fairmark_probe fairmark_probe = {{\"{key}\", {name}, {at}}}; \
             struct fairmark_probe *fairmark_call_of __attribute__((__cleanup__(fairmark_leave))) = \
             &fairmark_probe; \
             if (fairmark_enter(&fairmark_probe)) return {when_cut}; "
        )
    }

    fn result_when_cut_short(&self) -> String {
        match (self.result.scalar, self.result.depth) {
            (Scalar::Void, 0) => String::new(),
            (Scalar::Other, 0) => format!("({}){{0}}", self.result.base),
            _ => "0".to_owned(),
        }
    }
}

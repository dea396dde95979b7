//! How a set of scripts meets the student's files: which are read in ahead of it, and what of its
//! own source gives way to theirs. The compiler's complaints improve a first guess.

use super::complaints::{CComplaint, Culprit};
use super::file_names::CFileNames;
use super::pieces::{self, PieceRole, PreamblePiece};
use crate::graph::reachable;
use crate::language::c::outline::is_header;
use crate::language::c_family::tokens::free_names;
use crate::language::shared::scripts::ScriptSet;
use std::collections::BTreeSet;
use std::env::consts::OS;

pub struct Arrangement<'a> {
    pub pieces: Vec<PreamblePiece<'a>>,
    /// Files to include before the preamble, in order.
    pub read_in: Vec<usize>,
    /// Standard headers that the reference's own headers brought in, and the student's do not.
    pub standard_headers: BTreeSet<String>,
    /// The scenario's own functions and variables whose names the student has used too.
    pub renamed: BTreeSet<&'a str>,
    /// Set once all the pointers that do not fit are known to differ only in `const`.
    pub forgives_pointers: bool,
    /// Positions among the pieces.
    dropped: BTreeSet<usize>,
    /// What the steps and the preamble name, and do not define.
    wanted: BTreeSet<&'a str>,
    names: &'a CFileNames<'a>,
    units: &'a [usize],
}

impl<'a> Arrangement<'a> {
    pub fn new(set: &'a ScriptSet, names: &'a CFileNames, units: &'a [usize]) -> Self {
        let pieces = pieces::cut(set.preamble);
        let own: BTreeSet<&str> = pieces.iter().flat_map(PreamblePiece::defined).copied().collect();
        let steps = set.scripts.iter().flat_map(|(_, script)| &script.steps);
        let texts = steps.map(|step| step.code.as_str()).chain(pieces.iter().map(|it| it.text));
        let named: BTreeSet<&str> = texts.flat_map(free_names).map(|name| name.text).collect();
        let mut arrangement = Self {
            pieces,
            read_in: Vec::new(),
            standard_headers: BTreeSet::new(),
            renamed: own.iter().copied().filter(|name| names.is_taken(name)).collect(),
            forgives_pointers: false,
            dropped: BTreeSet::new(),
            wanted: &named - &own,
            names,
            units,
        };
        arrangement.read_in_unvouched();
        arrangement
    }

    fn read_in_unvouched(&mut self) {
        let scans = &self.names.copies.scans;
        let headers = self.names.reach(self.kept().filter_map(|(at, _)| self.file_of(at)));
        let declarations =
            self.pieces.iter().filter(|it| matches!(it.role, PieceRole::Declaration));
        let guessed: BTreeSet<&str> =
            declarations.flat_map(|piece| free_names(piece.text)).map(|name| name.text).collect();
        for name in self.wanted.clone() {
            let defines = |file: &usize| {
                scans[*file].function(name).is_some()
                    || (guessed.contains(name) && scans[*file].variables.contains(name))
            };
            let is_vouched = |file: &usize| {
                let takes_nothing =
                    scans[*file].function(name).is_some_and(|it| it.parameters.is_empty());
                let shared = headers.iter().filter(|header| self.names.includes(*file, **header));
                let mut prototypes = shared.flat_map(|header| &scans[*header].prototypes);
                headers.contains(file)
                    || prototypes
                        .any(|it| it.name.text == name && (takes_nothing || !it.has_open_list))
            };
            let definers: Vec<usize> = self.names.holders(name).filter(defines).collect();
            if !definers.iter().any(is_vouched) {
                self.read_in_one_of(&definers);
            }
        }
    }

    /// Puts one of the files in scope if none is yet. Says whether that changed anything.
    fn read_in_one_of(&mut self, files: &[usize]) -> bool {
        let in_scope = self.in_scope();
        !files.iter().any(|file| in_scope.contains(file))
            && files.iter().any(|file| self.read_in_with_unit(*file))
    }

    /// A file comes with the unit that includes it, which may prepare for it.
    fn read_in_with_unit(&mut self, file: usize) -> bool {
        let copies = self.names.copies;
        let units = self.units.iter().copied().filter(|unit| self.names.includes(*unit, file));
        let unit = units.min_by_key(|unit| copies.scans[*unit].function("main").is_some());
        let lone_header = is_header(&copies.workspace.files[file].path).then_some(file);
        let is_new = |it: &usize| !self.names.reach(self.read_in.clone()).contains(it);
        let Some(chosen) = unit.or(lone_header).filter(is_new) else { return false };
        self.read_in.push(chosen);
        // A header may have no guard against being included twice.
        let is_repeat =
            |at: &usize| self.file_of(*at).is_some_and(|it| self.names.includes(chosen, it));
        let repeats: Vec<usize> = (0..self.pieces.len()).filter(is_repeat).collect();
        self.dropped.extend(repeats);
        true
    }

    /// Says whether another try may do better.
    pub fn mend(&mut self, complaints: &[CComplaint]) -> bool {
        if complaints.iter().all(CComplaint::is_about_const) {
            return !complaints.is_empty() && !std::mem::replace(&mut self.forgives_pointers, true);
        }
        // After an error at file level, those in the steps may only follow from it.
        complaints.iter().filter(|it| self.mend_file_level(it)).count() > 0
            || complaints.iter().filter(|it| self.mend_scope(it)).count() > 0
    }

    fn mend_file_level(&mut self, complaint: &CComplaint) -> bool {
        match complaint.culprit {
            Culprit::Piece(at) => {
                let gives_way = match self.pieces[at].role {
                    PieceRole::Declaration => complaint.is_clash(),
                    PieceRole::Include(path, true) => self.names.included_by(path, true).is_none(),
                    _ => false,
                };
                gives_way && self.dropped.insert(at)
            }
            // It compiled in its own unit, or else it repeats what a file that was read in says.
            Culprit::File(file) => {
                let leads_there =
                    |at: &usize| self.file_of(*at).is_some_and(|it| self.names.includes(it, file));
                let include = self.kept().map(|(at, _)| at).find(leads_there);
                match include {
                    Some(at) if complaint.is_clash() && !self.read_in.is_empty() => {
                        self.dropped.insert(at)
                    }
                    Some(_) => self.read_in_with_unit(file),
                    None => false,
                }
            }
            _ => false,
        }
    }

    fn mend_scope(&mut self, complaint: &CComplaint) -> bool {
        if complaint.culprit == Culprit::Linker {
            return false;
        }
        if complaint.needs_whole_type() {
            let scans = &self.names.copies.scans;
            let serves = |unit: &&usize| {
                scans[**unit].functions.iter().any(|it| self.wanted.contains(it.name.text))
            };
            let unit = self.linked().iter().find(serves).copied();
            return unit.is_some_and(|unit| self.read_in_with_unit(unit));
        }
        let Some(name) = &complaint.lacks else { return false };
        let holders: Vec<usize> = self.names.holders(name).collect();
        match &complaint.standard_header {
            Some(header) if self.standard_headers.insert(header.clone()) => true,
            _ => self.read_in_one_of(&holders),
        }
    }

    pub fn kept(&self) -> impl Iterator<Item = (usize, &PreamblePiece<'a>)> {
        self.pieces.iter().enumerate().filter(|(at, _)| !self.dropped.contains(at))
    }

    /// The file that a piece includes.
    fn file_of(&self, piece: usize) -> Option<usize> {
        let PieceRole::Include(path, is_quoted) = self.pieces[piece].role else { return None };
        self.names.included_by(path, is_quoted)
    }

    fn in_scope(&self) -> BTreeSet<usize> {
        let included = self.kept().filter_map(|(at, _)| self.file_of(at));
        self.names.reach(included.chain(self.read_in.iter().copied()))
    }

    /// The paths that the preamble includes between quotes, or else between angle brackets.
    pub fn includes(&self, quoted: bool) -> impl Iterator<Item = &'a str> {
        self.pieces.iter().filter_map(move |piece| match piece.role {
            PieceRole::Include(path, is_quoted) if is_quoted == quoted => Some(path),
            _ => None,
        })
    }

    /// The units whose objects are needed.
    pub fn linked(&self) -> Vec<usize> {
        let in_scope = self.in_scope();
        self.units.iter().copied().filter(|unit| !in_scope.contains(unit)).collect()
    }

    pub fn flags(&self) -> Vec<String> {
        let scans = &self.names.copies.scans;
        // The compiler would work out a call of the student's `abs` or `strlen` for itself.
        let is_defined = |name: &&&str| {
            self.names.holders(name).any(|file| scans[file].function(name).is_some())
        };
        let defined = self.wanted.iter().filter(is_defined);
        let mut flags: Vec<String> = defined.map(|name| format!("-fno-builtin-{name}")).collect();
        // A header with definitions in it suits the student's one unit, and the scripts are a second.
        let shared = &self.in_scope() & &self.names.reach(self.linked());
        let defines =
            |file: &usize| !scans[*file].functions.is_empty() || !scans[*file].variables.is_empty();
        if shared.iter().any(defines) && OS != "macos" {
            flags.push("-Wl,--allow-multiple-definition".to_owned());
        }
        flags
    }

    /// A function, and all that call it in the end.
    pub fn leading_to<'n>(&'n self, function: &'n str) -> BTreeSet<&'n str> {
        let helpers = self.pieces.iter().filter_map(|piece| Some((piece.function()?, piece.text)));
        let helpers: Vec<(&str, BTreeSet<&str>)> =
            helpers.map(|(name, text)| (name, pieces::calls(text).collect())).collect();
        reachable([function], |name| {
            let own = helpers.iter().filter(|(_, calls)| calls.contains(name)).map(|it| it.0);
            // The scenario's helper is not the student's function of the same name.
            let theirs = self.names.callers.get(name).into_iter().flatten().copied();
            own.chain(theirs.filter(|it| !self.renamed.contains(it))).collect::<Vec<_>>()
        })
    }

    pub fn repairs(&self) -> Vec<String> {
        let missing = self.dropped.iter().filter_map(|at| match self.pieces[*at].role {
            PieceRole::Include(path, true) if self.file_of(*at).is_none() => Some(path),
            _ => None,
        });
        missing
            .map(|path| format!("{path}: not found, so the steps were compiled without it"))
            .collect()
    }
}

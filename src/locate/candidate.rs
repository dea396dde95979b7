//! A submitted file that may be source code, read once for all targets.

use super::naming::{NameRank, NameStyle};
use super::script_needs::definitions;
use crate::files;
use crate::language::{Language, Outline, Source, SourceLimit, notebook};
use crate::results::{Flag, FlagKind};
use crate::syntax::{ParseBudget, ScopeKind};
use crate::text::{SafeText, fold};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

const MOST_RIVALS: usize = 5;

#[derive(Clone)]
pub struct Candidate {
    pub language: Arc<Language>,
    pub source: Arc<Source>,
    pub(super) outline: Outline,
    pub(super) style: NameStyle,
    /// How it was saved, where that is not plain UTF-8 with LF.
    pub(super) saved_with: Vec<String>,
    /// It bears the name of some problem's module.
    pub(super) is_spoken_for: bool,
    /// The student has not touched it.
    pub(super) is_starter: bool,
    pub(super) testing: Testing,
    /// Set where it is past a limit. Its source is then empty, and its outline a guess.
    pub unread: Option<SourceLimit>,
    /// Set where its source does not hold the bytes that were handed in.
    pub(super) saved_sha256: Option<String>,
    /// Read on first need, since only scenarios ask.
    pub(super) definitions: OnceLock<BTreeMap<String, ScopeKind>>,
}

/// Whether a file is the student's own test of another, from least to most sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Testing {
    No,
    /// A beginner may well call their program `test`.
    Perhaps,
    Surely,
}

impl Candidate {
    /// Of the file as it was handed in.
    pub fn sha256(&self) -> String {
        self.saved_sha256.clone().unwrap_or_else(|| files::hash(&self.source.bytes))
    }

    /// Why no problem was built from it. It reads on from "left out, as".
    pub fn why_left_out(&self) -> String {
        match &self.unread {
            Some(limit) => format!("it {limit}"),
            None => "no problem needs it".to_owned(),
        }
    }

    /// Whether it is no surprise for this file to go unused.
    pub(super) fn is_spare(&self) -> bool {
        self.is_backup() || self.is_empty()
    }

    pub fn is_backup(&self) -> bool {
        self.style == NameStyle::Backup
    }

    pub(super) fn backup_doubt(&self) -> Option<Flag> {
        let reason = format!("Only a backup, {}, was found and graded.", self.shown());
        self.is_backup().then(|| Flag::new(FlagKind::Candidates, reason))
    }

    pub(super) fn is_own_work(&self) -> bool {
        !self.source.is_provided && !self.is_starter
    }

    /// What a scenario can use of it by name.
    pub(super) fn definitions(&self) -> &BTreeMap<String, ScopeKind> {
        self.definitions.get_or_init(|| {
            if self.has_classes() {
                let classes = self.outline.provides.iter();
                return classes.map(|name| (name.clone(), ScopeKind::Class)).collect();
            }
            let is_parsed = self.outline.unparsed.is_none();
            let parsed = is_parsed.then(|| definitions(&self.source.text, &self.language));
            let mut found = BTreeMap::from_iter(parsed.flatten().unwrap_or_default());
            // The outline may have methods too, but no syntax error hides a function from it.
            if found.is_empty()
                || self.is_notebook()
                || self.parses(&mut ParseBudget::default()) != Some(true)
            {
                let functions = self.outline.functions.iter();
                found.extend(functions.map(|own| (own.name.clone(), ScopeKind::Function)));
            }
            found
        })
    }

    pub(super) fn defines(&self, name: &str) -> bool {
        self.definitions().contains_key(name)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.unread.is_none() && self.source.text.trim().is_empty()
    }

    pub(super) fn shown(&self) -> SafeText {
        self.source.file_name().shown()
    }

    /// Where it defines the function, in any language's spelling.
    pub(super) fn line_of(&self, function: &str) -> Option<u32> {
        let function = fold(function);
        let found = self.outline.functions.iter().find(|own| fold(&own.name) == function)?;
        Some(found.line)
    }

    /// Whether its `main` would start a program that it was built into, as a helper's may.
    pub(super) fn can_start_others(&self) -> bool {
        let mut words = self.language.commands.iter().flat_map(|it| it.build.iter().chain(&it.run));
        self.outline.has_main && (self.outline.is_linked || words.any(|word| word == "{sources}"))
    }

    /// Whether its language names a module by a class inside it, and not by its file.
    pub(super) fn has_classes(&self) -> bool {
        self.outline.modules.is_some()
    }

    pub(super) fn declares(&self, module: &str) -> bool {
        self.outline.modules.as_ref().is_some_and(|declared| declared.iter().any(|it| it == module))
    }

    /// The names that it uses and does not provide.
    pub(super) fn needs(&self) -> impl Iterator<Item = &String> {
        self.outline.uses.difference(&self.outline.provides)
    }

    /// Whether it needs a name that `other` provides and it does not.
    pub(super) fn uses(&self, other: &Self) -> bool {
        self.language.name == other.language.name
            && (other.outline.provides.intersection(&self.outline.uses))
                .any(|name| !self.outline.provides.contains(name))
    }

    pub(super) fn rank(&self, modules: &[String]) -> NameRank<'_> {
        NameRank::of(&self.source.path, self.style, modules)
    }

    /// Whether the two differ in more than their spacing.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        self.unread.is_some()
            || other.unread.is_some()
            || !self.source.text.split_whitespace().eq(other.source.text.split_whitespace())
    }

    pub(super) fn is_notebook(&self) -> bool {
        notebook::is_notebook(&self.source.path)
    }

    /// Whether one is a notebook and the other has the same code, as its export does.
    fn has_same_cells(&self, other: &Self) -> bool {
        let code = |file: &Self| {
            let mut cells = [file.source.text.clone()];
            self.language.spec.clean_cells.inspect(|clean| clean(&mut cells));
            let lines = cells[0].lines().map(str::trim_end);
            let code = lines.filter(|line| !line.is_empty() && !line.trim_start().starts_with('#'));
            code.collect::<Vec<_>>().join("\n")
        };
        (self.is_notebook() || other.is_notebook())
            && self.unread.or(other.unread).is_none()
            && code(self) == code(other)
    }

    /// `None` where its language has no grammar, or it is past a limit.
    pub(super) fn parses(&self, budget: &mut ParseBudget) -> Option<bool> {
        let syntax = self.language.spec.syntax.filter(|_| self.unread.is_none())?;
        Some(!syntax.parse_within(&self.source.text, budget).ok()?.root_node().has_error())
    }

    /// A flag if this file was chosen over others that the student may have meant. A backup, a
    /// starter, a test or a mere copy is no rival. Nor is a draft: a file with a syntax error and a
    /// worse name for these `modules`, where this one has no such error.
    pub(super) fn rivalry(&self, others: &[&Self], modules: &[String]) -> Option<Flag> {
        if self.source.is_provided {
            return None;
        }
        let mut budget = ParseBudget::default();
        let mut is_sound = None;
        let mut is_draft = |other: &Self| {
            self.rank(modules).is_plainly_better(&other.rank(modules))
                && *is_sound.get_or_insert_with(|| self.parses(&mut budget) == Some(true))
                && other.parses(&mut budget) == Some(false)
        };
        let mut rivals = Vec::new();
        for other in others {
            if rivals.len() < MOST_RIVALS
                && !other.is_backup()
                && !other.is_starter
                && (other.testing != Testing::Surely || self.testing == Testing::Surely)
                && other.differs_from(self)
                && !other.has_same_cells(self)
                && !is_draft(other)
            {
                rivals.push(other.shown());
            }
        }
        if rivals.is_empty() {
            return None;
        }
        let reason = format!(
            "{} was graded, but {} could also be meant.",
            self.shown(),
            rivals.join(" or ")
        );
        Some(Flag::new(FlagKind::Candidates, reason))
    }
}

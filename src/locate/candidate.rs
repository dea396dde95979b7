//! A submitted file that may be source code, read once for all targets.

use super::naming::{NameRank, NameStyle, stem_mentions};
use crate::file_name::FileName;
use crate::language::{Language, Outline, Source};
use crate::results::{Flag, FlagKind};
use crate::text::{self, SafeText, fold};
use std::sync::Arc;

/// A file with no telling extension is not opened above this size.
const LARGEST_UNMARKED: usize = 1 << 20;
const MOST_RIVALS: usize = 5;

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
}

impl Candidate {
    /// The file in the first language that its name and text allow. `modules` are the whole rubric's.
    pub(super) fn read(
        path: &str,
        bytes: &[u8],
        languages: &[Arc<Language>],
        modules: &[String],
    ) -> Option<Self> {
        let mut readings = Vec::new();
        for language in languages {
            match NameStyle::of(FileName::new(path), &language.extensions) {
                Some(NameStyle::Unmarked) if bytes.len() > LARGEST_UNMARKED => {}
                Some(style) => readings.push((style, language)),
                None => {}
            }
        }
        if readings.is_empty() {
            return None;
        }
        readings.sort_by_key(|(style, _)| *style);

        let decoded = text::decode(bytes);
        let saved_with = decoded.differences();
        let source = Source {
            path: path.to_owned(),
            text: decoded.text,
            bytes: bytes.to_vec(),
            encoding: decoded.encoding,
        };
        let name = FileName::new(path);
        let has_modules_name = modules.iter().any(|module| fold(module) == fold(name.stem()));
        for (style, language) in readings {
            // A compiled program has no extension either.
            if style != NameStyle::Plain && source.text.contains('\0') {
                continue;
            }
            let outline = (language.spec.outline)(&source);
            let is_code =
                outline.unmistakable || (has_modules_name && !outline.functions.is_empty());
            if style != NameStyle::Unmarked || is_code {
                return Some(Self {
                    language: Arc::clone(language),
                    source: Arc::new(source),
                    outline,
                    style,
                    saved_with,
                    is_spoken_for: modules.iter().any(|module| stem_mentions(name, module)),
                    is_starter: false,
                });
            }
        }
        None
    }

    /// Whether it is no surprise for this file to go unused.
    pub(super) fn is_spare(&self) -> bool {
        self.is_backup() || self.is_empty()
    }

    pub(super) fn is_backup(&self) -> bool {
        self.style == NameStyle::Backup
    }

    pub(super) fn is_empty(&self) -> bool {
        self.source.text.trim().is_empty()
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

    /// Whether its language names a module by a class inside it, and not by its file.
    pub(super) fn has_classes(&self) -> bool {
        self.outline.modules.is_some()
    }

    pub(super) fn declares(&self, module: &String) -> bool {
        self.outline.modules.as_ref().is_some_and(|declared| declared.contains(module))
    }

    pub(super) fn provides(&self, name: &str, user: &Self) -> bool {
        self.language.name == user.language.name && self.outline.provides.contains(name)
    }

    /// Whether it needs a name that `other` provides and it does not.
    pub(super) fn uses(&self, other: &Self) -> bool {
        self.language.name == other.language.name
            && other.outline.provides.iter().any(|name| {
                self.outline.uses.contains(name) && !self.outline.provides.contains(name)
            })
    }

    pub(super) fn rank(&self, modules: &[String]) -> NameRank<'_> {
        NameRank::of(&self.source.path, self.style, modules)
    }

    /// Whether the two differ in more than their spacing.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        !self.source.text.split_whitespace().eq(other.source.text.split_whitespace())
    }

    /// A flag if this file was chosen over others that the student may have meant. A backup, a
    /// starter or a mere copy is no rival.
    pub(super) fn rivalry(&self, others: &[&Self]) -> Option<Flag> {
        let mut rivals = Vec::new();
        for other in others {
            if rivals.len() < MOST_RIVALS
                && !other.is_backup()
                && !other.is_starter
                && other.differs_from(self)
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

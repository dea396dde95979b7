//! The one gate through which a submitted file becomes source. What it lets in is within the limits
//! on source, all together. What it keeps out is known by its name and little else, which is enough
//! to tell whether a problem needs it.

use super::candidate::{Candidate, Testing};
use super::naming::{NameStyle, stem_mentions};
use super::shared_endings;
use crate::file_name::FileName;
use crate::files;
use crate::intake::SubmittedFile;
use crate::language::{Definition, Language, Outline, Source, SourceBudget, SourceLimit, notebook};
use crate::text::{self, fold};
use regex::bytes::Regex;
use std::sync::{Arc, OnceLock};

/// A file with no telling extension is not opened above this size.
const LARGEST_UNMARKED: usize = 1 << 20;
/// So little source is far from any limit, whatever the order in which it is read.
const SMALL: usize = 100_000;

pub struct SourceGate {
    languages: Vec<Arc<Language>>,
    /// Those of every target.
    modules: Vec<String>,
    functions: Vec<SoughtFunction>,
}

struct SoughtFunction {
    name: String,
    pattern: OnceLock<Option<Regex>>,
}

/// A file whose name allows some of the languages.
struct NamedFile<'a> {
    file: &'a SubmittedFile,
    /// The surest first. There is at least one.
    readings: Vec<(NameStyle, &'a Arc<Language>)>,
}

impl SourceGate {
    pub fn new(languages: &[Arc<Language>], modules: Vec<String>, functions: Vec<String>) -> Self {
        let wanted = |name| SoughtFunction { name, pattern: OnceLock::new() };
        let functions = functions.into_iter().map(wanted).collect();
        Self { languages: languages.to_vec(), modules, functions }
    }

    pub fn modules(&self) -> &[String] {
        &self.modules
    }

    /// The files that may be source, in their own order.
    pub fn read(&self, files: &[SubmittedFile]) -> Vec<Candidate> {
        let mut named: Vec<_> =
            files.iter().filter_map(|file| self.by_name(file)).zip(0..).collect();
        // The likeliest go first, so that a dataset or a copied library cannot use up their room.
        if named.iter().map(|(own, _)| own.file.bytes.len()).sum::<usize>() > SMALL {
            named.sort_by_cached_key(|(NamedFile { file, readings }, _)| {
                let is_wanted = self.names_a_module(&file.path)
                    || self.functions.iter().any(|function| function.may_be_in(&file.bytes));
                let (size, depth) = (file.bytes.len(), file.path.matches('/').count());
                (!is_wanted, readings[0].0, size > SMALL, depth, size)
            });
        }
        let mut budget = SourceBudget::default();
        let mut candidates = Vec::new();
        for (file, position) in named {
            let read = self.read_one(&file, &mut budget);
            let candidate = read.unwrap_or_else(|limit| self.unread(&file, limit));
            let readings = candidate.map(|first| self.in_each_language(first, &file, &mut budget));
            candidates.extend(readings.map(|readings| (position, readings)));
        }
        candidates.sort_by_key(|(position, _): &(usize, _)| *position);
        shared_endings::settle(candidates.into_iter().map(|(_, readings)| readings).collect())
    }

    /// The file as it was read, and in any other language whose ending it has just as plainly.
    fn in_each_language(
        &self,
        first: Candidate,
        file: &NamedFile,
        budget: &mut SourceBudget,
    ) -> Vec<Candidate> {
        let is_source = first.style != NameStyle::Unmarked && first.unread.is_none();
        let mut others = Vec::new();
        for &(style, language) in file.readings.iter().filter(|_| is_source) {
            if style == first.style && language.name != first.language.name {
                let outline = (language.spec.outline)(&first.source);
                if budget.charge_for(&outline).is_ok() {
                    others.push(Candidate {
                        language: Arc::clone(language),
                        outline,
                        ..first.clone()
                    });
                }
            }
        }
        [first].into_iter().chain(others).collect()
    }

    fn by_name<'a>(&'a self, file: &'a SubmittedFile) -> Option<NamedFile<'a>> {
        let mut readings = Vec::new();
        for language in &self.languages {
            match NameStyle::in_language(FileName::new(&file.path), language) {
                Some(NameStyle::Unmarked) if file.bytes.len() > LARGEST_UNMARKED => {}
                Some(style) => readings.push((style, language)),
                None => {}
            }
        }
        readings.sort_by_key(|(style, _)| *style);
        (!readings.is_empty()).then_some(NamedFile { file, readings })
    }

    fn names_a_module(&self, path: &str) -> bool {
        self.modules.iter().any(|module| stem_mentions(FileName::new(path), module))
    }

    /// The file in the first language that its name and text allow.
    fn read_one(
        &self,
        NamedFile { file, readings }: &NamedFile,
        budget: &mut SourceBudget,
    ) -> Result<Option<Candidate>, SourceLimit> {
        let (style, language) = readings[0];
        if let Some(clean) = language.spec.clean_cells
            && notebook::is_notebook(&file.path)
            && let saved = text::decode(&file.bytes).text
            && notebook::is_saved_as_one(&saved)
        {
            let read = notebook::as_source(&saved, &language.name, clean);
            let Some(text) = read.map_err(SourceLimit::Notebook)? else { return Ok(None) };
            budget.admit(&text)?;
            let source = Source::from_text(&file.path, &text);
            let outline = (language.spec.outline)(&source);
            budget.charge_for(&outline)?;
            let saved_sha256 = Some(files::hash(&file.bytes));
            return Ok(Some(Candidate {
                saved_sha256,
                ..self.candidate(language, style, source, outline)
            }));
        }
        budget.has_room_for(file.bytes.len())?;
        let decoded = text::decode(&file.bytes);
        budget.admit(&decoded.text)?;
        let saved_with = decoded.differences();
        let source = Source {
            is_provided: false,
            path: file.path.clone(),
            text: decoded.text,
            bytes: file.bytes.clone(),
            encoding: decoded.encoding,
        };
        let stem = fold(source.file_name().base());
        let has_modules_name = self.modules.iter().any(|module| fold(module) == stem);
        for &(style, language) in readings {
            // A compiled program has no extension either.
            if style != NameStyle::Plain && source.text.contains('\0') {
                continue;
            }
            let outline = (language.spec.outline)(&source);
            budget.charge_for(&outline)?;
            let is_code =
                outline.unmistakable || (has_modules_name && !outline.functions.is_empty());
            if style != NameStyle::Unmarked || is_code {
                let candidate = self.candidate(language, style, source, outline);
                return Ok(Some(Candidate { saved_with, ..candidate }));
            }
        }
        Ok(None)
    }

    /// Stands in for a file that there is no room for. `None` if nothing says that it is source.
    fn unread(
        &self,
        NamedFile { file, readings }: &NamedFile,
        limit: SourceLimit,
    ) -> Option<Candidate> {
        let &(style, language) = readings.first()?;
        let source = Source::from_text(&file.path, "");
        // This gives the names by which other files would ask for it.
        let mut outline = (language.spec.outline)(&source);
        if let Some(classes) = &mut outline.modules {
            classes.push(source.file_name().module().to_owned());
            outline.provides.extend(classes.iter().cloned());
        }
        for function in self.functions.iter().filter(|function| function.may_be_in(&file.bytes)) {
            outline.functions.push(Definition::new(&function.name, 1));
        }
        if style == NameStyle::Unmarked && outline.functions.is_empty() {
            return None;
        }
        let (unread, saved_sha256) = (Some(limit), Some(files::hash(&file.bytes)));
        Some(Candidate { unread, saved_sha256, ..self.candidate(language, style, source, outline) })
    }

    fn candidate(
        &self,
        language: &Arc<Language>,
        style: NameStyle,
        source: Source,
        outline: Outline,
    ) -> Candidate {
        Candidate {
            language: Arc::clone(language),
            is_spoken_for: self.names_a_module(&source.path),
            source: Arc::new(source),
            outline,
            style,
            saved_with: Vec::new(),
            is_starter: false,
            testing: Testing::No,
            unread: None,
            saved_sha256: None,
            definitions: OnceLock::new(),
        }
    }
}

impl SoughtFunction {
    /// Whether the bytes have the name, in any language's spelling, as a definition or a call would.
    fn may_be_in(&self, bytes: &[u8]) -> bool {
        let pattern = self.pattern.get_or_init(|| {
            let letters = fold(&self.name);
            let letters: Vec<_> = letters.chars().map(|c| regex::escape(&c.to_string())).collect();
            let name = format!("(?u:{})", letters.join("[_-]?"));
            Regex::new(&format!(r"(?i-u)\b{name}\s*[(<]|\bdef\w*\s+\(?{name}[\s)?!]")).ok()
        });
        pattern.as_ref().is_none_or(|pattern| pattern.is_match(bytes))
    }
}

//! Puts the course's `provided` files among a student's, in place of the student's copies of them.

use super::candidate::Candidate;
use super::copies::{self, ReplacedCopy};
use super::naming::NameStyle;
use super::reading::SourceGate;
use crate::file_name::FileName;
use crate::intake::{Submission, SubmittedFile};
use crate::language::{Language, Source};
use crate::rubric::ProvidedFile;
use crate::sandbox::InputFile;
use lazy_regex::regex;
use std::collections::BTreeSet;
use std::sync::Arc;

/// One target's provided files, by what they are for.
pub struct ProvidedSet {
    sources: Vec<Candidate>,
    libraries: Vec<InputFile>,
    data: Vec<InputFile>,
}

/// The files among which a target's are chosen.
#[derive(Default)]
pub struct FilePool {
    pub candidates: Vec<Candidate>,
    pub data: Vec<InputFile>,
    pub replaced: Vec<ReplacedCopy>,
}

impl ProvidedSet {
    pub fn read(files: &[ProvidedFile], languages: &[Arc<Language>]) -> Self {
        let mut set = Self { sources: Vec::new(), libraries: Vec::new(), data: Vec::new() };
        for ProvidedFile { file, .. } in files {
            let extension = FileName::new(&file.name).extension();
            let mut is_data = true;
            for language in languages.iter().filter(|it| it.extensions.contains(&extension)) {
                set.sources.extend(as_source(file, language));
                is_data = false;
            }
            if languages.iter().any(|language| is_library(file, language)) {
                set.libraries.push(file.clone());
            } else if is_data {
                set.data.push(file.clone());
            }
        }
        set
    }

    pub fn libraries_for(&self, language: &Language) -> Vec<InputFile> {
        self.libraries.iter().filter(|file| is_library(file, language)).cloned().collect()
    }

    pub fn pool(&self, submission: &Submission, own: &[Candidate]) -> FilePool {
        let mut pool = FilePool::default();
        // The names of the course's files that give way to the student's.
        let mut yielding = BTreeSet::new();
        let mut is_replaced = |copy: ReplacedCopy| {
            if copy.is_edited && submission.keeps_edited_copies {
                yielding.insert(copy.name);
                return false;
            }
            pool.replaced.push(copy);
            true
        };
        let asked_for = own.iter().flat_map(Candidate::needs).collect();
        let mut kept = Vec::new();
        for file in own {
            if copies::of_source(file, &self.sources, &asked_for).is_some_and(&mut is_replaced) {
                continue;
            }
            let mut file = file.clone();
            for (copy, span) in copies::pasted_classes(&file, &self.sources) {
                if is_replaced(copy) {
                    copies::blank_out(&mut file, span);
                }
            }
            self.link(&mut file);
            kept.push(file);
        }
        for copy in submission.files.iter().filter_map(|file| copies::of_data(file, &self.data)) {
            is_replaced(copy);
        }
        for given in self.sources.iter().filter(|given| !yielding.contains(&given.source.path)) {
            let mut given = given.clone();
            self.link(&mut given);
            kept.push(given);
        }
        let data = self.data.iter().filter(|file| !yielding.contains(&file.name));
        FilePool { candidates: kept, data: data.cloned().collect(), ..pool }
    }

    fn link(&self, file: &mut Candidate) {
        file.outline.uses.extend(self.also_used_by(&file.source.text, &file.language));
    }

    /// The names of the course's files that an outline cannot tell are used: those that the text
    /// includes as it would the system's, and all in a language whose imports are only guessed.
    pub fn also_used_by(&self, text: &str, language: &Language) -> Vec<String> {
        let included = regex!(r"(?m)^[ \t]*#[ \t]*include[ \t]*<(?:[^>\n]*/)?([^>/\n]+)>");
        let included: BTreeSet<&str> =
            included.captures_iter(text).map(|found| found.extract::<1>().1[0]).collect();
        let used = self.sources.iter().filter(|given| {
            language.commands.is_some() || included.contains(given.source.file_name().name())
        });
        used.flat_map(|given| given.outline.provides.iter().cloned()).collect()
    }
}

fn is_library(file: &InputFile, language: &Language) -> bool {
    language.spec.library_extensions.contains(&&*FileName::new(&file.name).extension())
}

fn as_source(file: &InputFile, language: &Arc<Language>) -> Option<Candidate> {
    let gate = SourceGate::new(std::slice::from_ref(language), Vec::new(), Vec::new());
    let read = gate.read(&[SubmittedFile { path: file.name.clone(), bytes: file.bytes.to_vec() }]);
    let read = read.into_iter().find(|read| read.style == NameStyle::Plain)?;
    let source = Arc::new(Source { is_provided: true, ..Source::clone(&read.source) });
    // The course's file may answer to more names than a student's would.
    let outline = (language.spec.outline)(&source);
    Some(Candidate { source, outline, saved_with: Vec::new(), ..read })
}

//! From a submission's files to its lexemes. It runs none of their code.

use super::code::{CodeFile, LexemeStanding, SubmittedCode};
use super::entrants::module_of;
use crate::intake::SubmittedFile;
use crate::language::{Language, Toolchain, notebook};
use crate::locate::{Candidate, SourceGate};
use crate::sandbox::{Confinement, Sandbox};
use crate::syntax::{ParseBudget, Syntax, read_lexemes};
use crate::text::SafeText;
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

/// Of all of one submission's files. One file has the limit that it has in grading.
const MOST_PARSE_STEPS: usize = 3_000_000;

pub struct CodeReader {
    pub languages: Vec<Arc<Language>>,
    gate: SourceGate,
    confinement: Option<Confinement>,
    /// One for each language, looked for only when a file needs it.
    toolchains: Vec<OnceLock<Option<Box<dyn Toolchain>>>>,
}

impl CodeReader {
    pub fn new(languages: &[Arc<Language>], confinement: Option<Confinement>) -> Self {
        Self {
            languages: languages.to_vec(),
            gate: SourceGate::new(languages, Vec::new(), Vec::new()),
            confinement,
            toolchains: languages.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Every lexeme starts as the student's own.
    pub fn read(&self, files: &[SubmittedFile]) -> SubmittedCode {
        let mut candidates = self.gate.read(files);
        // A header may come once for each language.
        candidates.dedup_by(|a, b| a.source.path == b.source.path);
        let module = |candidate: &Candidate| module_of(&candidate.source.path);
        let originals: HashSet<_> =
            candidates.iter().filter(|it| !it.is_backup()).map(module).collect();
        candidates.retain(|it| !it.is_backup() || !originals.contains(&module(it)));
        // So that a copied library cannot use up the room of the student's own files.
        candidates.sort_by_key(|candidate| candidate.source.text.len());
        let mut code = SubmittedCode::default();
        let mut steps = 0;
        for candidate in &candidates {
            if let Err(why) = self.add_file(candidate, &mut steps, &mut code) {
                let name = candidate.source.file_name().shown();
                code.unread.push(format!("{name} {why}, so it was not compared."));
            }
        }
        code.files.sort_by(|a, b| a.path.cmp(&b.path));
        code.unread.sort();
        code
    }

    /// The reason for a failure reads on from the file's name.
    fn add_file(
        &self,
        candidate: &Candidate,
        steps: &mut usize,
        code: &mut SubmittedCode,
    ) -> Result<(), String> {
        if let Some(limit) = candidate.unread {
            return Err(limit.to_string());
        }
        if *steps > MOST_PARSE_STEPS {
            return Err(crate::language::SourceLimit::ParseSteps.to_string());
        }
        let name = &candidate.language.name;
        let language = self.languages.iter().position(|it| it.name == *name);
        let (Some(language), Some(syntax)) = (language, candidate.language.spec.syntax) else {
            return Err(format!("is in {name}, whose grammar is not built in"));
        };
        let path = candidate.source.file_name().shown().to_string();
        let text = self.listing(candidate, language, syntax).unwrap_or_else(|| {
            code.unread.push(format!(
                "{path} could not be decoded by the toolchain for {name}, so only its plain text \
                 was compared."
            ));
            (syntax.copying.visible_text)(&candidate.source.text)
        });
        // Escaped now, so that a lexeme's place holds in the text that is shown.
        let text = String::from(SafeText::from(text));
        let mut budget = ParseBudget::default();
        let tree = syntax.parse_within(&text, &mut budget);
        *steps += budget.spent();
        let lexed = read_lexemes(syntax, &tree.map_err(|limit| limit.to_string())?, &text);
        let standings = vec![LexemeStanding::Own; lexed.lexemes.len()];
        let harmless_names = syntax.copying.harmless_names;
        code.files.push(CodeFile { path, language, harmless_names, text, lexed, standings });
        Ok(())
    }

    fn listing(&self, candidate: &Candidate, language: usize, syntax: &Syntax) -> Option<String> {
        if !(syntax.copying.needs_listing)(&candidate.source.text) {
            return Some((syntax.copying.visible_text)(&notebook::as_written(&candidate.source)));
        }
        let toolchain = self.toolchains[language].get_or_init(|| {
            let sandbox = Sandbox::choose_confined(self.confinement).ok()?;
            candidate.language.find_toolchain(&sandbox).ok()
        });
        toolchain.as_ref()?.listing(&candidate.source).ok()
    }
}

//! The names that a scenario or a suite may want from a submission, read from its text alone.

use crate::language::{Language, Script, Source, TestSuite};
use crate::syntax::{ParseBudget, ScopeKind};
use lazy_regex::regex;
use std::collections::BTreeSet;

#[derive(Default, Clone)]
pub struct ScriptNeeds {
    /// What its imports, includes and prototypes ask for, as `Outline::provides` spells it.
    pub imported: BTreeSet<String>,
    /// Its words, but for members and for what it defines itself.
    pub named: BTreeSet<String>,
    /// Those that look like variables of its own, and so are no reason to want a student's variable.
    pub bound: BTreeSet<String>,
}

impl ScriptNeeds {
    pub fn of(script: &Script, language: &Language) -> Self {
        let preamble = language.preamble_for(script);
        let steps: Vec<&str> = script.steps.iter().map(|step| step.code.as_str()).collect();
        let text = format!("{preamble}\n{}\n", steps.join("\n"));
        Self::of_text(&text, language).without(&preamble, language)
    }

    /// A student's tests may stand beside their own solution, whose names are still to be sought.
    pub fn of_suite(suite: &TestSuite, language: &Language) -> Self {
        let texts: Vec<String> =
            suite.sources.iter().map(|file| language.code_in_tests(file)).collect();
        let mut needs = Self::default();
        texts.iter().for_each(|text| needs.add(&Self::of_text(text, language)));
        if suite.is_students {
            return needs;
        }
        // A test may well be named for the module that it imports.
        let imported = needs.imported.clone();
        Self { imported, ..texts.iter().fold(needs, |needs, text| needs.without(text, language)) }
    }

    fn of_text(text: &str, language: &Language) -> Self {
        let outline = (language.spec.outline)(&Source::from_text("scenario", text));
        let mut needs = Self { imported: outline.uses, ..Self::default() };
        needs.read_words(&language.without_comments(text, &mut ParseBudget::default()));
        needs
    }

    /// Without what the text defines.
    fn without(mut self, text: &str, language: &Language) -> Self {
        for (name, _) in definitions(text, language).unwrap_or_default() {
            self.named.remove(&name);
            self.imported.remove(&name);
        }
        self
    }

    fn read_words(&mut self, code: &str) {
        let code = regex!(r#""(?:\\.|[^"\\\n])*""#).replace_all(code, "\"\"");
        let mut previous = "";
        for found in regex!(r"\w+").find_iter(&code) {
            let before = code[..found.start()].trim_end_matches(' ');
            let after = code[found.end()..].trim_start_matches(' ');
            // What follows the name of an imported module is no member of an object.
            let is_member = before.ends_with('.') && !self.imported.contains(previous);
            previous = found.as_str();
            if is_member || code[..found.start()].ends_with("->") {
                continue;
            }
            self.named.insert(found.as_str().to_owned());
            let follows_type = before
                .ends_with(|c: char| c.is_alphanumeric() || "_>*&".contains(c))
                && !before.ends_with(" new");
            let is_assigned = after.starts_with('=') && !after.starts_with("==");
            if is_assigned || (follows_type && after.starts_with([';', ':', '(', '{', '['])) {
                self.bound.insert(found.as_str().to_owned());
            }
        }
        // Some languages allow marks inside a name, as in `empty-stack?`.
        let whole = regex!(r#"[^\s()\[\]{}"',;`]+"#).find_iter(&code);
        let marked = whole
            .map(|found| found.as_str())
            .filter(|it| it.contains(['-', '?', '!', '%', '*', '=', '/']));
        self.named.extend(marked.map(str::to_owned));
    }

    pub fn add(&mut self, other: &Self) {
        self.imported.extend(other.imported.iter().cloned());
        self.named.extend(other.named.iter().cloned());
        self.bound.extend(other.bound.iter().cloned());
    }
}

/// What a text defines at file level. `None` where it cannot be parsed.
pub fn definitions(text: &str, language: &Language) -> Option<Vec<(String, ScopeKind)>> {
    let facts = language.spec.syntax?.facts(text, &mut ParseBudget::default()).ok()?;
    let is_outer =
        |index: usize| matches!(facts.scopes[index].kind, ScopeKind::File | ScopeKind::Module);
    let outer = facts.scopes.iter().filter(|scope| scope.parent.is_some_and(is_outer));
    Some(outer.map(|scope| (scope.name.clone(), scope.kind)).collect())
}

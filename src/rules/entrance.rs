//! Where cases come into a student's code: at a graded function, or at all that scenarios name.

use super::parsed_code::ParsedCode;
use crate::language::{Language, Script};
use crate::syntax::{Leads, Phrases, ScopeId, ScopeKind, WrittenName};
use lazy_regex::regex_is_match;
use std::collections::{BTreeMap, BTreeSet};

/// The sign of going through an object's items.
pub const ITERATION: &str = "for";

/// An operator or a word such as `len`, and the class of the object that it is used on. That is
/// `None` where it is not known.
pub type UsedSign = (String, Option<String>);

#[derive(Default, Clone)]
pub struct Entrance {
    pub is_scenario: bool,
    /// Without what may mean any of several overloads.
    pub sure: Leads,
    pub possible: Leads,
    pub signs: BTreeSet<UsedSign>,
    /// The members that scenarios read or set, and do not call.
    pub fields_used: BTreeSet<String>,
}

impl Entrance {
    pub fn at(code: &ParsedCode, roots: Vec<ScopeId>) -> Self {
        let mut entrance = Self::default();
        entrance.add(code, roots, false);
        entrance
    }

    pub fn of_scripts<'s>(
        code: &ParsedCode,
        language: &Language,
        scripts: impl Iterator<Item = &'s Script>,
    ) -> Self {
        let mut entrance = Self { is_scenario: true, ..Self::default() };
        let mut preambles = BTreeSet::new();
        for script in scripts {
            preambles.insert(language.preamble_for(script));
            entrance.read(code, script.steps.iter().map(|step| step.code.as_str()));
        }
        preambles.iter().for_each(|preamble| entrance.read(code, [preamble.as_str()].into_iter()));
        entrance
    }

    pub fn is_empty(&self) -> bool {
        self.possible.scopes.is_empty()
    }

    /// All that it names, whether or not a method's class is ever used.
    pub fn named(&self) -> impl Iterator<Item = ScopeId> {
        self.possible.scopes.iter().chain(&self.possible.methods).copied()
    }

    fn add(&mut self, code: &ParsedCode, definitions: Vec<ScopeId>, are_methods: bool) {
        let mut by_class = BTreeMap::<_, Vec<_>>::new();
        for id in definitions {
            let owner = code.program.parent(id).filter(|_| self.is_scenario);
            by_class.entry(owner.map(|up| &code.program.scope(up).name)).or_default().push(id);
        }
        for rivals in by_class.into_values() {
            let sure = (!code.program.are_overloads(&rivals)).then_some(&mut self.sure);
            for leads in sure.into_iter().chain([&mut self.possible]) {
                if are_methods { &mut leads.methods } else { &mut leads.scopes }.extend(&rivals);
            }
        }
    }

    /// Reads pieces of code that share their variables.
    fn read<'t>(&mut self, code: &ParsedCode, texts: impl Iterator<Item = &'t str>) {
        let mut pieces: Vec<Phrases> = Vec::new();
        for text in texts {
            // What a method gives, as in `for key in tree.keys()`, may be of any class.
            if regex_is_match!(r"\bfor\b[^;\n]*(?:\sin\s|:)\s*&?\w+(?:\.|->)\w+\(", text) {
                self.signs.insert((ITERATION.to_owned(), None));
            }
            pieces.push(code.syntax.phrases(text));
        }
        let mut variables = BTreeMap::new();
        for piece in &pieces {
            let assigned =
                piece.names().filter(|written| written.is_assigned && written.owner.is_none());
            for written in assigned {
                variables.entry(written.name).or_insert(None);
            }
            for typed in piece.typed_names(|name| code.is_class(name)) {
                variables.insert(typed.name, Some(typed.object_type().unwrap_or_default()));
            }
        }
        let mut seen = BTreeSet::new();
        for piece in &pieces {
            for written in piece.names() {
                let is_variable = written.owner.is_none() && variables.contains_key(written.name);
                if !is_variable && seen.insert(written.clone()) {
                    self.follow(code, &written);
                }
            }
            let is_object = |word: &str| variables.contains_key(word) || code.is_class(word);
            for (sign, object) in piece.signs_on_objects(&(0..usize::MAX), is_object) {
                let class = variables.get(object).copied().unwrap_or(Some(object));
                if class.is_none_or(|class| code.is_class(class)) {
                    self.signs.insert((sign.to_owned(), class.map(str::to_owned)));
                }
            }
        }
    }

    fn follow(&mut self, code: &ParsedCode, written: &WrittenName) {
        let program = &code.program;
        let fitting = |definitions: Vec<ScopeId>| {
            let fits = |id: &ScopeId| {
                program.scope(*id).arity.is_none_or(|takes| written.arguments == Some(takes))
            };
            let fit: Vec<ScopeId> = definitions.iter().copied().filter(fits).collect();
            if fit.is_empty() { definitions } else { fit }
        };
        let outer = program.outside_classes(written.name);
        self.add(code, program.classes(written.name).to_vec(), false);
        if code.is_class(written.name) {
            let constructors = written.is_called.then(|| code.constructors(written.name));
            return self.add(code, fitting(constructors.unwrap_or_default()), false);
        }
        let mut methods = program.methods(written.name).to_vec();
        if code.syntax.names.methods_are_apart {
            let is_function = |id: &ScopeId| program.scope(*id).kind == ScopeKind::Function;
            methods.retain(|id| is_function(id) == written.is_called);
        }
        let is_method = written.owner.is_some() || (written.is_called && outer.is_empty());
        if is_method && !methods.is_empty() {
            self.add(code, fitting(methods), true);
        } else if written.owner.is_none_or(|owner| program.has_module(owner)) {
            self.add(code, fitting(outer), false);
        }
        if written.owner.is_some() && !written.is_called {
            self.fields_used.insert(written.name.to_owned());
        }
    }
}

//! All that can run from an entrance: what is named, and the methods that run without being named.

use super::entrance::{Entrance, ITERATION};
use super::parsed_code::{CONSTRUCTOR, ParsedCode};
use crate::syntax::{Leads, ScopeId, ScopeKind};
use std::collections::{BTreeMap, BTreeSet};

/// A function inside another is looked through with each one round it.
const BYTES_PER_LOOKUP: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// By no call that may mean any of several overloads, and no sign on an object of unknown class.
    Sure,
    Possible,
}

struct UnnamedCalls<'a, 'c> {
    code: &'a ParsedCode<'c>,
    certainty: Certainty,
    /// The functions that each sign can run, less those that it has been found to.
    by_sign: BTreeMap<&'a str, Vec<ScopeId>>,
    followed: BTreeSet<(&'a str, Option<&'a str>)>,
}

pub fn reachable(
    code: &ParsedCode,
    entrance: &Entrance,
    certainty: Certainty,
) -> BTreeSet<ScopeId> {
    let program = &code.program;
    let is_sure = certainty == Certainty::Sure;
    let mut start = if is_sure { entrance.sure.clone() } else { entrance.possible.clone() };
    let is_followed = |own: &[ScopeId]| !is_sure || !program.are_overloads(own);
    if !entrance.is_scenario && !code.syntax.names.follows_signs_from_functions {
        let special =
            |id| Leads { scopes: program.special_methods(id).to_vec(), ..Leads::default() };
        return program.reachable(&start, is_followed, special);
    }
    let mut unnamed = UnnamedCalls::new(code, certainty);
    for (sign, class) in entrance.signs.iter().filter(|(_, class)| class.is_some() || !is_sure) {
        unnamed.follow(sign, class.as_deref(), &mut start);
    }
    program.reachable(&start, is_followed, |id| unnamed.from(id))
}

impl<'a, 'c> UnnamedCalls<'a, 'c> {
    fn new(code: &'a ParsedCode<'c>, certainty: Certainty) -> Self {
        let mut by_sign = BTreeMap::<_, Vec<_>>::new();
        for id in code.program.all() {
            for sign in code.program.scope(id).implied_by.iter().flatten() {
                by_sign.entry(sign.as_str()).or_default().push(id);
            }
        }
        Self { code, certainty, by_sign, followed: BTreeSet::new() }
    }

    /// With no `class`, the sign is taken to be used on an object of each.
    fn follow(&mut self, sign: &'a str, class: Option<&'a str>, leads: &mut Leads) {
        let code = self.code;
        let Some(functions) = self.by_sign.get_mut(sign) else { return };
        if !self.followed.insert((sign, class)) || !code.program.spend(functions.len()) {
            return;
        }
        let lineage = class.map(|class| code.lineage(class));
        functions.retain(|&id| match code.class_around(id).zip(lineage.as_ref()) {
            Some((owner, lineage)) if !lineage.contains(owner) => true,
            _ if code.program.is_method(id) => {
                leads.methods.push(id);
                false
            }
            _ => {
                leads.scopes.push(id);
                false
            }
        });
    }

    fn from(&mut self, id: ScopeId) -> Leads {
        let (code, mut leads) = (self.code, Leads::default());
        let scope = code.program.scope(id);
        if scope.kind == ScopeKind::Class {
            self.enter_class(id, &mut leads);
        }
        if scope.kind != ScopeKind::Function {
            return leads;
        }
        leads.methods.extend(self.overrides(id));
        // What gives an iterator leads to the iterator's own methods.
        if scope.implied_by.iter().flatten().any(|sign| sign == ITERATION) {
            self.follow(ITERATION, None, &mut leads);
        }
        if self.by_sign.is_empty() || !code.program.spend(scope.span.len() / BYTES_PER_LOOKUP) {
            return leads;
        }
        let class_of = |word: &'c str| match word {
            _ if code.syntax.names.self_words.contains(&word) => code.class_around(id),
            _ if code.is_class(word) => Some(word),
            _ => code.class_held_by(word),
        };
        let phrases = code.phrases(id.file);
        for (sign, object) in phrases.signs_on_objects(&scope.span, |it| class_of(it).is_some()) {
            self.follow(sign, class_of(object), &mut leads);
        }
        leads
    }

    /// Its other parts, its bases with their constructors, and what runs whenever it is used.
    fn enter_class(&self, id: ScopeId, leads: &mut Leads) {
        let program = &self.code.program;
        let class = program.scope(id);
        leads.scopes.extend(program.classes(&class.name));
        // A constructor of one argument may be for copying, which few cases do.
        let has_rivals = self.code.constructors(&class.name).len() > 1;
        let runs_always = |id: &&ScopeId| {
            let method = program.scope(**id);
            let may_copy = method.name == CONSTRUCTOR && method.arity == Some(1) && has_rivals;
            method.implied_by.as_ref().is_some_and(Vec::is_empty)
                && !(may_copy && self.certainty == Certainty::Sure)
        };
        leads.scopes.extend(program.members_of(id).iter().filter(runs_always));
        for path in &class.design.bases {
            let Some(base) = program.without_alias(id.file, path) else { continue };
            leads.scopes.extend(program.classes(base));
            let constructors = self.code.constructors(base);
            if constructors.len() == 1 || self.certainty == Certainty::Possible {
                leads.scopes.extend(constructors);
            }
        }
    }

    /// The methods that a call of this one may run in its place.
    fn overrides(&self, id: ScopeId) -> Vec<ScopeId> {
        let (code, method) = (self.code, self.code.program.scope(id));
        let owner = code.class_around(id).filter(|_| code.program.is_method(id));
        let Some(owner) = owner.filter(|_| method.name != CONSTRUCTOR) else { return Vec::new() };
        let mut others = code.program.methods(&method.name).to_vec();
        others.retain(|&other| {
            let inherits = |class| class != owner && code.lineage(class).contains(owner);
            code.program.scope(other).arity == method.arity
                && code.class_around(other).is_some_and(inherits)
        });
        others
    }
}

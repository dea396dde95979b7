//! Several files read together: what each name means, and what a function can reach.

use super::budget::{BYTES_PER_STEP, ParseBudget, ParseLimit};
use super::facts::{Import, NameUse, Scope, ScopeKind};
use super::grammar::Syntax;
use super::index::{NameIndex, ProgramFile, ScopeId};
use super::names::NameRules;
use crate::file_name::FileName;
use crate::graph;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

/// Definitions and imports that may be looked at in following names. Only many uses of a name that
/// has many meanings come near it.
pub const MOST_LOOKUPS: usize = 2_000_000;

pub struct Program {
    rules: &'static NameRules,
    files: Vec<ProgramFile>,
    index: NameIndex,
    lookups: Cell<usize>,
}

/// The file at which reading a program had to stop.
pub struct UnparsedFile {
    pub file: usize,
    pub limit: ParseLimit,
}

/// What a use refers to.
#[derive(Debug, Default)]
pub struct Meaning<'a> {
    /// The student's own definitions. There are several where overloads cannot be told apart.
    pub own: Vec<ScopeId>,
    /// The variable or class through which it is reached.
    pub holders: Vec<ScopeId>,
    /// Whether it is a member of a value whose type is not known.
    pub on_value: bool,
    /// The student's methods that it may be, with `on_value`.
    pub methods: Vec<ScopeId>,
    /// The full names that it may have in a library.
    pub outside: Vec<Vec<String>>,
    pub import: Option<&'a Import>,
}

/// Where some code leads.
#[derive(Debug, Default, Clone)]
pub struct Leads {
    pub scopes: Vec<ScopeId>,
    /// Each counts once its class has been entered.
    pub methods: Vec<ScopeId>,
}

/// What the first name of a path stands for.
enum NameBinding<'a> {
    Own(Vec<ScopeId>),
    Local,
    Imported { import: &'a Import, path: &'a [String] },
    Unknown,
}

impl Program {
    /// Reads files, each given as its path and its text.
    pub fn read<'a>(
        syntax: &'static Syntax,
        files: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, UnparsedFile> {
        let mut program = Self {
            rules: &syntax.names,
            files: Vec::new(),
            index: NameIndex::default(),
            lookups: Cell::new(0),
        };
        let mut budget = ParseBudget::default();
        for (file, (path, text)) in files.enumerate() {
            let module = FileName::new(path).imported_as(syntax.names.folder_module).to_owned();
            let facts =
                syntax.facts(text, &mut budget).map_err(|limit| UnparsedFile { file, limit })?;
            program.files.push(ProgramFile { module, facts });
        }
        program.index = NameIndex::of(&program.files);
        Ok(program)
    }

    /// Whether [`MOST_LOOKUPS`] has been passed. No answer given since then can be trusted.
    pub fn is_past_limit(&self) -> bool {
        self.lookups.get() > MOST_LOOKUPS
    }

    /// Says whether looking may go on.
    pub fn spend(&self, lookups: usize) -> bool {
        self.lookups.set(self.lookups.get().saturating_add(lookups));
        !self.is_past_limit()
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.files[id.file].facts.scopes[id.index]
    }

    pub fn imports(&self, file: usize) -> &[Import] {
        &self.files[file].facts.imports
    }

    pub fn all(&self) -> BTreeSet<ScopeId> {
        let mut all = BTreeSet::new();
        for (file, own) in self.files.iter().enumerate() {
            all.extend((0..own.facts.scopes.len()).map(|index| ScopeId { file, index }));
        }
        all
    }

    pub fn parent(&self, id: ScopeId) -> Option<ScopeId> {
        self.scope(id).parent.map(|index| ScopeId { index, ..id })
    }

    pub fn is_method(&self, id: ScopeId) -> bool {
        self.parent(id).is_some_and(|up| self.scope(up).kind == ScopeKind::Class)
    }

    /// Each declaration of a class of this name, and each extension of one.
    pub fn classes(&self, name: &str) -> &[ScopeId] {
        self.counted(self.index.classes(name))
    }

    pub fn has_class(&self, name: &str) -> bool {
        !self.index.classes(name).is_empty()
    }

    /// Whether a file, or a module inside one, goes by this name.
    pub fn has_module(&self, name: &str) -> bool {
        self.index.is_module(name) || self.rules.root_words.contains(&name)
    }

    /// The definitions of a name at the top level of any file or module.
    pub fn outside_classes(&self, name: &str) -> Vec<ScopeId> {
        [self.counted(self.index.at_top_level(name)), self.counted(self.index.in_modules(name))]
            .concat()
    }

    /// The last name of a path in some file, as it was before an import renamed it.
    pub fn without_alias<'a>(&'a self, file: usize, path: &'a [String]) -> Option<&'a str> {
        let import = match path {
            [name] => self.index.import(name, ScopeId::of_file(file)),
            _ => None,
        };
        let bound = import.and_then(|at| self.imports(file)[at].binds.as_ref());
        let path = bound.map_or(path, |(_, original)| original);
        path.last().map(String::as_str).filter(|_| self.spend(1))
    }

    pub fn members_of(&self, class: ScopeId) -> &[ScopeId] {
        self.counted(self.index.members_of(class))
    }

    /// The members of this name, in any class.
    pub fn methods(&self, name: &str) -> &[ScopeId] {
        self.counted(self.index.methods(name))
    }

    fn counted<'a>(&self, definitions: &'a [ScopeId]) -> &'a [ScopeId] {
        if self.spend(definitions.len()) { definitions } else { &[] }
    }

    pub fn are_overloads(&self, definitions: &[ScopeId]) -> bool {
        let Some((first, others)) = definitions.split_first() else { return false };
        let is_overload = |id: &ScopeId| {
            self.scope(*id).kind != ScopeKind::Class
                && self.scope(*id).name == self.scope(*first).name
                && self.parent(*id) == self.parent(*first)
        };
        self.rules.methods_are_apart && !others.is_empty() && others.iter().all(is_overload)
    }

    /// The scopes that can be entered from `start`. `unnamed` gives what a scope leads to without
    /// naming it, and `is_followed` says whether to go on to the definitions that a name may mean.
    pub fn reachable(
        &self,
        start: &Leads,
        is_followed: impl Fn(&[ScopeId]) -> bool,
        mut unnamed: impl FnMut(ScopeId) -> Leads,
    ) -> BTreeSet<ScopeId> {
        let mut entered = BTreeSet::new();
        // For each class not yet entered, those of its methods that some call may mean.
        let mut postponed: BTreeMap<ScopeId, Vec<ScopeId>> = BTreeMap::new();
        for &method in &start.methods {
            postponed.entry(self.parent(method).unwrap_or(method)).or_default().push(method);
        }
        graph::reachable(start.scopes.iter().copied(), |&id| {
            entered.insert(id);
            let Leads { scopes: mut next, mut methods } = unnamed(id);
            next.extend(self.parent(id).filter(|_| self.is_method(id)));
            next.extend(postponed.remove(&id).unwrap_or_default());
            for used in &self.scope(id).uses {
                let meaning = self.meaning(id, used);
                if is_followed(&meaning.own) {
                    next.extend(meaning.own);
                }
                next.extend(meaning.holders);
                methods.extend(meaning.methods);
            }
            for method in methods {
                match self.parent(method) {
                    Some(class) if entered.contains(&class) => next.push(method),
                    Some(class) => postponed.entry(class).or_default().push(method),
                    None => {}
                }
            }
            next
        })
    }

    /// Such as `__init__`.
    pub fn special_methods(&self, class: ScopeId) -> &[ScopeId] {
        self.index.special_methods(class)
    }

    pub fn meaning(&self, from: ScopeId, used: &NameUse) -> Meaning<'_> {
        let Some((first, rest)) = used.path.split_first().filter(|_| self.spend(0)) else {
            return Meaning::default();
        };
        let members_of_self = self.members_of_self(from, used);
        if !members_of_self.is_empty() {
            return Meaning { own: members_of_self, ..Meaning::default() };
        }
        match self.binding(from, first, used) {
            NameBinding::Own(own) if rest.is_empty() => Meaning { own, ..Meaning::default() },
            NameBinding::Own(holders) => {
                let own = self.qualified(&used.path, used);
                if own.is_empty() {
                    return self.on_value(holders, used);
                }
                Meaning { own, holders, ..Meaning::default() }
            }
            NameBinding::Local if rest.is_empty() => Meaning::default(),
            NameBinding::Local => self.on_value(Vec::new(), used),
            NameBinding::Imported { import, path } => {
                Meaning { import: Some(import), ..self.global(vec![self.joined(path, rest)], used) }
            }
            NameBinding::Unknown => {
                if self.rules.methods_see_members && rest.is_empty() && used.called {
                    let inherited = self.on_value(Vec::new(), used);
                    if !inherited.methods.is_empty() {
                        return inherited;
                    }
                }
                // It may come from any import that brings in every name.
                let mut paths = vec![used.path.clone()];
                for &import in self.index.wildcards(from.file) {
                    paths.push(self.joined(&self.imports(from.file)[import].path, &used.path));
                }
                self.global(paths, used)
            }
        }
    }

    fn joined(&self, start: &[String], end: &[String]) -> Vec<String> {
        let size = start.iter().chain(end).map(|name| 1 + name.len() / BYTES_PER_STEP).sum();
        if self.spend(size) { [start, end].concat() } else { Vec::new() }
    }

    /// What `self.name` means in the class around `from`; empty for any other use.
    fn members_of_self(&self, from: ScopeId, used: &NameUse) -> Vec<ScopeId> {
        if let [owner, member] = &used.path[..]
            && self.rules.self_words.contains(&owner.as_str())
            && let Some(class) =
                self.ancestors(from).find(|id| self.scope(*id).kind == ScopeKind::Class)
        {
            return self.members(&self.scope(class).name, member, used);
        }
        Vec::new()
    }

    /// The scope itself, and then those around it.
    pub fn ancestors(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |id| self.parent(*id).filter(|_| self.spend(1)))
    }

    /// Those of some definitions of `name` that are of the kind that `used` can mean.
    fn meant(&self, definitions: &[ScopeId], name: &str, used: &NameUse) -> Vec<ScopeId> {
        if !self.spend(definitions.len()) {
            return Vec::new();
        }
        let is_called = used.called && used.path.last().is_some_and(|last| last == name);
        let mut named = Vec::new();
        for &id in definitions {
            let scope = self.scope(id);
            let is_wrong_kind =
                self.rules.methods_are_apart && is_called != (scope.kind == ScopeKind::Function);
            let is_other_overload =
                scope.arity.zip(used.arguments).is_some_and(|(takes, given)| takes != given);
            if !is_wrong_kind && !is_other_overload {
                named.push(id);
            }
        }
        named
    }

    /// Looks for the name from the innermost scope outward, and then in the other files.
    fn binding(&self, from: ScopeId, name: &str, used: &NameUse) -> NameBinding<'_> {
        // An empty name stands for an expression, and `this` is a keyword that no scope binds.
        if name.is_empty() || name == "this" {
            return NameBinding::Local;
        }
        let can_be_variable =
            !(self.rules.methods_are_apart && used.called && used.path.len() == 1);
        for id in self.ancestors(from) {
            let scope = self.scope(id);
            if scope.kind == ScopeKind::Class && !self.rules.methods_see_members && id != from {
                continue;
            }
            let mut own = self.meant(self.index.in_scope(name, id), name, used);
            own.retain(|found| !self.is_set_too_late(*found, from, used));
            if !own.is_empty() {
                if self.scope(from).kind == ScopeKind::Function {
                    self.drop_replaced(&mut own);
                }
                return NameBinding::Own(own);
            }
            if can_be_variable && scope.locals.contains(name) {
                return NameBinding::Local;
            }
            if let Some(import) = self.index.import(name, id).map(|at| &self.imports(id.file)[at])
                && let Some((_, path)) = &import.binds
            {
                return NameBinding::Imported { import, path };
            }
        }
        if !self.rules.files_share_names {
            return NameBinding::Unknown;
        }
        let shared = self.meant(self.index.at_top_level(name), name, used);
        if shared.is_empty() { NameBinding::Unknown } else { NameBinding::Own(shared) }
    }

    /// Of one scope's definitions of a name, drops each function that a later one replaces.
    pub fn drop_replaced(&self, definitions: &mut Vec<ScopeId>) {
        if self.rules.assigns_in_order {
            let is_function = |id: &ScopeId| self.scope(*id).kind == ScopeKind::Function;
            let last = definitions.iter().copied().rfind(is_function);
            definitions.retain(|id| !is_function(id) || Some(*id) == last);
        }
    }

    /// Whether a variable gets its value only after this call, as in `max = max(xs)`.
    fn is_set_too_late(&self, value: ScopeId, from: ScopeId, used: &NameUse) -> bool {
        let [name] = &used.path[..] else { return false };
        if !self.rules.assigns_in_order
            || self.scope(value).kind != ScopeKind::Value
            || !used.called
            || self.scope(from).in_lambdas.contains(name)
        {
            return false;
        }
        let runs_in_order =
            self.ancestors(from).all(|id| self.scope(id).kind != ScopeKind::Function);
        (runs_in_order && used.line < self.scope(value).line) || self.calls_into(value, from)
    }

    /// Whether `start` is `goal`, or calls it by way of functions in the same file.
    fn calls_into(&self, start: ScopeId, goal: ScopeId) -> bool {
        graph::reachable([start], |&id| self.called_at_once(id)).contains(&goal)
    }

    /// The functions of its own file that a scope calls by a plain name, outside its lambdas.
    fn called_at_once(&self, caller: ScopeId) -> Vec<ScopeId> {
        let scope = self.scope(caller);
        let mut callees = Vec::new();
        if !self.spend(scope.uses.len()) {
            return callees;
        }
        for used in &scope.uses {
            if let [name] = &used.path[..]
                && used.called
                && !scope.in_lambdas.contains(name)
            {
                callees.extend(self.meant(self.index.functions_in(name, caller.file), name, used));
            }
        }
        callees
    }

    /// The definitions of `name` in any class, module or file called `owner`.
    fn members(&self, owner: &str, name: &str, used: &NameUse) -> Vec<ScopeId> {
        if !self.spend(0) {
            return Vec::new();
        }
        let mut members = self.index.members(owner, name).to_vec();
        if self.rules.root_words.contains(&owner) {
            members.extend(self.index.at_top_level(name));
            members.sort();
            members.dedup();
        }
        self.meant(&members, name, used)
    }

    fn qualified(&self, path: &[String], used: &NameUse) -> Vec<ScopeId> {
        match path {
            [.., owner, name] => self.members(owner, name, used),
            _ => Vec::new(),
        }
    }

    fn global(&self, paths: Vec<Vec<String>>, used: &NameUse) -> Meaning<'_> {
        let own: Vec<_> = paths.iter().flat_map(|path| self.qualified(path, used)).collect();
        let outside = if own.is_empty() { paths } else { Vec::new() };
        Meaning { own, outside, ..Meaning::default() }
    }

    fn on_value(&self, holders: Vec<ScopeId>, used: &NameUse) -> Meaning<'_> {
        let name = used.path.last().map_or("", String::as_str);
        let methods = self.meant(self.index.methods(name), name, used);
        Meaning { holders, on_value: true, methods, ..Meaning::default() }
    }
}

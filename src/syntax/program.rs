//! Several files read together: what each name means, and what a function can reach.

use super::facts::{Facts, Import, NameUse, Scope, ScopeKind};
use super::grammar::Syntax;
use super::names::NameRules;
use crate::file_name::FileName;
use crate::graph;
use std::collections::{BTreeMap, BTreeSet};

/// A scope of one of a program's files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScopeId {
    pub file: usize,
    /// Its place in the file's [`Facts::scopes`].
    pub index: usize,
}

impl ScopeId {
    /// The top level of a file.
    pub fn of_file(file: usize) -> Self {
        Self { file, index: 0 }
    }

    pub fn is_file(self) -> bool {
        self.index == 0
    }
}

pub struct Program {
    rules: &'static NameRules,
    files: Vec<ProgramFile>,
    by_name: BTreeMap<String, Vec<ScopeId>>,
}

struct ProgramFile {
    /// The name by which the other files know it.
    module: String,
    facts: Facts,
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
    ) -> Self {
        let mut program =
            Self { rules: &syntax.names, files: Vec::new(), by_name: BTreeMap::new() };
        for (path, text) in files {
            let module = FileName::new(path).imported_as(syntax.names.folder_module).to_owned();
            program.files.push(ProgramFile { module, facts: syntax.facts(text) });
        }
        for id in program.all() {
            program.by_name.entry(program.scope(id).name.clone()).or_default().push(id);
        }
        program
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

    fn is_method(&self, id: ScopeId) -> bool {
        self.parent(id).is_some_and(|up| self.scope(up).kind == ScopeKind::Class)
    }

    /// The scopes that running `roots` can enter. A method counts once its class has been named.
    pub fn reachable(&self, roots: Vec<ScopeId>) -> BTreeSet<ScopeId> {
        let mut entered = BTreeSet::new();
        // For each class not yet entered, those of its methods that some call may mean.
        let mut postponed: BTreeMap<ScopeId, Vec<ScopeId>> = BTreeMap::new();
        graph::reachable(roots, |&id| {
            entered.insert(id);
            let mut next = self.entered_with(id);
            next.extend(postponed.remove(&id).unwrap_or_default());
            for used in &self.scope(id).uses {
                let meaning = self.meaning(id, used);
                next.extend(meaning.own);
                next.extend(meaning.holders);
                for method in meaning.methods {
                    match self.parent(method) {
                        Some(class) if entered.contains(&class) => next.push(method),
                        Some(class) => postponed.entry(class).or_default().push(method),
                        None => {}
                    }
                }
            }
            next
        })
    }

    /// What runs without being named: a method's class, and a class's special methods, such as
    /// `__init__`.
    fn entered_with(&self, id: ScopeId) -> Vec<ScopeId> {
        let mut entered = Vec::new();
        if self.scope(id).kind == ScopeKind::Class {
            for (index, member) in self.files[id.file].facts.scopes.iter().enumerate() {
                if member.parent == Some(id.index) && member.name.ends_with("__") {
                    entered.push(ScopeId { index, ..id });
                }
            }
        } else if self.is_method(id) {
            entered.extend(self.parent(id));
        }
        entered
    }

    pub fn meaning(&self, from: ScopeId, used: &NameUse) -> Meaning<'_> {
        let Some((first, rest)) = used.path.split_first() else { return Meaning::default() };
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
                Meaning { import: Some(import), ..self.global(vec![[path, rest].concat()], used) }
            }
            NameBinding::Unknown => {
                // It may come from any import that brings in every name.
                let mut paths = vec![used.path.clone()];
                for import in self.imports(from.file).iter().filter(|import| import.binds.is_none())
                {
                    paths.push([&import.path[..], &used.path[..]].concat());
                }
                self.global(paths, used)
            }
        }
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
    fn ancestors(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |id| self.parent(*id))
    }

    /// The definitions of `name`, anywhere, that are of the kind that `used` can mean.
    fn named(&self, name: &str, used: &NameUse) -> Vec<ScopeId> {
        let is_called = used.called && used.path.last().is_some_and(|last| last == name);
        let mut named = Vec::new();
        for &id in self.by_name.get(name).into_iter().flatten() {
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
        let mut named = self.named(name, used);
        for id in self.ancestors(from) {
            let scope = self.scope(id);
            if scope.kind == ScopeKind::Class && !self.rules.methods_see_members && id != from {
                continue;
            }
            let mut own = named.clone();
            own.retain(|found| {
                self.parent(*found) == Some(id) && !self.is_set_too_late(*found, from, used)
            });
            if !own.is_empty() {
                return NameBinding::Own(own);
            }
            if can_be_variable && scope.locals.contains(name) {
                return NameBinding::Local;
            }
            for import in self.imports(id.file) {
                if let Some((bound, path)) = &import.binds
                    && import.scope == id.index
                    && bound == name
                {
                    return NameBinding::Imported { import, path };
                }
            }
        }
        named.retain(|id| self.parent(*id).is_some_and(ScopeId::is_file));
        if self.rules.files_share_names && !named.is_empty() {
            NameBinding::Own(named)
        } else {
            NameBinding::Unknown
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
        for used in &scope.uses {
            if let [name] = &used.path[..]
                && used.called
                && !scope.in_lambdas.contains(name)
            {
                callees.extend(self.named(name, used));
            }
        }
        callees.retain(|id| id.file == caller.file && self.scope(*id).kind == ScopeKind::Function);
        callees
    }

    /// The definitions of `name` in any class, module or file called `owner`.
    fn members(&self, owner: &str, name: &str, used: &NameUse) -> Vec<ScopeId> {
        let mut members = self.named(name, used);
        members.retain(|id| self.parent(*id).is_some_and(|parent| self.goes_by(parent, owner)));
        members
    }

    fn goes_by(&self, id: ScopeId, name: &str) -> bool {
        match self.scope(id).kind {
            ScopeKind::File => {
                self.files[id.file].module == name || self.rules.root_words.contains(&name)
            }
            ScopeKind::Class | ScopeKind::Module => self.scope(id).name == name,
            ScopeKind::Function | ScopeKind::Value => false,
        }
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
        let mut methods = self.named(used.path.last().map_or("", String::as_str), used);
        methods.retain(|id| self.is_method(*id));
        Meaning { holders, on_value: true, methods, ..Meaning::default() }
    }
}

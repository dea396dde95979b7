//! Several files read together: what each name means, and what a function can reach.

use super::facts::{Facts, Import, NameUse, Scope, ScopeKind};
use super::grammar::Syntax;
use super::names::NameRules;
use crate::file_name::FileName;
use crate::graph;
use std::collections::{BTreeMap, BTreeSet};

/// A file's position, and a scope's within it.
pub type ScopeId = (usize, usize);

pub struct Program {
    rules: &'static NameRules,
    /// The name of each file as a module, and its facts.
    files: Vec<(String, Facts)>,
    by_name: BTreeMap<String, Vec<ScopeId>>,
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

enum Binding<'a> {
    Own(Vec<ScopeId>),
    Local,
    Imported(&'a Import, &'a [String]),
    Unknown,
}

impl Program {
    /// Reads files, each given as its path and its text.
    pub fn read<'a>(
        syntax: &'static Syntax,
        files: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let files = files
            .map(|(path, text)| (imported_as(path, &syntax.names), syntax.facts(text)))
            .collect();
        let mut program = Self { rules: &syntax.names, files, by_name: BTreeMap::new() };
        for id in program.all() {
            program.by_name.entry(program.scope(id).name.clone()).or_default().push(id);
        }
        program
    }

    pub fn scope(&self, (file, index): ScopeId) -> &Scope {
        &self.files[file].1.scopes[index]
    }

    pub fn imports(&self, file: usize) -> &[Import] {
        &self.files[file].1.imports
    }

    pub fn all(&self) -> BTreeSet<ScopeId> {
        let files = self.files.iter().enumerate();
        files
            .flat_map(|(file, (_, facts))| (0..facts.scopes.len()).map(move |i| (file, i)))
            .collect()
    }

    pub fn parent(&self, id: ScopeId) -> Option<ScopeId> {
        self.scope(id).parent.map(|parent| (id.0, parent))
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

    /// What runs without being named: a method's class, and a class's special methods.
    fn entered_with(&self, id: ScopeId) -> Vec<ScopeId> {
        let scope = self.scope(id);
        let class = self.parent(id).filter(|up| self.scope(*up).kind == ScopeKind::Class);
        let is_special = |member: &ScopeId| {
            self.parent(*member) == Some(id) && self.scope(*member).name.ends_with("__")
        };
        match scope.kind {
            ScopeKind::Class => self.all().into_iter().filter(is_special).collect(),
            _ => class.into_iter().collect(),
        }
    }

    pub fn meaning(&self, from: ScopeId, used: &NameUse) -> Meaning<'_> {
        let Some((first, rest)) = used.path.split_first() else { return Meaning::default() };
        let is_self = self.rules.self_words.contains(&first.as_str());
        if let (true, [member]) = (is_self, rest) {
            let class = self.ancestors(from).find(|id| self.scope(*id).kind == ScopeKind::Class);
            let own = class.map(|class| self.members(&self.scope(class).name, member, used));
            if let Some(own) = own.filter(|own| !own.is_empty()) {
                return Meaning { own, ..Meaning::default() };
            }
        }
        let binding = match first.as_str() {
            "" | "this" => Binding::Local,
            _ => self.binding(from, first, used),
        };
        match binding {
            Binding::Own(own) if rest.is_empty() => Meaning { own, ..Meaning::default() },
            Binding::Local if rest.is_empty() => Meaning::default(),
            Binding::Local => self.on_value(Vec::new(), used),
            Binding::Own(holders) => match self.qualified(&used.path, used) {
                own if own.is_empty() => self.on_value(holders, used),
                own => Meaning { own, holders, ..Meaning::default() },
            },
            Binding::Imported(import, path) => {
                Meaning { import: Some(import), ..self.global(vec![[path, rest].concat()], used) }
            }
            Binding::Unknown => {
                let open = self.imports(from.0).iter().filter(|import| import.binds.is_none());
                let mut paths = vec![used.path.clone()];
                paths.extend(open.map(|import| [&import.path[..], &used.path[..]].concat()));
                self.global(paths, used)
            }
        }
    }

    fn ancestors(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |id| self.parent(*id))
    }

    /// The definitions of `name` that `used` can mean. Java keeps methods apart from variables.
    fn named(&self, name: &str, used: &NameUse) -> impl Iterator<Item = ScopeId> {
        let is_last = used.path.last().is_some_and(|last| last == name);
        let wants_function = self.rules.methods_are_apart.then_some(used.called && is_last);
        self.by_name.get(name).into_iter().flatten().copied().filter(move |id| {
            let scope = self.scope(*id);
            wants_function.is_none_or(|wanted| wanted == (scope.kind == ScopeKind::Function))
                && scope.arity.zip(used.arguments).is_none_or(|(takes, given)| takes == given)
        })
    }

    fn binding(&self, from: ScopeId, name: &str, used: &NameUse) -> Binding<'_> {
        for id in self.ancestors(from) {
            let scope = self.scope(id);
            if scope.kind == ScopeKind::Class && !self.rules.methods_see_members && id != from {
                continue;
            }
            let mut own: Vec<_> =
                self.named(name, used).filter(|d| self.parent(*d) == Some(id)).collect();
            own.retain(|definition| !self.is_set_too_late(*definition, from, used));
            if !own.is_empty() {
                return Binding::Own(own);
            }
            if scope.locals.contains(name)
                && !(self.rules.methods_are_apart && used.called && used.path.len() == 1)
            {
                return Binding::Local;
            }
            for import in self.imports(id.0).iter().filter(|import| import.scope == id.1) {
                if let Some((_, path)) = import.binds.as_ref().filter(|(bound, _)| bound == name) {
                    return Binding::Imported(import, path);
                }
            }
        }
        let elsewhere = self.named(name, used).filter(|id| self.scope(*id).parent == Some(0));
        match elsewhere.collect::<Vec<_>>() {
            own if self.rules.files_share_names && !own.is_empty() => Binding::Own(own),
            _ => Binding::Unknown,
        }
    }

    /// Whether a Python variable gets its value only after this call, as in `max = max(xs)`.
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
        callees.retain(|id| id.0 == caller.0 && self.scope(*id).kind == ScopeKind::Function);
        callees
    }

    /// The definitions of `name` in any class, module or file called `owner`.
    fn members(&self, owner: &str, name: &str, used: &NameUse) -> Vec<ScopeId> {
        let is_owner = |id: ScopeId| match self.scope(id).kind {
            ScopeKind::File => {
                self.files[id.0].0 == owner || self.rules.root_words.contains(&owner)
            }
            ScopeKind::Class | ScopeKind::Module => self.scope(id).name == owner,
            ScopeKind::Function | ScopeKind::Value => false,
        };
        self.named(name, used).filter(|id| self.parent(*id).is_some_and(is_owner)).collect()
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
        let is_member = |id: &ScopeId| {
            self.parent(*id).is_some_and(|up| self.scope(up).kind == ScopeKind::Class)
        };
        let name = used.path.last().map_or("", String::as_str);
        let methods = self.named(name, used).filter(is_member).collect();
        Meaning { holders, on_value: true, methods, ..Meaning::default() }
    }
}

/// The name by which other files know this one.
fn imported_as(path: &str, rules: &NameRules) -> String {
    FileName::new(path).imported_as(rules.folder_module).to_owned()
}

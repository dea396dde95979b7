//! Several files read together: what each name means, and what a function can reach.

use super::{Dialect, Facts, Import, Kind, Scope, Use, module_name};
use std::collections::{BTreeMap, BTreeSet};

/// A file's position, and a scope's within it.
pub type ScopeId = (usize, usize);

pub struct Program {
    dialect: Dialect,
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
    pub fn read<'a>(dialect: Dialect, files: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let files = files.map(|(path, text)| (imported_as(path), dialect.facts(text))).collect();
        let mut program = Self { dialect, files, by_name: BTreeMap::new() };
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
        let (mut reached, mut waiting) = (BTreeSet::new(), roots);
        let mut methods = BTreeSet::new();
        while !waiting.is_empty() {
            while let Some(id) = waiting.pop() {
                if !reached.insert(id) {
                    continue;
                }
                waiting.extend(self.entered_with(id));
                for used in &self.scope(id).uses {
                    let meaning = self.meaning(id, used);
                    waiting.extend(meaning.own.into_iter().chain(meaning.holders));
                    methods.extend(meaning.methods);
                }
            }
            let is_named = |id: &ScopeId| self.parent(*id).is_some_and(|up| reached.contains(&up));
            waiting.extend(methods.iter().filter(|id| !reached.contains(*id) && is_named(id)));
        }
        reached
    }

    /// What runs without being named: a method's class, and a class's special methods.
    fn entered_with(&self, id: ScopeId) -> Vec<ScopeId> {
        let scope = self.scope(id);
        let class = self.parent(id).filter(|up| self.scope(*up).kind == Kind::Class);
        let is_special = |member: &ScopeId| {
            self.parent(*member) == Some(id) && self.scope(*member).name.ends_with("__")
        };
        match scope.kind {
            Kind::Class => self.all().into_iter().filter(is_special).collect(),
            _ => class.into_iter().collect(),
        }
    }

    pub fn meaning(&self, from: ScopeId, used: &Use) -> Meaning<'_> {
        let Some((first, rest)) = used.path.split_first() else { return Meaning::default() };
        let is_self = matches!(first.as_str(), "self" | "this" | "Self" | "cls");
        if let (true, [member]) = (is_self, rest) {
            let class = self.ancestors(from).find(|id| self.scope(*id).kind == Kind::Class);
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
    fn named(&self, name: &str, used: &Use) -> impl Iterator<Item = ScopeId> {
        let is_last = used.path.last().is_some_and(|last| last == name);
        let wants_function = (self.dialect == Dialect::Java).then_some(used.called && is_last);
        self.by_name.get(name).into_iter().flatten().copied().filter(move |id| {
            let scope = self.scope(*id);
            wants_function.is_none_or(|wanted| wanted == (scope.kind == Kind::Function))
                && scope.arity.zip(used.arguments).is_none_or(|(takes, given)| takes == given)
        })
    }

    fn binding(&self, from: ScopeId, name: &str, used: &Use) -> Binding<'_> {
        let is_java = self.dialect == Dialect::Java;
        for id in self.ancestors(from) {
            let scope = self.scope(id);
            if scope.kind == Kind::Class && !is_java && id != from {
                continue;
            }
            let mut own: Vec<_> =
                self.named(name, used).filter(|d| self.parent(*d) == Some(id)).collect();
            own.retain(|definition| !self.is_set_too_late(*definition, from, used));
            if !own.is_empty() {
                return Binding::Own(own);
            }
            if scope.locals.contains(name) && !(is_java && used.called && used.path.len() == 1) {
                return Binding::Local;
            }
            for import in self.imports(id.0).iter().filter(|import| import.scope == id.1) {
                if let Some((_, path)) = import.binds.as_ref().filter(|(bound, _)| bound == name) {
                    return Binding::Imported(import, path);
                }
            }
        }
        let shares_names = !matches!(self.dialect, Dialect::Python | Dialect::Rust);
        let elsewhere = self.named(name, used).filter(|id| self.scope(*id).parent == Some(0));
        match elsewhere.collect::<Vec<_>>() {
            own if shares_names && !own.is_empty() => Binding::Own(own),
            _ => Binding::Unknown,
        }
    }

    /// Whether a Python variable gets its value only after this call, as in `max = max(xs)`.
    fn is_set_too_late(&self, value: ScopeId, from: ScopeId, used: &Use) -> bool {
        let [name] = &used.path[..] else { return false };
        if self.dialect != Dialect::Python
            || self.scope(value).kind != Kind::Value
            || !used.called
            || self.scope(from).in_lambdas.contains(name)
        {
            return false;
        }
        let runs_in_order = self.ancestors(from).all(|id| self.scope(id).kind != Kind::Function);
        (runs_in_order && used.line < self.scope(value).line) || self.calls_into(value, from)
    }

    /// Whether `start` is `goal`, or calls it by way of functions in the same file.
    fn calls_into(&self, start: ScopeId, goal: ScopeId) -> bool {
        let (mut seen, mut waiting) = (BTreeSet::from([start]), vec![start]);
        while let Some(id) = waiting.pop() {
            let scope = self.scope(id);
            for used in scope.uses.iter().filter(|used| used.called) {
                let [name] = &used.path[..] else { continue };
                let is_entered = |callee: &ScopeId| {
                    callee.0 == start.0
                        && self.scope(*callee).kind == Kind::Function
                        && !scope.in_lambdas.contains(name)
                        && seen.insert(*callee)
                };
                waiting.extend(self.named(name, used).filter(is_entered));
            }
        }
        seen.contains(&goal)
    }

    /// The definitions of `name` in any class, module or file called `owner`.
    fn members(&self, owner: &str, name: &str, used: &Use) -> Vec<ScopeId> {
        let is_owner = |id: ScopeId| match self.scope(id).kind {
            Kind::File => self.files[id.0].0 == owner || matches!(owner, "crate" | "super"),
            Kind::Class | Kind::Module => self.scope(id).name == owner,
            Kind::Function | Kind::Value => false,
        };
        self.named(name, used).filter(|id| self.parent(*id).is_some_and(is_owner)).collect()
    }

    fn qualified(&self, path: &[String], used: &Use) -> Vec<ScopeId> {
        match path {
            [.., owner, name] => self.members(owner, name, used),
            _ => Vec::new(),
        }
    }

    fn global(&self, paths: Vec<Vec<String>>, used: &Use) -> Meaning<'_> {
        let own: Vec<_> = paths.iter().flat_map(|path| self.qualified(path, used)).collect();
        let outside = if own.is_empty() { paths } else { Vec::new() };
        Meaning { own, outside, ..Meaning::default() }
    }

    fn on_value(&self, holders: Vec<ScopeId>, used: &Use) -> Meaning<'_> {
        let is_member =
            |id: &ScopeId| self.parent(*id).is_some_and(|up| self.scope(up).kind == Kind::Class);
        let name = used.path.last().map_or("", String::as_str);
        let methods = self.named(name, used).filter(is_member).collect();
        Meaning { holders, on_value: true, methods, ..Meaning::default() }
    }
}

/// A `mod.rs` or `__init__.py` goes by the name of its folder.
fn imported_as(path: &str) -> String {
    let mut names = path.rsplit('/').map(module_name);
    names.find(|name| !matches!(*name, "mod" | "__init__")).unwrap_or_default().to_owned()
}

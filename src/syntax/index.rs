//! A program's definitions and imports, by each of the ways in which a name is looked for.

use super::facts::{Facts, ScopeKind};
use std::collections::{HashMap, HashSet};

/// A scope of one of a program's files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

pub(super) struct ProgramFile {
    /// The name by which the other files know it.
    pub module: String,
    pub facts: Facts,
}

/// A name's number among those that the program defines or imports.
type NameId = usize;

/// Where a definition is found.
#[derive(PartialEq, Eq, Hash)]
enum Shelf {
    InScope(ScopeId),
    /// In any class, module or file of this name.
    MemberOf(NameId),
    TopLevel,
    Methods,
    Classes,
    InModules,
    FunctionsOfFile(usize),
}

/// Every list is in the order of the files, and of their scopes. An import is given by its place
/// among its file's.
#[derive(Default)]
pub(super) struct NameIndex {
    names: HashMap<String, NameId>,
    definitions: HashMap<(NameId, Shelf), Vec<ScopeId>>,
    special_methods: HashMap<ScopeId, Vec<ScopeId>>,
    members_of_classes: HashMap<ScopeId, Vec<ScopeId>>,
    modules: HashSet<NameId>,
    imports: HashMap<(NameId, ScopeId), usize>,
    wildcards: HashMap<usize, Vec<usize>>,
}

impl NameIndex {
    pub fn of(files: &[ProgramFile]) -> Self {
        let mut index = Self::default();
        for (file, ProgramFile { module, facts }) in files.iter().enumerate() {
            index.add_definitions(file, module, facts);
            for (place, import) in facts.imports.iter().enumerate() {
                if let Some((bound, _)) = &import.binds {
                    let key = (index.number(bound), ScopeId { file, index: import.scope });
                    index.imports.entry(key).or_insert(place);
                } else {
                    index.wildcards.entry(file).or_default().push(place);
                }
            }
        }
        index
    }

    fn add_definitions(&mut self, file: usize, module: &str, facts: &Facts) {
        let names: Vec<NameId> = facts.scopes.iter().map(|own| self.number(&own.name)).collect();
        let module = self.number(module);
        self.modules.insert(module);
        for (index, scope) in facts.scopes.iter().enumerate() {
            let Some(above) = scope.parent else { continue };
            let (id, parent) = (ScopeId { file, index }, ScopeId { file, index: above });
            let mut shelves = vec![Shelf::InScope(parent)];
            match facts.scopes[above].kind {
                ScopeKind::File => shelves.extend([Shelf::MemberOf(module), Shelf::TopLevel]),
                ScopeKind::Module => {
                    self.modules.insert(names[above]);
                    shelves.extend([Shelf::MemberOf(names[above]), Shelf::InModules]);
                }
                ScopeKind::Class => {
                    shelves.extend([Shelf::MemberOf(names[above]), Shelf::Methods]);
                    self.members_of_classes.entry(parent).or_default().push(id);
                    if scope.name.ends_with("__") {
                        self.special_methods.entry(parent).or_default().push(id);
                    }
                }
                ScopeKind::Function | ScopeKind::Value => {}
            }
            if scope.kind == ScopeKind::Function {
                shelves.push(Shelf::FunctionsOfFile(file));
            }
            if scope.kind == ScopeKind::Class {
                shelves.push(Shelf::Classes);
            }
            for shelf in shelves {
                self.definitions.entry((names[index], shelf)).or_default().push(id);
            }
        }
    }

    fn number(&mut self, name: &str) -> NameId {
        let next = self.names.len();
        *self.names.entry(name.to_owned()).or_insert(next)
    }

    fn on(&self, shelf: Shelf, name: &str) -> &[ScopeId] {
        let found = self.names.get(name).and_then(|&name| self.definitions.get(&(name, shelf)));
        found.map_or(&[], Vec::as_slice)
    }

    pub fn in_scope(&self, name: &str, scope: ScopeId) -> &[ScopeId] {
        self.on(Shelf::InScope(scope), name)
    }

    /// In any class, module or file called `owner`.
    pub fn members(&self, owner: &str, name: &str) -> &[ScopeId] {
        self.names.get(owner).map_or(&[], |&owner| self.on(Shelf::MemberOf(owner), name))
    }

    pub fn at_top_level(&self, name: &str) -> &[ScopeId] {
        self.on(Shelf::TopLevel, name)
    }

    pub fn in_modules(&self, name: &str) -> &[ScopeId] {
        self.on(Shelf::InModules, name)
    }

    pub fn is_module(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|name| self.modules.contains(name))
    }

    pub fn methods(&self, name: &str) -> &[ScopeId] {
        self.on(Shelf::Methods, name)
    }

    /// Each declaration of a class of this name, and each extension of one.
    pub fn classes(&self, name: &str) -> &[ScopeId] {
        self.on(Shelf::Classes, name)
    }

    pub fn members_of(&self, class: ScopeId) -> &[ScopeId] {
        self.members_of_classes.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn functions_in(&self, name: &str, file: usize) -> &[ScopeId] {
        self.on(Shelf::FunctionsOfFile(file), name)
    }

    /// Such as `__init__`.
    pub fn special_methods(&self, class: ScopeId) -> &[ScopeId] {
        self.special_methods.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The scope's first import that brings the name in.
    pub fn import(&self, name: &str, scope: ScopeId) -> Option<usize> {
        self.imports.get(&(*self.names.get(name)?, scope)).copied()
    }

    /// The file's imports that bring in every name.
    pub fn wildcards(&self, file: usize) -> &[usize] {
        self.wildcards.get(&file).map_or(&[], Vec::as_slice)
    }
}

//! A target's files as the rules read them.

use crate::graph;
use crate::language::Source;
use crate::results::Location;
use crate::syntax::{
    NameUse, Phrases, Program, ScopeId, ScopeKind, Syntax, TypedName, UnparsedFile,
};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What the languages' facts call a constructor.
pub const CONSTRUCTOR: &str = "new";
/// A method that is called on one of these may be that of what it holds.
const WRAPPERS: [&str; 8] =
    ["Box", "Rc", "Arc", "RefCell", "Option", "Optional", "unique_ptr", "shared_ptr"];

pub struct ParsedCode<'a> {
    pub syntax: &'static Syntax,
    pub program: Program,
    pub sources: &'a [Arc<Source>],
    bases: BTreeSet<String>,
    /// For each file. Few rules need them.
    phrases: OnceCell<Vec<Phrases<'a>>>,
    /// By name, whatever their scope.
    variables: OnceCell<BTreeMap<&'a str, Vec<TypedName<'a>>>>,
}

impl<'a> ParsedCode<'a> {
    pub fn read(syntax: &'static Syntax, sources: &'a [Arc<Source>]) -> Result<Self, UnparsedFile> {
        let files = sources.iter().map(|source| (source.path.as_str(), source.text.as_str()));
        let program = Program::read(syntax, files)?;
        let designs = program.all().into_iter().map(|id| &program.scope(id).design);
        let bases = designs.flat_map(|design| &design.bases).filter_map(|path| path.last());
        let (bases, phrases) = (bases.cloned().collect(), OnceCell::new());
        Ok(Self { syntax, program, sources, bases, phrases, variables: OnceCell::new() })
    }

    /// A line of the file that holds `scope`.
    pub fn place(&self, scope: ScopeId, line: u32) -> Location {
        Location::new(&self.sources[scope.file].path, line)
    }

    pub fn is_provided(&self, scope: ScopeId) -> bool {
        self.sources[scope.file].is_provided
    }

    pub fn phrases(&self, file: usize) -> &Phrases<'a> {
        let read = |source: &'a Arc<Source>| self.syntax.phrases(&source.text);
        &self.phrases.get_or_init(|| self.sources.iter().map(read).collect())[file]
    }

    pub fn is_class(&self, name: &str) -> bool {
        self.program.has_class(name)
    }

    /// Whether any class of the code names it as a base.
    pub fn is_base(&self, name: &str) -> bool {
        self.bases.contains(name)
    }

    /// The name of the innermost class that holds a scope, or is it.
    pub fn class_around(&self, id: ScopeId) -> Option<&str> {
        let mut scopes = self.program.ancestors(id).map(|up| self.program.scope(up));
        scopes.find(|scope| scope.kind == ScopeKind::Class).map(|class| class.name.as_str())
    }

    /// Those that a class names in any of its parts, with no alias of an import's.
    pub fn bases_of(&self, class: &str) -> Vec<&str> {
        let mut bases = Vec::new();
        for &part in self.program.classes(class) {
            for path in &self.program.scope(part).design.bases {
                bases.extend(self.program.without_alias(part.file, path));
            }
        }
        bases
    }

    /// The class and all that it is known to inherit from, in the code or in the library.
    pub fn lineage<'n>(&'n self, class: &'n str) -> BTreeSet<&'n str> {
        graph::reachable([class], |&name| {
            let mut bases = self.bases_of(name);
            if !self.is_class(name) {
                bases.extend((self.syntax.names.library_bases)(name).unwrap_or_default());
            }
            bases
        })
    }

    /// The members of a class, in all of its parts.
    pub fn members(&self, class: &str) -> impl Iterator<Item = ScopeId> {
        let parts = self.program.classes(class).iter();
        parts.flat_map(|part| self.program.members_of(*part)).copied()
    }

    pub fn constructors(&self, class: &str) -> Vec<ScopeId> {
        self.members(class).filter(|id| self.program.scope(*id).name == CONSTRUCTOR).collect()
    }

    /// Each place where the code shows the type of a variable of this name.
    fn types_of(&self, variable: &str) -> &[TypedName<'a>] {
        let variables = self.variables.get_or_init(|| {
            let mut variables = BTreeMap::<_, Vec<_>>::new();
            for file in 0..self.sources.len() {
                for typed in self.phrases(file).typed_names(|name| self.is_class(name)) {
                    variables.entry(typed.name).or_default().push(typed);
                }
            }
            for types in variables.values_mut() {
                types.sort();
                types.dedup();
            }
            variables
        });
        let types = variables.get(variable).map_or(&[][..], Vec::as_slice);
        if self.program.spend(types.len()) { types } else { &[] }
    }

    /// The class, if that is what every variable of this name is declared to hold.
    pub fn class_held_by(&self, variable: &str) -> Option<&'a str> {
        let [typed] = self.types_of(variable) else { return None };
        typed.object_type().filter(|name| self.is_class(name))
    }

    /// Whether a method is plainly a base's or a library's, as in `super.size()` or `items.size()`.
    pub fn calls_base_or_library(&self, from: ScopeId, call: &NameUse) -> bool {
        let receiver = self.phrases(from.file).receiver(&call.span);
        receiver.is_some_and(|word| word == "super" || self.holds_library_value(word))
    }

    /// Whether every variable of this name that shows its type holds something of a library's.
    fn holds_library_value(&self, variable: &str) -> bool {
        let is_own = |name: &&str| {
            let without_alias_ending = name.trim_end_matches("Ptr").trim_end_matches("Ref");
            self.is_class(without_alias_ending) || self.is_base(name) || *name == "Self"
        };
        let is_of_library = |typed: &TypedName| {
            !typed.type_names.iter().find(|name| !WRAPPERS.contains(name)).is_some_and(is_own)
        };
        let types = self.types_of(variable);
        !types.is_empty() && types.iter().all(is_of_library)
    }
}

//! What one file says, in terms that all languages share.

use super::design::ClassDesign;
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Debug, Default)]
pub struct Facts {
    /// The first is the file itself.
    pub scopes: Vec<Scope>,
    pub imports: Vec<Import>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ScopeKind {
    #[default]
    File,
    Function,
    /// A class, or a Rust type or `impl`.
    Class,
    /// A module written inside a file.
    Module,
    /// A constant, field or global variable, with its initialiser.
    Value,
}

#[derive(Debug, Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub name: String,
    pub line: u32,
    /// Its bytes in the file.
    pub span: Range<usize>,
    pub parent: Option<usize>,
    /// Known only where overloads are told apart by it.
    pub arity: Option<usize>,
    pub locals: BTreeSet<String>,
    pub uses: Vec<NameUse>,
    /// The names that its Python lambdas call, which happens at some later time.
    pub in_lambdas: BTreeSet<String>,
    pub loops: Vec<Loop>,
    /// The first line of it that could not be parsed.
    pub broken: Option<u32>,
    pub design: ClassDesign,
    /// For a method that runs without being named, the words and signs that can make it run, such
    /// as `+` or `len`. With none, it runs whenever its class is used.
    pub implied_by: Option<Vec<String>>,
}

#[derive(Debug, Clone)]
pub struct Loop {
    /// Such as "a for loop".
    pub description: String,
    pub line: u32,
    pub span: Range<usize>,
    /// The part that gives the items to go through, and so runs only once.
    pub source: Option<Range<usize>>,
}

#[derive(Debug, Clone)]
pub struct NameUse {
    /// `a.b.c` or `a::b::c`. An empty first part stands for any other expression.
    pub path: Vec<String>,
    pub called: bool,
    pub arguments: Option<usize>,
    pub line: u32,
    /// That of a call takes in its arguments.
    pub span: Range<usize>,
}

#[derive(Debug, Clone)]
pub struct Import {
    pub path: Vec<String>,
    /// The name that it brings in and the path that this stands for, or `None` for every name.
    pub binds: Option<(String, Vec<String>)>,
    pub scope: usize,
    pub line: u32,
}

impl Facts {
    /// The functions that are not inside another function.
    pub fn functions(&self) -> impl Iterator<Item = &Scope> {
        let outer = |index: usize| self.scopes[index].kind != ScopeKind::Function;
        let scopes = self.scopes.iter();
        scopes.filter(move |scope| {
            scope.kind == ScopeKind::Function && scope.parent.is_some_and(outer)
        })
    }
}

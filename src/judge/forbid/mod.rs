//! The rules that forbid recursion, loops, calls and imports. They read syntax trees.

#[cfg(test)]
mod tests;

use crate::language::locate::fold;
use crate::language::{Language, Source};
use crate::results::Location;
use crate::rubric::Rule;
use crate::syntax::{Dialect, Kind, Meaning, Program, ScopeId, Use};
use crate::text::SafeText;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Default, PartialEq)]
pub struct Breaches {
    /// What breaks the rule, such as "a for loop" or "a call to sorted", in the order of the text.
    pub found: Vec<(String, Location)>,
    /// Why a person must look, each a whole clause with its place. Never a ground to deduct.
    pub unreadable: Vec<String>,
}

/// Judges what `function` can reach from `sources[0]`, or all the code where there is none.
pub fn breaches(
    rule: &Rule,
    language: &dyn Language,
    sources: &[Source],
    function: Option<&str>,
) -> Breaches {
    let Some(dialect) = language.grammar().and(Dialect::named(language.name())) else {
        let reason = format!("fairmark cannot read the syntax of {}", language.name());
        return Breaches { found: Vec::new(), unreadable: vec![reason] };
    };
    let texts = sources.iter().map(|source| (source.path.as_str(), source.text.as_str()));
    let program = Program::read(dialect, texts);
    let roots = function.map(|name| roots(&program, name)).unwrap_or_default();
    let whole = roots.is_empty();
    let judged = if whole { program.all() } else { program.reachable(roots) };
    let mut search =
        Search { dialect, program: &program, sources, judged, whole, result: Breaches::default() };
    if search.is_parsed() {
        match rule {
            Rule::Recursion => {}
            Rule::NoRecursion => search.recursion(),
            Rule::NoLoops => search.loops(),
            Rule::NoCalls(names) => search.calls(names),
            Rule::NoImports(names) => search.imports(names),
        }
    }
    let mut result = search.result;
    result.found.sort_by(|(a, here), (b, there)| (here, a).cmp(&(there, b)));
    result.found.dedup();
    result.unreadable.dedup();
    result
}

/// The graded function, in any language's spelling, from the first file that has it.
fn roots(program: &Program, function: &str) -> Vec<ScopeId> {
    let is_outer = |id: ScopeId| program.scope(id).kind != Kind::Function;
    let mut roots: Vec<_> = program.all().into_iter().collect();
    roots.retain(|id| {
        matches!(program.scope(*id).kind, Kind::Function | Kind::Value)
            && fold(&program.scope(*id).name) == fold(function)
            && program.parent(*id).is_some_and(is_outer)
    });
    let rank = |id: &ScopeId| {
        (id.0, program.scope(*id).kind != Kind::Function, program.scope(*id).parent != Some(0))
    };
    let best = roots.iter().map(rank).min();
    roots.retain(|id| Some(rank(id)) == best);
    roots
}

struct Search<'a> {
    dialect: Dialect,
    program: &'a Program,
    sources: &'a [Source],
    judged: BTreeSet<ScopeId>,
    whole: bool,
    result: Breaches,
}

impl<'a> Search<'a> {
    fn place(&self, file: usize, line: u32) -> Location {
        Location { file: SafeText::line(&self.sources[file].path, 200), line }
    }

    fn breach(&mut self, what: &str, file: usize, line: u32) {
        self.result.found.push((SafeText::line(what, 200).into(), self.place(file, line)));
    }

    fn doubt(&mut self, what: &str, file: usize, line: u32) {
        let place = self.place(file, line);
        self.result.unreadable.push(format!("{place} {}", SafeText::line(what, 200)));
    }

    /// Trouble between the definitions may have hidden one, so it always counts.
    fn is_parsed(&mut self) -> bool {
        for id in self.program.all().into_iter().filter(|id| id.1 == 0).chain(self.judged.clone()) {
            if let Some(line) = self.program.scope(id).broken {
                self.doubt("could not be parsed", id.0, line);
                return false;
            }
        }
        true
    }

    fn uses(&self) -> Vec<(ScopeId, &'a Use, Meaning<'a>)> {
        let program = self.program;
        let of = |id: ScopeId| {
            program.scope(id).uses.iter().map(move |used| (id, used, program.meaning(id, used)))
        };
        self.judged.iter().copied().flat_map(of).collect()
    }

    fn loops(&mut self) {
        for id in self.judged.clone() {
            for (what, line) in &self.program.scope(id).loops {
                self.breach(what, id.0, *line);
            }
        }
    }

    fn recursion(&mut self) {
        let (mut certain, mut possible) = (Calls::new(), Calls::new());
        for (from, used, meaning) in self.uses() {
            let is_function = |id: &ScopeId| self.program.scope(*id).kind == Kind::Function;
            // Reading a variable does not run its initialiser again, but it may hold a function.
            let may_be_alias = used.called && !meaning.own.iter().any(is_function);
            let mut targets = meaning.own;
            targets.retain(|id| may_be_alias || is_function(id));
            // Python and C can define a name twice, and then mean the last.
            if self.dialect != Dialect::Java && targets.len() > 1 {
                targets.retain(|id| id.0 == from.0);
                targets.drain(..targets.len().saturating_sub(1));
            }
            let is_certain = targets.len() == 1;
            targets.extend(meaning.methods.iter().filter(|_| used.called));
            for to in targets.into_iter().filter(|to| self.judged.contains(to)) {
                if self.program.scope(to).kind != Kind::Class {
                    possible.entry(from).or_default().push((to, used.line));
                    certain.entry(from).or_default().extend(is_certain.then_some((to, used.line)));
                }
            }
        }
        for id in self.judged.clone() {
            let scope = self.program.scope(id);
            if scope.kind != Kind::Function {
                continue;
            }
            if let Some(line) = way_back(&certain, id) {
                self.breach(&format!("recursion in {}", scope.name), id.0, line);
            } else if let Some(line) = way_back(&possible, id) {
                self.doubt(&format!("may or may not lead back to {}", scope.name), id.0, line);
            }
        }
    }

    fn calls(&mut self, names: &[String]) {
        for (from, used, meaning) in self.uses() {
            // A function can be passed or renamed, and then called by another name.
            let counts = used.called || (self.dialect != Dialect::Java && !meaning.on_value);
            for name in names.iter().filter(|_| counts) {
                match self.is_call_of(name, used, &meaning) {
                    Some(true) => self.breach(&format!("a call to {name}"), from.0, used.line),
                    None => self.doubt(&format!("may or may not call {name}"), from.0, used.line),
                    Some(false) => {}
                }
            }
        }
    }

    /// `None` where the answer turns on the type of a value.
    fn is_call_of(&self, name: &str, used: &Use, meaning: &Meaning) -> Option<bool> {
        let wanted = match self.dialect {
            Dialect::Racket => vec![name.to_owned()],
            _ => self.parts(name.trim_end_matches("()")),
        };
        if !meaning.on_value {
            let fits = |path: &Vec<String>| {
                path.ends_with(&wanted)
                    || path
                        .strip_suffix(&["new".to_owned()])
                        .is_some_and(|class| class.ends_with(&wanted))
            };
            return Some(meaning.outside.iter().any(fits));
        }
        let Some((method, owner)) = wanted.split_last() else { return Some(false) };
        let is_builtin = |owner: &String| ["list", "str", "dict", "set"].contains(&owner.as_str());
        if used.path.last() != Some(method) {
            Some(false)
        } else if meaning.methods.iter().any(|id| self.judged.contains(id)) {
            None
        } else {
            owner.iter().all(is_builtin).then_some(true)
        }
    }

    fn imports(&mut self, names: &[String]) {
        let uses = self.uses();
        for name in names {
            let (wanted, what) = (self.parts(name), format!("an import of {name}"));
            let before = self.result.found.len();
            for file in self.judged.iter().map(|id| id.0).collect::<BTreeSet<_>>() {
                for import in self.program.imports(file) {
                    let serves = |(_, _, meaning): &(_, _, Meaning)| {
                        meaning.import.is_some_and(|used| std::ptr::eq(used, import))
                    };
                    // What `*` and `#include` bring in is not known, so they count for the file.
                    let counts = self.whole
                        || (import.binds.is_none() && import.scope == 0)
                        || (import.scope != 0 && self.judged.contains(&(file, import.scope)))
                        || uses.iter().any(serves);
                    if counts && self.is_within(&import.path, &wanted) {
                        self.breach(&what, file, import.line);
                    }
                }
            }
            // Java and Rust can reach a library by its full name, or through its parent.
            let by_name = matches!(self.dialect, Dialect::Java | Dialect::Rust);
            let reaches = |meaning: &Meaning| {
                (by_name || meaning.import.is_some())
                    && meaning.outside.iter().any(|path| self.is_within(path, &wanted))
            };
            let first = uses.iter().find(|(_, _, meaning)| reaches(meaning));
            if let Some((from, used, _)) = first.filter(|_| self.result.found.len() == before) {
                self.breach(&format!("a use of {name}"), from.0, used.line);
            }
        }
    }

    fn is_within(&self, path: &[String], wanted: &[String]) -> bool {
        match self.dialect {
            _ if wanted.is_empty() => false,
            Dialect::C => path.join("/").trim_end_matches(".h") == wanted.join("/"),
            Dialect::Python | Dialect::Racket => path.starts_with(wanted),
            Dialect::Java | Dialect::Rust => path.windows(wanted.len()).any(|run| run == wanted),
        }
    }

    /// A name in the rubric, cut up as this language's paths are.
    fn parts(&self, name: &str) -> Vec<String> {
        let parts: Vec<&str> = match self.dialect {
            Dialect::C => {
                name.trim_matches(['<', '>', '"']).trim_end_matches(".h").split('/').collect()
            }
            Dialect::Racket => name.split('/').collect(),
            _ => name.trim_end_matches('!').split(['.', ':', '*']).collect(),
        };
        parts.into_iter().filter(|part| !part.is_empty()).map(str::to_owned).collect()
    }
}

/// For each scope, the scopes that it uses and on which lines.
type Calls = BTreeMap<ScopeId, Vec<(ScopeId, u32)>>;

/// The line in `start` of the first call that leads back to it.
fn way_back(calls: &Calls, start: ScopeId) -> Option<u32> {
    let mut seen = BTreeSet::new();
    calls.get(&start)?.iter().find_map(|&(first, line)| {
        let mut waiting = vec![first];
        while let Some(id) = waiting.pop() {
            if id == start {
                return Some(line);
            }
            if seen.insert(id) {
                waiting.extend(calls.get(&id).into_iter().flatten().map(|(to, _)| *to));
            }
        }
        None
    })
}

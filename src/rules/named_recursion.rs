//! Finds the functions and methods that the rule `recursion` names, and the recursion that is theirs.

use super::call_map::CallMap;
use super::watched::WatchedStep;
use crate::observation::Reentry;
use crate::results::Location;
use crate::syntax::{ScopeId, ScopeKind};
use crate::text::fold;

/// What gives memory back. No answer shows that it ran.
const FREES: [&str; 2] = ["free", "delete"];

/// One of the rule's `names` in a student's code.
pub struct NamedFunction<'a> {
    /// Its roots are the definitions, and it holds only what they lead to.
    pub map: CallMap<'a>,
    /// The re-entered functions among those.
    pub reentered: Vec<&'a Reentry>,
    /// A re-entered function to which no call could be followed, from this one or any other.
    pub stray: Option<&'a Reentry>,
}

impl<'a> NamedFunction<'a> {
    /// `name` is such as `height` or `Tree.height`. `None` if the cases reach no such function.
    pub fn find(mut map: CallMap<'a>, name: &str, reentered: &[&'a Reentry]) -> Option<Self> {
        let path = (map.code.syntax.names.split_function)(name);
        let (wanted, owners) = path.split_last()?;
        let code = &map.code;
        let is_in_class = |id: ScopeId, class: &String| {
            !code.is_class(class)
                || code.class_around(id).is_some_and(|own| code.lineage(class).contains(own))
        };
        let mut definitions: Vec<ScopeId> = map.calls.keys().copied().collect();
        definitions.retain(|&id| {
            let scope = code.program.scope(id);
            scope.kind == ScopeKind::Function
                && fold(&scope.name) == fold(wanted)
                && !code.is_provided(id)
                && owners.last().is_none_or(|class| is_in_class(id, class))
        });
        // An overload that the cases do not call counts only if one that they call leads to it.
        if definitions.iter().any(|id| map.roots.contains(id)) {
            definitions.retain(|id| map.roots.contains(id));
        }
        definitions.first()?;
        let homes: Vec<_> = reentered.iter().map(|own| (*own, map.scopes_of(own))).collect();
        map.start_from(definitions);
        let is_its = |home: &[ScopeId]| home.iter().any(|id| map.calls.contains_key(id));
        let reentered = homes.iter().filter(|(_, home)| is_its(home)).map(|own| own.0).collect();
        let stray = homes.iter().find(|(_, home)| home.is_empty()).map(|own| own.0);
        Some(Self { map, reentered, stray })
    }

    pub fn name(&self) -> &str {
        &self.map.code.program.scope(self.map.roots[0]).name
    }

    pub fn place(&self) -> Location {
        let id = self.map.roots[0];
        self.map.place(id, self.map.code.program.scope(id).line)
    }

    pub fn frees_memory(&self) -> bool {
        let code = &self.map.code;
        self.map.calls.keys().any(|&id| {
            let scope = code.program.scope(id);
            let mut words = code.phrases(id.file).words_in(&scope.span);
            let is_outer = |up| code.program.scope(up).kind != ScopeKind::Function;
            scope.kind == ScopeKind::Function
                && code.program.parent(id).is_some_and(is_outer)
                && words.any(|word| FREES.contains(&word))
        })
    }
}

/// A function that only failing cases reach has earned nothing to deduct from.
pub fn passing<'a>(steps: &[WatchedStep<'a>]) -> Vec<WatchedStep<'a>> {
    steps.iter().filter(|step| step.passed).copied().collect()
}

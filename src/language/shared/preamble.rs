//! Leaves out the helpers of a scenario file that a case never reaches, so that a helper which does
//! not compile against a submission costs only the cases that use it.

use crate::graph::reachable;
use crate::language::script::Script;
use crate::syntax::{ParseBudget, ScopeKind, Syntax, children};
use lazy_regex::regex;
use std::collections::BTreeMap;
use std::ops::Range;

/// A preamble, cut into its definitions and the rest.
pub struct Preamble<'a> {
    text: &'a str,
    /// The bytes of each function or class, by name. Overloads share one.
    definitions: BTreeMap<String, Vec<Range<usize>>>,
}

impl<'a> Preamble<'a> {
    pub fn read(text: &'a str, syntax: Option<&Syntax>) -> Self {
        let definitions = syntax.and_then(|syntax| definitions(text, syntax));
        Self { text, definitions: definitions.unwrap_or_default() }
    }

    pub fn needed_by(&self, script: &Script) -> String {
        let rest = self.without(|_| true);
        let texts = script.steps.iter().map(|step| step.code.as_str()).chain([rest.as_str()]);
        let reached = reachable(texts.flat_map(words), |name| {
            let spans = self.definitions.get(*name).into_iter().flatten();
            spans.flat_map(|span| words(&self.text[span.clone()])).collect::<Vec<_>>()
        });
        self.without(|name| !reached.contains(name))
    }

    fn without(&self, is_dropped: impl Fn(&str) -> bool) -> String {
        let dropped = self.definitions.iter().filter(|(name, _)| is_dropped(name));
        let mut spans: Vec<&Range<usize>> = dropped.flat_map(|(_, spans)| spans).collect();
        spans.sort_by_key(|span| span.start);
        let (mut kept, mut from) = (String::new(), 0);
        for span in spans {
            kept += &self.text[from..span.start];
            from = span.end;
        }
        kept + &self.text[from..]
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    regex!(r"\w+").find_iter(text).map(|word| word.as_str())
}

fn definitions(text: &str, syntax: &Syntax) -> Option<BTreeMap<String, Vec<Range<usize>>>> {
    let tree = syntax.parse(text)?;
    let facts = syntax.facts_of(&tree, text, &mut ParseBudget::default()).ok()?;
    let outer = facts.scopes.iter().filter(|scope| scope.parent == Some(0));
    let by_start: BTreeMap<_, _> = outer.map(|scope| (scope.span.start, scope)).collect();
    let mut found: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for node in children(tree.root_node()) {
        let mut inside = by_start.range(node.byte_range()).map(|(_, scope)| scope);
        // An operator is used without being named.
        if let (Some(scope), None) = (inside.next(), inside.next())
            && matches!(scope.kind, ScopeKind::Function | ScopeKind::Class)
            && words(&scope.name).eq([scope.name.as_str()])
        {
            found.entry(scope.name.clone()).or_default().push(node.byte_range());
        }
    }
    Some(found)
}

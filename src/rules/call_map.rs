//! The calls that lead on from where a group's cases come in, each with its place in the text.

use super::entrance::Entrance;
use super::graded;
use super::parsed_code::ParsedCode;
use super::reach::{Certainty, reachable};
use super::watched::WatchedStep;
use crate::graph;
use crate::locate::Located;
use crate::observation::Reentry;
use crate::results::Location;
use crate::rubric::Action;
use crate::syntax::{Landmark, LandmarkKind, Program, ScopeId, ScopeKind};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// Looking at a call takes a pass over its function, so no more than these are looked at.
pub const MOST_CALLS: usize = 500;

pub struct CallMap<'a> {
    pub code: ParsedCode<'a>,
    /// Where the cases come in. Empty if that cannot be told.
    pub roots: Vec<ScopeId>,
    /// Whether the cases run the whole program.
    pub is_program: bool,
    /// For each scope that the roots can reach.
    pub calls: BTreeMap<ScopeId, Vec<CallSite>>,
    /// For each file.
    landmarks: Vec<Vec<Landmark>>,
}

/// A use of one of the student's own functions, classes or variables.
pub struct CallSite {
    pub to: ScopeId,
    pub span: Range<usize>,
    pub line: u32,
    /// It names a function without calling it.
    pub is_mention: bool,
}

pub fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl<'a> CallMap<'a> {
    /// `None` if the code is past a limit, or its language has no grammar.
    pub fn read(located: &'a Located, steps: &[WatchedStep]) -> Option<Self> {
        let syntax = located.language.spec.syntax?;
        let code = ParsedCode::read(syntax, &located.sources).ok()?;
        let sources = located.sources.iter();
        let landmarks = sources.map(|own| syntax.landmarks(&own.text)).collect::<Option<_>>()?;
        let is_program = steps.iter().all(|own| own.step.action.program().is_some());
        let suite = steps.first().and_then(|own| own.suite);
        let suite = suite.map(|own| located.language.suite_as_script(own));
        let scripts = steps.iter().filter_map(|own| own.step.action.script()).map(Arc::as_ref);
        let scripts = scripts.chain(&suite);
        let entrance = match scripts.clone().next() {
            Some(_) => Entrance::of_scripts(&code, &located.language, scripts),
            None => Entrance::at(&code, roots(&code.program, steps, is_program)),
        };
        let reached = reachable(&code, &entrance, Certainty::Possible);
        let program = &code.program;
        let mut roots: BTreeSet<ScopeId> = entrance.named().collect();
        // What runs unnamed, such as an operator, has no call that would lead to it.
        let is_unnamed = |id: &&ScopeId| program.scope(**id).implied_by.is_some();
        roots.extend(reached.iter().filter(|_| entrance.is_scenario).filter(is_unnamed));
        let roots = roots.intersection(&reached).copied().collect();
        let calls =
            reached.iter().map(|&id| (id, calls_of(&code, id, &reached, &entrance))).collect();
        let map = Self { code, roots, is_program, calls, landmarks };
        (!map.code.program.is_past_limit()).then_some(map)
    }

    /// Narrows it to what some definitions lead to.
    pub fn start_from(&mut self, roots: Vec<ScopeId>) {
        let reached = graph::reachable(roots.iter().copied(), |id| self.callees(*id));
        self.calls.retain(|id, _| reached.contains(id));
        (self.roots, self.is_program) = (roots, false);
    }

    pub fn place(&self, scope: ScopeId, line: u32) -> Location {
        self.code.place(scope, line)
    }

    /// Some of the file that holds `scope`.
    pub fn text(&self, scope: ScopeId, span: Range<usize>) -> &str {
        self.code.sources[scope.file].text.get(span).unwrap_or_default()
    }

    /// Those of the functions inside it are among them.
    pub fn landmarks_in(&self, id: ScopeId) -> &[Landmark] {
        let (all, span) = (&self.landmarks[id.file], &self.code.program.scope(id).span);
        let first_from = |byte| all.partition_point(|landmark| landmark.span.start < byte);
        &all[first_from(span.start)..first_from(span.end)]
    }

    pub fn callees(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        self.calls.get(&id).into_iter().flatten().map(|site| site.to)
    }

    /// The scopes, and those that lead to them by way of callers that count.
    pub fn with_callers(
        &self,
        scopes: impl Iterator<Item = ScopeId>,
        counts: impl Fn(&ScopeId) -> bool,
    ) -> BTreeSet<ScopeId> {
        let mut callers = BTreeMap::<_, Vec<_>>::new();
        for &from in self.calls.keys().filter(|id| counts(id)) {
            self.callees(from).for_each(|to| callers.entry(to).or_default().push(from));
        }
        graph::reachable(scopes, |id| callers.remove(id).unwrap_or_default())
    }

    /// The code that a call leaves to be run later, if it does: a lambda, or the function itself.
    pub fn deferred_by(&self, from: ScopeId, site: &CallSite) -> Option<Range<usize>> {
        let mut around = self.landmarks_in(from).iter().filter(|own| holds(&own.span, &site.span));
        let lambda = around.rfind(|own| own.kind == LandmarkKind::Deferred);
        lambda.map(|own| own.span.clone()).or_else(|| site.is_mention.then(|| site.span.clone()))
    }

    /// The call of another function, such as `map`, that may make this call as often as it likes.
    pub fn passed_to(&self, from: ScopeId, site: &CallSite) -> Option<Range<usize>> {
        let passed = self.deferred_by(from, site)?;
        let calls = self.code.program.scope(from).uses.iter().filter(|used| used.called);
        let around = calls.filter(|used| used.span != passed && holds(&used.span, &passed));
        let taker = around.min_by_key(|used| used.span.len())?;
        let is_once = |name: &String| self.code.syntax.flow.calls_once.contains(&name.as_str());
        (!taker.path.iter().any(is_once)).then(|| taker.span.clone())
    }

    /// The outermost loop, or else the call of `map` or the like, that makes this call many times.
    pub fn repeated_by(&self, from: ScopeId, site: &CallSite) -> Option<Range<usize>> {
        let mut around = self.landmarks_in(from).iter().filter(|own| holds(&own.span, &site.span));
        let returning = around.rfind(|own| own.kind == LandmarkKind::Return);
        let repeating = self.code.program.scope(from).loops.iter().filter(|own| {
            holds(&own.span, &site.span)
                && !own.source.as_ref().is_some_and(|source| holds(source, &site.span))
                && !returning.is_some_and(|statement| holds(&own.span, &statement.span))
        });
        let outermost = repeating.map(|own| own.span.clone()).max_by_key(Range::len);
        outermost.or_else(|| self.passed_to(from, site))
    }

    /// The calls that lead back to their own functions.
    pub fn ways_back(&self) -> impl Iterator<Item = (ScopeId, &CallSite)> {
        let groups = graph::circles(self.calls.keys().copied(), |id| self.callees(id));
        let sites = self.calls.iter().flat_map(|(id, own)| own.iter().map(move |site| (*id, site)));
        sites.filter(move |(from, site)| groups[from] == groups[&site.to]).take(MOST_CALLS)
    }

    /// A call that leads back to its own function, perhaps only once that has returned.
    pub fn deferred_way_back(&self) -> Option<Location> {
        let (from, site) =
            self.ways_back().find(|(from, site)| self.deferred_by(*from, site).is_some())?;
        Some(self.place(from, site.line))
    }

    /// The definition of a re-entered function or, for a lambda, the one that holds it.
    pub fn scopes_of(&self, function: &Reentry) -> Vec<ScopeId> {
        let Some(at) = function.at.as_ref().map(Location::bounded) else { return Vec::new() };
        let mut in_file: Vec<ScopeId> = self.calls.keys().copied().collect();
        let files = (0..self.landmarks.len()).map(ScopeId::of_file);
        let files: BTreeSet<_> = files.filter(|id| self.place(*id, at.line) == at).collect();
        in_file.retain(|id| files.contains(&ScopeId::of_file(id.file)));

        // A constructor is reported as `new Node`, and defined as `new`.
        let name = function.name.split(' ').next().unwrap_or_default();
        let mut named = in_file.clone();
        named.retain(|id| self.code.program.scope(*id).name == name);
        let distance = |id: &ScopeId| self.code.program.scope(*id).line.abs_diff(at.line);
        if let Some(least) = named.iter().map(distance).min() {
            named.retain(|id| distance(id) == least);
            return named;
        }
        in_file.retain(|id| {
            matches!(self.code.program.scope(*id).kind, ScopeKind::Function | ScopeKind::Value)
                && self
                    .landmarks_in(*id)
                    .iter()
                    .any(|own| own.kind == LandmarkKind::Deferred && own.lines.contains(&at.line))
        });
        let parents: BTreeSet<_> =
            in_file.iter().filter_map(|id| self.code.program.parent(*id)).collect();
        in_file.retain(|id| !parents.contains(id));
        in_file
    }
}

fn roots(program: &Program, steps: &[WatchedStep], is_program: bool) -> Vec<ScopeId> {
    let mut roots = BTreeSet::new();
    let targets: BTreeMap<_, _> = steps.iter().map(|step| (step.target.id, step.target)).collect();
    for target in targets.into_values() {
        roots.extend(graded::definitions(program, target));
        if target.function.is_none() && !is_program {
            roots.extend(graded::named_in(program, graded::helper_texts(target)));
        }
    }
    let expressions = steps.iter().filter_map(|own| match &own.step.action {
        Action::Expression(text) => Some(text.as_str()),
        _ => None,
    });
    if roots.is_empty() || steps.iter().any(|step| step.target.function.is_none()) {
        roots.extend(graded::named_in(program, expressions));
    }
    if roots.is_empty() && is_program {
        roots = program.all();
        roots.retain(|id| id.is_file() || program.scope(*id).name == "main");
    }
    Vec::from_iter(roots)
}

fn calls_of(
    code: &ParsedCode,
    from: ScopeId,
    reached: &BTreeSet<ScopeId>,
    entrance: &Entrance,
) -> Vec<CallSite> {
    let program = &code.program;
    let scope = program.scope(from);
    let kind_of = |id: &ScopeId| program.scope(*id).kind;
    let mut sites = Vec::new();
    if scope.kind == ScopeKind::Class {
        for to in program.special_methods(from).iter().copied().filter(|id| reached.contains(id)) {
            let span = scope.span.end..scope.span.end;
            sites.push(CallSite { to, span, line: scope.line, is_mention: false });
        }
    }
    for used in &scope.uses {
        let mut meaning = program.meaning(from, used);
        if entrance.is_scenario && code.calls_base_or_library(from, used) {
            meaning.methods.retain(|id| *id != from);
        }
        // To name a type runs nothing.
        meaning.own.retain(|id| used.called || kind_of(id) != ScopeKind::Class);
        meaning.holders.retain(|id| kind_of(id) == ScopeKind::Value);
        for to in [meaning.own, meaning.methods, meaning.holders].concat() {
            if reached.contains(&to) {
                let is_mention = !used.called && kind_of(&to) == ScopeKind::Function;
                sites.push(CallSite { to, span: used.span.clone(), line: used.line, is_mention });
            }
        }
    }
    sites
}

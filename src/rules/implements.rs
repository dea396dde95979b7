//! The rule `implements`: a class must inherit from each named class, interface or trait.
//!
//! A name such as `Circle: Shape` says which class. For a plain `Shape`, it is those of the classes
//! that the problem and its cases name which have `Shape`'s methods, and always at least one.

use super::finding::RuleFinding;
use super::forbidden::{self, Breaches, JudgedCode};
use super::parsed_code::CONSTRUCTOR;
use crate::error::Result;
use crate::groups::{ProblemRun, Verdict};
use crate::results::Location;
use crate::rubric::{Inheritance, Requirement};
use crate::run::Runner;
use crate::syntax::{ClassForm, NameUse, Scope, ScopeId, ScopeKind};
use crate::text::fold;
use lazy_regex::regex;
use std::collections::{BTreeMap, BTreeSet};

/// How one class stands to one base.
pub struct ClassStanding {
    at: Location,
    kinship: Kinship,
    /// The rule names it, or it is a `module` and has some of the methods.
    is_meant: bool,
}

#[derive(PartialEq, Eq)]
enum Kinship {
    Inherits,
    /// It inherits from this, whose own bases cannot be seen.
    Unseen(String),
    HasAllMethods,
    HasSomeMethods,
    /// It has some of them, and uses objects that have them too, as a drawing adds up its shapes' areas.
    Holds,
    /// Nothing suggests that it was meant to inherit.
    Unrelated,
}

/// By the base's name, and then by the class's.
pub type Standings = BTreeMap<String, BTreeMap<String, ClassStanding>>;

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    let mut standings = Standings::new();
    let mut breaches =
        forbidden::search_all(run, runner, |code, _| gather(code, &required.names, &mut standings));
    // A class that is missing has cost its cases already.
    let is_complete = breaches.doubts.is_empty() && forbidden::all_code_ran(run);
    for Inheritance { class, base } in required.names.iter().filter_map(|it| Inheritance::read(it))
    {
        let classes = standings.get(base);
        if is_complete && !classes.is_some_and(|all| class.is_none_or(|it| all.contains_key(it))) {
            let class = class.map(|name| format!(" {name}")).unwrap_or_default();
            breaches.doubts.push(format!("there is no class{class} to implement {base}"));
        }
    }
    let has_all_files = run.groups.iter().all(|it| it.verdicts().any(Verdict::ran_code));
    judge(standings, has_all_files, &mut breaches);
    Ok(breaches.finding(required.rule, ""))
}

pub fn gather(code: &JudgedCode, names: &[String], standings: &mut Standings) {
    let mut classes = code.classes_named();
    if classes.iter().all(|name| declaration(code, name).is_none()) {
        let scopes = code.scopes.iter().map(|id| code.program.scope(*id));
        classes.extend(scopes.filter(|it| it.kind == ScopeKind::Class).map(|it| it.name.as_str()));
    }
    for Inheritance { class, base } in names.iter().filter_map(|name| Inheritance::read(name)) {
        let subjects = class.map_or_else(|| classes.clone(), |class| BTreeSet::from([class]));
        let blanket = implemented_for_others(code, base);
        for name in subjects.into_iter().filter(|name| *name != base) {
            let Some(id) = declaration(code, name) else { continue };
            let kinship = kinship(code, name, base, blanket);
            let is_module = code.target.modules.iter().any(|module| fold(module) == fold(name));
            let is_meant = class.is_some() || (is_module && kinship == Kinship::HasSomeMethods);
            let is_instantiable = !matches!(
                code.program.scope(id).design.form,
                ClassForm::Abstract | ClassForm::Structural
            );
            // The code's own base classes need not inherit from what their subclasses must.
            let is_above = code.parsed.lineage(base).contains(name);
            if !code.program.is_past_limit() && (is_meant || (is_instantiable && !is_above)) {
                let at = code.place(id, code.program.scope(id).line);
                let of_base = standings.entry(base.to_owned()).or_default();
                let standing = ClassStanding { at, kinship, is_meant };
                of_base.entry(name.to_owned()).or_insert(standing).is_meant |= is_meant;
            }
        }
    }
}

/// The student's own, where there is one.
fn declaration(code: &JudgedCode, class: &str) -> Option<ScopeId> {
    code.program.classes(class).iter().copied().find(|id| {
        code.program.scope(*id).design.form != ClassForm::Extension && !code.parsed.is_provided(*id)
    })
}

fn kinship(code: &JudgedCode, class: &str, base: &str, blanket: Option<&str>) -> Kinship {
    let lineage = code.parsed.lineage(class);
    let (wanted, is_structural) = methods_asked_by(code, base);
    let own: BTreeSet<&str> = lineage.iter().flat_map(|name| methods_of(code, name)).collect();
    let shared = wanted.intersection(&own).count();
    let has_all = shared == wanted.len() && shared > 0;
    if lineage.contains(base) || (is_structural && has_all) {
        return Kinship::Inherits;
    }
    // No library inherits from a class of the submission's, but a variable may stand for one.
    let is_unseen = |name: &&&str| {
        !code.parsed.is_class(name)
            && (code.names.library_bases)(name).is_none()
            && (!code.parsed.is_class(base) || !code.program.outside_classes(name).is_empty())
    };
    if let Some(unseen) = lineage.iter().find(is_unseen) {
        return Kinship::Unseen((*unseen).to_owned());
    }
    if let Some(blanket) = blanket {
        return Kinship::Unseen(blanket.to_owned());
    }
    match shared {
        0 => Kinship::Unrelated,
        _ if holds(code, class, base, &wanted) => Kinship::Holds,
        _ if has_all => Kinship::HasAllMethods,
        _ => Kinship::HasSomeMethods,
    }
}

/// Whether it names a collection of the base, or calls one of the base's methods on each of several.
fn holds(code: &JudgedCode, class: &str, base: &str, methods: &BTreeSet<&str>) -> bool {
    let is_collected = |id: &ScopeId| {
        let text = code.parsed.sources[id.file].text.get(code.program.scope(*id).span.clone());
        let collection = regex!(
            r"(?:List|Set|Collection|vector|list|Vec)[<\[](?:[\w:]+<|&|dyn )*(\w+)|(\w+)\[\]"
        );
        let mut found = collection.captures_iter(text.unwrap_or_default());
        found.any(|found| found.extract::<1>().1[0] == base)
    };
    let passes_on = |method: &Scope| {
        let is_namesake =
            |used: &&NameUse| used.path.len() > 1 && used.path.last() == Some(&method.name);
        let mut calls = method.uses.iter().filter(is_namesake);
        methods.contains(method.name.as_str())
            && calls.any(|call| method.loops.iter().any(|own| own.span.contains(&call.span.start)))
    };
    code.parsed.is_class(base)
        && (code.program.classes(class).iter().any(is_collected)
            || code.parsed.members(class).any(|id| passes_on(code.program.scope(id))))
}

/// A type parameter that the base is implemented for, which may cover any class.
fn implemented_for_others<'a>(code: &'a JudgedCode, base: &str) -> Option<&'a str> {
    let mut scopes = code.program.all().into_iter().map(|id| code.program.scope(id));
    let found = scopes.find(|scope| {
        let names_base = |path: &Vec<String>| path.last().is_some_and(|last| last == base);
        let is_parameter = scope.name.chars().count() == 1;
        scope.design.form == ClassForm::Extension
            && is_parameter
            && scope.design.bases.iter().any(names_base)
    });
    found.map(|scope| scope.name.as_str())
}

/// The methods that go with a base, and whether having them is enough.
fn methods_asked_by<'a>(code: &'a JudgedCode, base: &'a str) -> (BTreeSet<&'a str>, bool) {
    let parts = code.program.classes(base);
    if parts.is_empty() {
        let known = code.names.library_interfaces.iter().find(|known| known.name == base);
        return known.map_or_else(Default::default, |known| {
            (known.methods.iter().copied().collect(), known.is_structural)
        });
    }
    let forms = parts.iter().map(|id| code.program.scope(*id).design.form);
    let methods = code.parsed.lineage(base).into_iter().flat_map(|name| methods_of(code, name));
    let mut methods: BTreeSet<&str> = methods.collect();
    // Any class may have these, for reasons of its own.
    let is_common = |name: &&str| {
        let implied = |id: &ScopeId| code.program.scope(*id).implied_by.is_some();
        code.program.methods(name).iter().any(implied)
    };
    if !methods.iter().all(is_common) {
        methods.retain(|name| !is_common(name));
    }
    (methods, forms.into_iter().any(|form| form == ClassForm::Structural))
}

fn methods_of<'a>(code: &'a JudgedCode, class: &str) -> Vec<&'a str> {
    let members = code.parsed.members(class).map(|id| code.program.scope(id));
    let methods = members.filter(|it| it.kind == ScopeKind::Function && it.name != CONSTRUCTOR);
    let parts = code.program.classes(class).iter().map(|id| code.program.scope(*id));
    let promised = parts.flat_map(|part| &part.design.promised);
    methods.map(|method| &method.name).chain(promised).map(String::as_str).collect()
}

/// `is_complete` says that all the problem's code was seen.
pub fn judge(standings: Standings, is_complete: bool, breaches: &mut Breaches) {
    for (base, classes) in standings {
        let has = |wanted: fn(&Kinship) -> bool| classes.values().any(|own| wanted(&own.kinship));
        let is_inherited = has(|kinship| matches!(kinship, Kinship::Inherits | Kinship::Unseen(_)));
        let has_likely = has(|it| matches!(it, Kinship::HasAllMethods | Kinship::HasSomeMethods));
        for (class, ClassStanding { at, kinship, is_meant }) in classes {
            let is_broken = match kinship {
                Kinship::Inherits => false,
                Kinship::Unseen(through) => {
                    let what = format!("has {class}, which may implement {base} through {through}");
                    breaches.doubt(at, &what);
                    continue;
                }
                Kinship::HasAllMethods => true,
                _ if is_meant => true,
                Kinship::HasSomeMethods if is_inherited => {
                    breaches
                        .doubt(at, &format!("has {class}, which may be meant to implement {base}"));
                    continue;
                }
                Kinship::HasSomeMethods => true,
                Kinship::Holds => !is_inherited && !has_likely,
                Kinship::Unrelated => is_complete && !is_inherited && !has_likely,
            };
            if is_broken {
                breaches.add(at, &format!("{class} does not implement or extend {base}"));
            }
        }
    }
}

//! The rule `private-fields`: a class's state may be reached only through its methods.

use super::finding::RuleFinding;
use super::forbidden::{self, Breaches, JudgedCode};
use super::parsed_code::CONSTRUCTOR;
use crate::error::Result;
use crate::groups::ProblemRun;
use crate::rubric::Requirement;
use crate::run::Runner;
use crate::syntax::{ClassForm, DeclaredField, FieldAccess, ScopeId, ScopeKind};
use crate::text::fold;
use std::collections::BTreeSet;

/// What a class is to the assignment.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ClassRole {
    /// Its fields must be private.
    Judged,
    /// A part of another class's workings, such as a node.
    Inner,
    /// It may be either.
    Unclear(&'static str),
}

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    let mut unseen: BTreeSet<&String> = required.names.iter().collect();
    let mut breaches = forbidden::search_all(run, runner, |code, breaches| {
        unseen.retain(|name| !code.parsed.is_class(name));
        find(code, &required.names, breaches);
    });
    if breaches.doubts.is_empty() && forbidden::all_code_ran(run) {
        breaches.doubts.extend(unseen.iter().map(|name| format!("there is no class {name}")));
    }
    Ok(breaches.finding(required.rule, "Fields must be private: "))
}

/// `names` are the classes to judge. With none, all that the cases reach are.
pub fn find(code: &JudgedCode, names: &[String], breaches: &mut Breaches) {
    let (asked_for, needed) = (classes_asked_for(code, names), fields_needed(code));
    let classes = code.program.all().into_iter();
    let classes = classes.filter(|id| code.program.scope(*id).kind == ScopeKind::Class);
    let classes: Vec<ScopeId> = classes.filter(|id| !code.parsed.is_provided(*id)).collect();
    for id in classes {
        let class = code.program.scope(id);
        let role = match class.design.form {
            ClassForm::Extension | ClassForm::Structural => continue,
            ClassForm::Record if !names.contains(&class.name) => continue,
            _ if asked_for.contains(class.name.as_str()) => ClassRole::Judged,
            _ if names.is_empty() && code.scopes.contains(&id) => role_of(code, id),
            _ => continue,
        };
        let is_base = class.design.form == ClassForm::Abstract || code.parsed.is_base(&class.name);
        let mut settled = names_settled_for(code, &class.name);
        for field in &class.design.fields {
            let is_exposed = match field.access {
                FieldAccess::Private | FieldAccess::Property => false,
                FieldAccess::Open => !needed.contains(field.name.as_str()),
                FieldAccess::Protected | FieldAccess::Unguarded => true,
            };
            if !is_exposed || !settled.insert(&field.name) {
                continue;
            }
            let (at, name) = (code.place(id, field.line), format!("{}.{}", class.name, field.name));
            match role {
                ClassRole::Inner => {}
                ClassRole::Unclear(why) => {
                    breaches.doubt(at, &format!("has the field {name}, {why}"))
                }
                ClassRole::Judged if is_base && field.access == FieldAccess::Protected => {
                    breaches
                        .doubt(at, &format!("has the field {name}, protected for its subclasses"));
                }
                ClassRole::Judged => breaches.add(at, &name),
            }
        }
    }
}

/// Those that the rule, the problem or the cases name, and unless the rule does, their bases.
fn classes_asked_for<'a>(code: &'a JudgedCode, names: &'a [String]) -> BTreeSet<&'a str> {
    if !names.is_empty() {
        return names.iter().map(String::as_str).collect();
    }
    code.classes_named().into_iter().flat_map(|class| code.parsed.lineage(class)).collect()
}

/// The members that the course's own code uses from outside, which could not be private.
fn fields_needed<'a>(code: &'a JudgedCode) -> BTreeSet<&'a str> {
    let mut needed: BTreeSet<&str> = code.entrance.fields_used.iter().map(String::as_str).collect();
    let helpers = code.target.helpers.iter().map(|helper| helper.text.as_str());
    let provided = code.parsed.sources.iter().filter(|source| source.is_provided);
    for text in helpers.chain(provided.map(|source| source.text.as_str())) {
        let is_outside = |owner: &str| !code.names.self_words.contains(&owner);
        let phrases = code.parsed.syntax.phrases(text);
        let members = phrases.names().filter(|written| written.owner.is_some_and(is_outside));
        needed.extend(members.filter(|written| !written.is_called).map(|written| written.name));
    }
    needed
}

/// The class's properties, which an assignment goes through, and the fields that it inherits from
/// provided code, which the student did not choose.
fn names_settled_for<'a>(code: &'a JudgedCode, class: &'a str) -> BTreeSet<&'a str> {
    let mut settled = BTreeSet::new();
    for &id in code.parsed.lineage(class).iter().flat_map(|name| code.program.classes(name)) {
        let is_settled = |field: &&DeclaredField| match field.access {
            FieldAccess::Unguarded => code.parsed.is_provided(id),
            access => access == FieldAccess::Property,
        };
        let fields = &code.program.scope(id).design.fields;
        if code.program.spend(fields.len()) {
            settled.extend(fields.iter().filter(is_settled).map(|field| field.name.as_str()));
        }
    }
    settled
}

/// For a class that nothing of the course's names.
fn role_of(code: &JudgedCode, id: ScopeId) -> ClassRole {
    let (program, class) = (code.program, code.program.scope(id));
    let is_in_class = |id: &ScopeId| program.scope(*id).kind == ScopeKind::Class;
    let is_nested = program.is_method(id);
    // Where a program is judged whole, its own types are seldom marked for other files.
    let is_hidden = program.ancestors(id).filter(is_in_class).any(|own| {
        program.scope(own).design.is_private && (program.is_method(own) || !code.is_whole)
    });
    let has_behaviour = code.parsed.members(&class.name).any(|member| {
        let member = program.scope(member);
        member.kind == ScopeKind::Function
            && member.name != CONSTRUCTOR
            && member.implied_by.is_none()
    });
    let is_linked = class.uses.iter().any(|used| used.path == [class.name.as_str()]);
    let is_node = fold(&class.name).ends_with("node") || (is_linked && !has_behaviour);
    let is_exception = code.parsed.lineage(&class.name).iter().any(|it| it.ends_with("Exception"));
    match (has_behaviour, is_node || is_nested) {
        _ if is_hidden => ClassRole::Inner,
        (false, true) => ClassRole::Inner,
        (false, false) if code.entrance.is_scenario || is_exception => ClassRole::Inner,
        (false, false) => ClassRole::Unclear("in a class that may be meant as a plain record"),
        (true, true) => ClassRole::Unclear("in a class that may serve only another's workings"),
        (true, false) => ClassRole::Judged,
    }
}

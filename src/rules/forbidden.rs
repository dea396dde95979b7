//! What the rules that forbid something share: which code is judged, and how a find is reported.
//!
//! They read syntax trees. Code that cannot be read is a reason to ask a person, never to deduct.

use super::finding::{Remark, RuleFinding};
use super::graded;
use crate::groups::{ProblemRun, Verdict};
use crate::language::{Language, Source};
use crate::results::Location;
use crate::rubric::{Requirement, Target};
use crate::run::Runner;
use crate::syntax::{MOST_LOOKUPS, Meaning, NameRules, NameUse, Program, ScopeId, UnparsedFile};
use crate::text::SafeText;
use std::collections::BTreeSet;
use std::sync::Arc;

const MOST_NAMED: usize = 4;
const LONGEST_PART: usize = 200;
const LONGEST_REASON: usize = 1000;

/// Looks through the code for what one rule forbids. It is given the rule's `names`.
pub type FindBreaches = fn(&JudgedCode, &[String], &mut Breaches);

/// The part of a student's files that a rule applies to.
pub struct JudgedCode<'a> {
    pub program: &'a Program,
    pub names: &'a NameRules,
    /// What the graded function can reach, or every scope where there is none.
    pub scopes: BTreeSet<ScopeId>,
    pub is_whole: bool,
    sources: &'a [Arc<Source>],
}

/// One use of a name in the judged code.
pub struct ResolvedUse<'a> {
    pub from: ScopeId,
    pub used: &'a NameUse,
    pub meaning: Meaning<'a>,
}

#[derive(Debug, Default)]
pub struct Breaches {
    pub found: Vec<Breach>,
    /// Why a person must look, each a whole clause with its place.
    pub doubts: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Breach {
    at: Location,
    /// Such as "a for loop" or "a call to sorted".
    what: SafeText,
}

impl Breaches {
    pub fn add(&mut self, at: Location, what: &str) {
        self.found.push(Breach { at, what: SafeText::line(what, LONGEST_PART) });
    }

    /// `what` continues a sentence that opens with the place.
    pub fn doubt(&mut self, at: Location, what: &str) {
        self.doubts.push(format!("{at} {}", SafeText::line(what, LONGEST_PART)));
    }
}

impl<'a> JudgedCode<'a> {
    /// A line of the file that holds `scope`.
    pub fn place(&self, scope: ScopeId, line: u32) -> Location {
        Location::new(&self.sources[scope.file].path, line)
    }

    pub fn uses(&self) -> impl Iterator<Item = ResolvedUse<'a>> {
        let program = self.program;
        self.scopes.iter().flat_map(move |&from| {
            let uses = program.scope(from).uses.iter();
            uses.map(move |used| ResolvedUse { from, used, meaning: program.meaning(from, used) })
        })
    }

    /// Trouble between the definitions may have hidden one, so it counts even if it is not reached.
    fn first_unparsed_line(&self) -> Option<Location> {
        let files = self.program.all().into_iter().filter(|id| id.is_file());
        for id in files.chain(self.scopes.iter().copied()) {
            if let Some(line) = self.program.scope(id).broken {
                return Some(self.place(id, line));
            }
        }
        None
    }
}

pub fn check(
    required: &Requirement,
    run: &ProblemRun,
    runner: &Runner,
    find: FindBreaches,
) -> RuleFinding {
    let mut breaches = Breaches::default();
    let mut searched = BTreeSet::new();
    for group in &run.groups {
        let target = &group.group.target;
        // Code that never ran has earned nothing to deduct from.
        if group.verdicts().any(Verdict::ran_code)
            && searched.insert(target.id)
            && let Some(located) = runner.code().code_of(target)
        {
            let own = search(&located.language, &located.sources, target, &required.names, find);
            breaches.found.extend(own.found);
            breaches.doubts.extend(own.doubts);
        }
    }
    breaches.found.sort();
    breaches.found.dedup();
    let mut said = BTreeSet::new();
    breaches.doubts.retain(|doubt| said.insert(doubt.clone()));
    if !breaches.found.is_empty() {
        let named = &breaches.found[..breaches.found.len().min(MOST_NAMED)];
        let list: Vec<String> =
            named.iter().map(|Breach { at, what }| format!("{what} ({at})")).collect();
        return RuleFinding::Broken(Remark {
            reason: SafeText::line(
                &format!("Not allowed here: {}.", list.join(", ")),
                LONGEST_REASON,
            ),
            at: named.iter().map(|breach| breach.at.clone()).collect(),
        });
    }
    if breaches.doubts.is_empty() {
        return RuleFinding::Silent;
    }
    let reason =
        format!("The rule {} could not be checked: {}.", required.rule, breaches.doubts.join("; "));
    RuleFinding::Doubtful(Remark::new(SafeText::line(&reason, LONGEST_REASON)))
}

/// Searches what the target's function can reach, or all the code where there is none.
pub fn search(
    language: &Language,
    sources: &[Arc<Source>],
    target: &Target,
    names: &[String],
    find: FindBreaches,
) -> Breaches {
    let mut breaches = Breaches::default();
    let Some(syntax) = language.spec.syntax else {
        breaches.doubts.push(format!("fairmark cannot read the syntax of {}", language.name));
        return breaches;
    };
    let files = sources.iter().map(|source| (source.path.as_str(), source.text.as_str()));
    let program = match Program::read(syntax, files) {
        Ok(program) => program,
        Err(UnparsedFile { file, limit }) => {
            breaches.doubts.push(format!("{} {limit}", sources[file].file_name().shown()));
            return breaches;
        }
    };
    let roots = graded::definitions(&program, target);
    let is_whole = roots.is_empty();
    let scopes = if is_whole { program.all() } else { program.reachable(roots.clone()) };
    let code = JudgedCode { program: &program, names: &syntax.names, scopes, is_whole, sources };
    match code.first_unparsed_line() {
        Some(at) => breaches.doubt(at, "could not be parsed"),
        None => find(&code, names, &mut breaches),
    }
    if !is_whole && !breaches.found.is_empty() {
        let roots = if program.are_overloads(&roots) { Vec::new() } else { roots };
        let sure = JudgedCode { scopes: program.surely_reachable(roots), ..code };
        let possible = std::mem::take(&mut breaches.found);
        find(&sure, names, &mut breaches);
        if breaches.found.is_empty() {
            for Breach { at, what } in possible.into_iter().take(MOST_NAMED) {
                breaches.doubt(at, &format!("has {what}, in an overload that may not be called"));
            }
        }
    }
    if program.is_past_limit()
        && let Some(first) = sources.first()
    {
        let name = first.file_name().shown();
        let why = format!("following the names in {name} passes the limit of {MOST_LOOKUPS} steps");
        return Breaches { found: Vec::new(), doubts: vec![why] };
    }
    breaches
}

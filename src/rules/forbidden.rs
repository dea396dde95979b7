//! What the rules that read syntax share: which code is judged, and how a find is reported.
//!
//! Code that cannot be read is a reason to ask a person, never to deduct.

use super::entrance::Entrance;
use super::finding::{Remark, RuleFinding};
use super::graded;
use super::judged_work::{self, JudgedWork};
use super::parsed_code::ParsedCode;
use super::reach::{Certainty, reachable};
use crate::groups::{GroupRun, ProblemRun, Verdict};
use crate::language::{Language, Script, Source};
use crate::results::{Location, RuleKind};
use crate::rubric::{Requirement, Target};
use crate::run::Runner;
use crate::syntax::{MOST_LOOKUPS, Meaning, NameRules, NameUse, Program, ScopeId, UnparsedFile};
use crate::text::{SafeText, fold};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MOST_NAMED: usize = 4;
const LONGEST_PART: usize = 200;
const LONGEST_REASON: usize = 1000;

/// Looks through the code for what one rule forbids. It is given the rule's `names`.
pub type FindBreaches = fn(&JudgedCode, &[String], &mut Breaches);

/// Some of a student's files, and the cases that come into them.
pub struct JudgedFiles<'a> {
    pub language: &'a Language,
    pub sources: &'a [Arc<Source>],
    pub target: &'a Target,
    /// Empty for any cases but scenarios and suites.
    pub scripts: Vec<&'a Script>,
}

/// The part of a student's files that a rule applies to.
pub struct JudgedCode<'a> {
    pub parsed: &'a ParsedCode<'a>,
    pub program: &'a Program,
    pub names: &'a NameRules,
    pub target: &'a Target,
    pub entrance: &'a Entrance,
    /// What the cases can reach, or every scope where they name nothing. None is provided code.
    pub scopes: BTreeSet<ScopeId>,
    pub is_whole: bool,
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
        self.parsed.place(scope, line)
    }

    pub fn uses(&self) -> impl Iterator<Item = ResolvedUse<'a>> {
        let program = self.program;
        self.scopes.iter().flat_map(move |&from| {
            let uses = program.scope(from).uses.iter();
            uses.map(move |used| ResolvedUse { from, used, meaning: program.meaning(from, used) })
        })
    }

    /// The classes that the problem's `module` or its cases name.
    pub fn classes_named(&self) -> BTreeSet<&'a str> {
        let modules: Vec<String> = self.target.modules.iter().map(|module| fold(module)).collect();
        let named = self.entrance.possible.scopes.iter();
        let mut classes: BTreeSet<&str> =
            named.filter_map(|id| self.parsed.class_around(*id)).collect();
        let names = self.program.all().into_iter().map(|id| self.program.scope(id).name.as_str());
        classes.extend(names.filter(|it| self.parsed.is_class(it) && modules.contains(&fold(it))));
        classes
    }

    /// Trouble between the definitions may have hidden one, so it counts even if it is not reached.
    fn first_unparsed_line(&self) -> Option<Location> {
        let files = (0..self.parsed.sources.len()).map(ScopeId::of_file);
        let files = files.filter(|id| !self.parsed.is_provided(*id));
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
    let breaches = search_all(run, runner, |code, breaches| find(code, &required.names, breaches));
    breaches.finding(required.rule, "Not allowed here: ")
}

/// Searches the code of each group. A target's scenarios are taken together. With no groups, it
/// searches all the code that the problem looks at.
pub fn search_all(
    run: &ProblemRun,
    runner: &Runner,
    mut find: impl FnMut(&JudgedCode, &mut Breaches),
) -> Breaches {
    let as_script = |group: &GroupRun| {
        let language = &runner.code().code_of(&group.group.target)?.language;
        Some(language.suite_as_script(&group.group.suite()?.code))
    };
    let suites: Vec<Option<Script>> = run.groups.iter().map(as_script).collect();
    let mut all = BTreeMap::new();
    for (group, suite) in run.groups.iter().zip(&suites) {
        let target = &group.group.target;
        // Code that never ran has earned nothing to deduct from.
        if group.verdicts().any(Verdict::ran_code)
            && let Some(located) = runner.code().code_of(target)
        {
            let (language, sources) = (&*located.language, &located.sources[..]);
            let key = (target.id, group.group.scenario_files().is_empty());
            let files = JudgedFiles { language, sources, target, scripts: Vec::new() };
            let steps = group.cases.iter().flat_map(|own| &own.case.steps);
            let scripts = steps.filter_map(|step| step.action.script().map(Arc::as_ref));
            all.entry(key).or_insert(files).scripts.extend(scripts.chain(suite));
        }
    }
    let is_alone = run.problem.is_of_rules_alone();
    let whole = is_alone.then(|| judged_work::of(run.problem, runner.engine(), runner.code()));
    let whole = whole.iter().flatten().map(|JudgedWork { language, sources, .. }| JudgedFiles {
        language,
        sources,
        target: &run.problem.target,
        scripts: Vec::new(),
    });
    let mut breaches = Breaches::default();
    for files in all.into_values().chain(whole) {
        let own = search(&files, &mut find);
        breaches.found.extend(own.found);
        breaches.doubts.extend(own.doubts);
    }
    breaches
}

/// Whether [`search_all`] sees the code of every group.
pub fn all_code_ran(run: &ProblemRun) -> bool {
    run.groups
        .iter()
        .all(|group| !group.cases.is_empty() && group.verdicts().all(Verdict::ran_code))
}

impl Breaches {
    /// The breaches are listed after `opening`.
    pub fn finding(mut self, rule: RuleKind, opening: &str) -> RuleFinding {
        self.found.sort();
        self.found.dedup();
        let mut said = BTreeSet::new();
        self.doubts.retain(|doubt| said.insert(doubt.clone()));
        if !self.found.is_empty() {
            let named = &self.found[..self.found.len().min(MOST_NAMED)];
            let list: Vec<String> =
                named.iter().map(|Breach { at, what }| format!("{what} ({at})")).collect();
            return RuleFinding::Broken(Remark {
                reason: SafeText::line(&format!("{opening}{}.", list.join(", ")), LONGEST_REASON),
                at: named.iter().map(|breach| breach.at.clone()).collect(),
            });
        }
        if self.doubts.is_empty() {
            return RuleFinding::Silent;
        }
        let reason = format!("The rule {rule} could not be checked: {}.", self.doubts.join("; "));
        RuleFinding::Doubtful(Remark::new(SafeText::line(&reason, LONGEST_REASON)))
    }
}

/// Searches what the cases can reach, or all the code where they name nothing.
pub fn search(files: &JudgedFiles, mut find: impl FnMut(&JudgedCode, &mut Breaches)) -> Breaches {
    let JudgedFiles { language, sources, target, scripts } = files;
    let mut breaches = Breaches::default();
    let Some(syntax) = language.spec.syntax else {
        breaches.doubts.push(format!("fairmark cannot read the syntax of {}", language.name));
        return breaches;
    };
    let parsed = &match ParsedCode::read(syntax, sources) {
        Ok(parsed) => parsed,
        Err(UnparsedFile { file, limit }) => {
            breaches.doubts.push(format!("{} {limit}", sources[file].file_name().shown()));
            return breaches;
        }
    };
    let program = &parsed.program;
    let entrance = &if scripts.is_empty() {
        Entrance::at(parsed, graded::definitions(program, target))
    } else {
        Entrance::of_scripts(parsed, language, scripts.iter().copied())
    };
    let is_whole = entrance.is_empty();
    let judged = |certainty| {
        let mut scopes =
            if is_whole { program.all() } else { reachable(parsed, entrance, certainty) };
        scopes.retain(|id| !parsed.is_provided(*id));
        JudgedCode { parsed, program, names: &syntax.names, target, entrance, scopes, is_whole }
    };
    let code = judged(Certainty::Possible);
    match code.first_unparsed_line() {
        Some(at) => breaches.doubt(at, "could not be parsed"),
        None => find(&code, &mut breaches),
    }
    if !is_whole && !breaches.found.is_empty() {
        let possible = std::mem::take(&mut breaches.found);
        find(&judged(Certainty::Sure), &mut breaches);
        let place = if entrance.is_scenario { "code" } else { "an overload" };
        if breaches.found.is_empty() {
            for Breach { at, what } in possible.into_iter().take(MOST_NAMED) {
                breaches.doubt(at, &format!("has {what}, in {place} that may not be called"));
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

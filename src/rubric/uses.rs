//! What a rubric does with each of its targets, which decides what is looked for and built.

use super::model::assignment::Rubric;
use super::model::case::Action;
use super::model::problem::{Marking, Problem};
use super::model::target::Target;
use crate::language::{Product, Script, TestSuite, Variant};
use crate::limits::Limits;
use crate::results::RuleKind;
use crate::text::fold;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct TargetUse {
    pub target: Target,
    pub products: BTreeSet<Product>,
    pub variant: Variant,
    /// Whether any case asks what became of the arguments.
    pub watches_arguments: bool,
    /// The words in its cases' `expr`s.
    pub expression_words: BTreeSet<String>,
    /// Its scenarios' code, by language, in the rubric's order. A hidden group of scenarios never
    /// shares a target with a visible group.
    pub scripts: BTreeMap<String, Vec<Arc<Script>>>,
    /// A target with a suite has no other use.
    pub suite: Option<Arc<TestSuite>>,
    /// Those that the suite can test.
    pub suite_languages: Vec<String>,
    /// Nothing of it is run, and rules look at all the student's source.
    pub takes_every_file: bool,
}

impl TargetUse {
    /// With nothing to run yet.
    pub fn new(target: &Target) -> Self {
        Self {
            target: target.clone(),
            products: BTreeSet::new(),
            variant: Variant::default(),
            watches_arguments: false,
            expression_words: BTreeSet::new(),
            scripts: BTreeMap::new(),
            suite: None,
            suite_languages: Vec::new(),
            takes_every_file: false,
        }
    }

    pub fn run_suite(&mut self, suite: &Arc<TestSuite>, languages: &[String], limits: &Limits) {
        self.products.insert(Product::Scenarios);
        self.variant.counts_steps = limits.sets_steps();
        self.variant.counts_depth = limits.sets_depth();
        self.suite = Some(Arc::clone(suite));
        self.suite_languages = languages.to_vec();
    }
}

/// One entry for each target whose code is ever run or read, in the rubric's order.
pub fn target_uses(rubric: &Rubric) -> Vec<TargetUse> {
    let mut uses = Vec::new();
    for problem in &rubric.problems {
        match &problem.marking {
            Marking::Manual(manual) if manual.tests.is_some() => {
                let used = find_or_add(&mut uses, &problem.target, problem);
                used.products.insert(Product::Calls);
            }
            Marking::Manual(_) => {}
            Marking::Automatic(_) if problem.is_of_rules_alone() => {
                if judged_targets(rubric, problem).iter().any(|it| it.id == problem.target.id) {
                    let used = find_or_add(&mut uses, &problem.target, problem);
                    used.takes_every_file = names_no_code(&problem.target);
                }
            }
            Marking::Automatic(automatic) => {
                for group in &automatic.groups {
                    if let Some(suite) = group.suite() {
                        let used = find_or_add(&mut uses, &group.target, problem);
                        used.run_suite(&suite.code, &suite.languages, &suite.limits);
                        continue;
                    }
                    // The student's tests are looked for, and only built with a solution.
                    if group.student_tests().is_some() {
                        find_or_add(&mut uses, &group.target, problem);
                    }
                    for case in group.cases() {
                        let used = find_or_add(&mut uses, &group.target, problem);
                        used.variant.counts_steps |= case.limits.sets_steps();
                        used.variant.counts_depth |= case.limits.sets_depth();
                        for step in &case.steps {
                            used.products.insert(product_for(&step.action));
                            used.watches_arguments |= !step.expected.after.is_empty();
                            if let Action::Expression(text) = &step.action {
                                let words = lazy_regex::regex!(r"\w+").find_iter(text);
                                used.expression_words.extend(words.map(|it| it.as_str().into()));
                            }
                        }
                    }
                    for file in group.scenario_files() {
                        let steps = file.cases.iter().flat_map(|case| &case.steps);
                        let used = find_or_add(&mut uses, &group.target, problem);
                        let scripts = used.scripts.entry(file.language.clone()).or_default();
                        scripts.extend(steps.filter_map(|step| step.action.script().cloned()));
                    }
                }
            }
        }
    }
    uses
}

/// Those whose files a problem's rules look at. A problem of rules alone takes the files that the
/// others grade, or those of its `module` among them, and looks for its own only if there are none.
pub fn judged_targets<'a>(rubric: &'a Rubric, problem: &'a Problem) -> Vec<&'a Target> {
    if !problem.is_of_rules_alone() {
        return problem.groups().iter().map(|group| &group.target).collect();
    }
    let own = &problem.target;
    let is_meant = |other: &&Target| {
        let is_named = |name: &String| other.modules.iter().any(|it| fold(it) == fold(name));
        names_no_code(own) || (own.function.is_none() && own.modules.iter().any(is_named))
    };
    let groups = rubric.problems.iter().flat_map(Problem::groups);
    let graded = groups.filter(|group| !group.is_withheld()).map(|group| &group.target);
    let graded: Vec<&Target> = graded.filter(is_meant).collect();
    if graded.is_empty() { vec![own] } else { graded }
}

fn names_no_code(target: &Target) -> bool {
    target.modules.is_empty() && target.function.is_none()
}

pub fn product_for(action: &Action) -> Product {
    match action {
        Action::Call(_) | Action::Expression(_) => Product::Calls,
        Action::Program(_) => Product::Program,
        Action::Scenario(_) | Action::Test(_) => Product::Scenarios,
    }
}

fn find_or_add<'a>(
    uses: &'a mut Vec<TargetUse>,
    target: &Target,
    problem: &Problem,
) -> &'a mut TargetUse {
    if let Some(position) = uses.iter().rposition(|used| used.target.id == target.id) {
        return &mut uses[position];
    }
    // That rule is judged by watching the cases run, which needs probes in the code.
    let is_traced = problem.rules().iter().any(|required| required.rule == RuleKind::Recursion);
    let position = uses.len();
    let variant = Variant { is_traced, ..Variant::default() };
    uses.push(TargetUse { variant, ..TargetUse::new(target) });
    &mut uses[position]
}

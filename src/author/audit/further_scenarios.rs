//! Looks for a scenario that exposes a mutant, where the rubric's own do not.
//!
//! It invents no call. It asks, of the objects that one case has made, a question that the same
//! file asks of such an object elsewhere. The reference says what the answer is.

use super::proposal::ProposedCase;
use crate::error::Result;
use crate::groups::run_alone;
use crate::intake::Submission;
use crate::language::{Capability, Language, Script, ScriptStep};
use crate::rubric::scenario::ending_as_line;
use crate::rubric::{
    Case, ExpectedEnding, Group, GroupKind, Marking, Pattern, ScenarioFile, StatedResults, Step,
};
use crate::run::{Cache, Engine, Runner, Visibility};
use crate::syntax::Syntax;
use crate::value::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// For one file. In a compiled language each is built for every mutant that survives.
const MOST_SCENARIOS: usize = 60;
/// An answer that is the same with this many seeds is taken not to be random.
const SEEDS_TRIED: u32 = 3;
/// Nothing may be asked of an object after a step with one of these in a name, or with `move`.
const ENDINGS: [&str; 5] = ["free", "delete", "destroy", "close", "drop"];

/// The rubric with other scenarios in place of its own, and what the reference gives for them.
pub struct FurtherScenarios {
    engine: Arc<Engine>,
    /// The shortest first.
    answered: Vec<FurtherScenario>,
}

struct FurtherScenario {
    problem: usize,
    group: usize,
    language: String,
    case: Case,
}

/// A step with a value that uses one variable.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ObjectQuestion<'a> {
    /// `None` where the code does not show it.
    object_type: Option<&'a str>,
    /// The code, cut at each use of the variable.
    pieces: Vec<&'a str>,
}

impl FurtherScenarios {
    pub fn new(engine: &Engine, reference: &Submission) -> Result<Self> {
        let (mut rubric, located) = (engine.rubric.clone(), engine.locator.locate(reference));
        let mut unanswered = Vec::new();
        for (problem, own) in rubric.problems.iter_mut().enumerate() {
            let Marking::Automatic(marking) = &mut own.marking else { continue };
            for (group, own) in marking.groups.iter_mut().enumerate() {
                let Some(code) = located.code_of(&own.target) else { continue };
                let GroupKind::Scenarios(files) = &mut own.kind else { continue };
                for file in files.iter_mut().filter(|file| file.language == code.language.name) {
                    let further = further_cases(file, &code.language);
                    // The file's own stay, since they decide which sources are built.
                    file.cases.extend(further.iter().cloned().map(Arc::new));
                    let language = &file.language;
                    unanswered.extend(further.into_iter().map(|case| FurtherScenario {
                        problem,
                        group,
                        language: language.clone(),
                        case,
                    }));
                }
            }
        }
        let engine = Engine::new(&rubric, engine.sandbox.clone());
        let mut runner = Runner::new(&engine, reference, Cache::default());
        let mut answered = Vec::new();
        for mut further in unanswered {
            if further.answer(&engine, &mut runner)? {
                answered.push(further);
            }
        }
        answered.sort_by_key(|further| further.case.steps[0].expected.stated.len());
        Ok(Self { engine, answered })
    }

    /// `problems` are the positions of those whose cases can run the mutant's change.
    pub fn expose(&self, mutated: &Submission, problems: &[usize]) -> Result<Option<ProposedCase>> {
        let mut runner = Runner::new(&self.engine, mutated, Cache::default());
        for further in self.answered.iter().filter(|own| problems.contains(&own.problem)) {
            let group = further.group_in(&self.engine);
            let verdict = run_alone(&mut runner, group, &further.case, Visibility::of(group))?;
            let file = group.scenario_file_in(&further.language);
            if let Some((failure, file)) = verdict.failure().zip(file)
                && verdict.obstacle().is_none()
            {
                let rubric = &self.engine.rubric;
                return Ok(ProposedCase::of_scenario(rubric, file, &further.case, failure));
            }
        }
        Ok(None)
    }
}

impl FurtherScenario {
    fn group_in<'e>(&self, engine: &'e Engine) -> &'e Group {
        &engine.rubric.problems[self.problem].groups()[self.group]
    }

    /// States the reference's answer to the last step. `false` if it has no plain and steady one.
    fn answer(&mut self, engine: &Engine, reference: &mut Runner) -> Result<bool> {
        let group = self.group_in(engine);
        let verdict = run_alone(reference, group, &self.case, Visibility::of(group))?;
        let last = verdict.observation().and_then(|seen| seen.script_steps.last());
        let value = last.filter(|seen| verdict.passed() && !seen.void).and_then(|it| it.value());
        let ending = value.filter(|value| !matches!(value, Value::Other(_)));
        let ending = ending.map(|value| ExpectedEnding::Returns(Pattern::Equal(value.clone())));
        let Some(ending) = ending.filter(|own| ending_as_line(own).is_some()) else {
            return Ok(false);
        };
        if let Some(stated) = self.case.steps[0].expected.stated.last_mut() {
            stated.ending = Some((ending, 0));
        }
        let again = Case { seeds: Some(SEEDS_TRIED), ..self.case.clone() };
        Ok(run_alone(reference, group, &again, Visibility::of(group))?.passed())
    }
}

/// Each case, and then each start of one, with one more question at its end.
fn further_cases(file: &ScenarioFile, language: &Language) -> Vec<Case> {
    let Some(syntax) = language.spec.syntax else { return Vec::new() };
    let scenarios = file.cases.iter().filter_map(|case| {
        let step = case.only_step()?;
        Some((case, step.action.script()?, &step.expected.stated))
    });
    let mut questions = BTreeSet::new();
    for (_, script, stated) in scenarios.clone() {
        let variables = variables_of(&script.steps, syntax);
        // A pattern says that the reference's own answer is only one of several.
        let has_one_answer = |stated: &StatedResults| {
            matches!(stated.ending, Some((ExpectedEnding::Returns(Pattern::Equal(_)), _)))
        };
        let asking = script.steps.iter().zip(stated).filter(|(_, stated)| has_one_answer(stated));
        questions.extend(asking.filter_map(|(step, _)| ObjectQuestion::of(step, &variables)));
    }
    let mut starts = Vec::new();
    for (case, script, stated) in scenarios {
        let most = usable_steps(script, stated, language);
        starts
            .extend((1..=most).map(|length| ((length > 1 && length < most, length), case, script)));
    }
    starts.sort_by_key(|((is_in_middle, _), ..)| *is_in_middle);

    let key = |steps: &[ScriptStep]| steps.iter().map(|it| it.code.clone()).collect::<Vec<_>>();
    let known = starts.iter().map(|((_, length), _, script)| key(&script.steps[..*length]));
    let (mut known, mut further) = (known.collect::<BTreeSet<_>>(), Vec::new());
    for ((_, length), case, script) in starts {
        for (name, object_type) in variables_of(&script.steps[..length], syntax) {
            for question in questions.iter().filter(|own| own.object_type == object_type) {
                let code = question.pieces.join(name);
                let mut steps = script.steps[..length].to_vec();
                steps.push(ScriptStep { code, stdin: String::new(), keeps_no_names: false });
                if further.len() == MOST_SCENARIOS {
                    return further;
                }
                if known.insert(key(&steps)) {
                    further.push(with_steps(case, script, steps));
                }
            }
        }
    }
    further
}

/// Where memory is freed by hand, any step after the last result may have done so.
fn usable_steps(script: &Script, stated: &[StatedResults], language: &Language) -> usize {
    let is_ending = |name: &str| {
        let name = name.to_lowercase();
        name == "move" || ENDINGS.iter().any(|word| name.contains(word))
    };
    let ends_object = |step: &ScriptStep| step.names().any(is_ending);
    let before_ending = script.steps.iter().take_while(|step| !ends_object(step)).count();
    if language.can(Capability::Throw) {
        return before_ending;
    }
    before_ending.min(stated.iter().rposition(|own| own.ending.is_some()).map_or(0, |at| at + 1))
}

/// By name, with the type where the code shows it.
fn variables_of<'a>(
    steps: &'a [ScriptStep],
    syntax: &Syntax,
) -> BTreeMap<&'a str, Option<&'a str>> {
    let mut variables = BTreeMap::new();
    for step in steps.iter().filter(|step| !step.keeps_no_names) {
        let phrases = syntax.phrases(&step.code);
        let typed = phrases.typed_names(|_| false).into_iter();
        let typed = typed.map(|own| (own.name, own.type_names.first().copied()));
        let assigned = phrases.names().filter(|own| own.is_assigned && own.owner.is_none());
        let defined = phrases.defined_name().into_iter().chain(assigned.map(|own| own.name));
        // Any others belong to a loop or a block.
        let declared = typed.chain(defined.map(|name| (name, None))).next();
        variables.extend(declared.filter(|_| step.names().next() != Some("for")));
    }
    variables
}

impl<'a> ObjectQuestion<'a> {
    fn of(step: &'a ScriptStep, variables: &BTreeMap<&str, Option<&'a str>>) -> Option<Self> {
        let is_variable = |found: &regex::Match| {
            variables.contains_key(found.as_str()) && !step.code[..found.start()].ends_with('.')
        };
        let words = lazy_regex::regex!(r#""(?:\\.|[^"\\])*"|\w+(?:-\w+)*"#).find_iter(&step.code);
        let uses: Vec<_> = words.filter(is_variable).collect();
        let name = uses.first()?.as_str();
        if !step.stdin.is_empty() || uses.iter().any(|other| other.as_str() != name) {
            return None;
        }
        let (mut pieces, mut from) = (Vec::new(), 0);
        for found in uses {
            pieces.push(&step.code[from..found.start()]);
            from = found.end();
        }
        pieces.push(&step.code[from..]);
        Some(Self { object_type: variables[name], pieces })
    }
}

/// All but the last of `steps` are the case's own first ones, and keep their stated results.
fn with_steps(case: &Case, script: &Script, steps: Vec<ScriptStep>) -> Case {
    let own = &case.steps[0];
    let mut stated = own.expected.stated[..steps.len() - 1].to_vec();
    stated.push(StatedResults { line: 0, last_line: 0, ending: None, prints: Vec::new() });
    let script = Script { preamble: Arc::clone(&script.preamble), steps };
    let mut step = Step { setting: own.setting.clone(), ..Step::scenario(script, stated) };
    step.keep_what_is_judged();
    Case { seeds: None, varies: None, ..case.with_step(step) }
}

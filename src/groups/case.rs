//! Runs one case, a step at a time, and gives its verdict.

use super::abridged::abridged;
use super::misnamed::as_near_miss;
use super::runs::{CaseStatus, GroupRun, Verdict};
use crate::error::{Error, Result};
use crate::judge::{self, CheckerAnswers, JudgedStep, PresentationJudge, StepPart};
use crate::language::Product;
use crate::observation::{Observation, Outcome};
use crate::rubric::{Case, Group, Step};
use crate::run::{Runner, Stimulus, Visibility, ask_checker};
use crate::text::SafeText;
use crate::value::Conventions;
use std::sync::Arc;

pub(super) fn run_unless_given_up(
    runner: &mut Runner,
    so_far: &GroupRun,
    case: &Case,
) -> Result<Verdict> {
    if so_far.has_given_up() {
        return Ok(Verdict::new(CaseStatus::NotRun));
    }
    run_case(runner, so_far.group, case, Visibility::of(so_far.group))
}

pub fn run_case(
    runner: &mut Runner,
    group: &Group,
    case: &Case,
    visibility: Visibility,
) -> Result<Verdict> {
    let mut verdict = take_steps(runner, group, case, visibility, Stimulus::FIRST_SEED)?;
    // A hint about the method is no help with code that does not compile.
    let ran_code = verdict.ran_code();
    if let Some(times) = case.seeds.max(case.varies)
        && verdict.passed()
    {
        verdict = try_other_seeds(runner, group, case, visibility, verdict, times)?;
    }
    if let CaseStatus::Failed(failure) = &mut verdict.status
        && ran_code
    {
        failure.advice.extend(case.steps.last().and_then(scripted_draws));
        failure.advice.extend(case.hint.iter().chain(&group.hint).cloned());
    }
    Ok(verdict)
}

fn scripted_draws(step: &Step) -> Option<SafeText> {
    let draws: Vec<String> = step.setting.draws.iter().map(f64::to_string).collect();
    let draws = SafeText::line(&draws.join(", "), 300);
    let note = format!("Each random draw was set to a fraction of its range, in turn: {draws}.");
    (!draws.is_empty()).then(|| note.into())
}

/// Takes the steps in order, up to the first that fails.
pub(super) fn take_steps(
    runner: &mut Runner,
    group: &Group,
    case: &Case,
    visibility: Visibility,
    seed: u64,
) -> Result<Verdict> {
    let conventions = conventions(runner, group);
    let mut verdict = Verdict::new(CaseStatus::Passed);
    for step in &case.steps {
        let stimulus = Stimulus { seed, ..Stimulus::of(step, visibility) };
        let mut observation = runner.observe(&group.target, &stimulus, &case.limits)?;
        let judged = JudgedStep { group, case, step, observation: &observation, conventions };
        let checker = ask_all(runner, judged, visibility)?;
        let mut of_step = judge::judge_step(judged, &checker);
        if let Some((script, position)) = step.action.script().zip(of_step.failed_script_step)
            && let Some(near_miss) = as_near_miss(runner, group, script, (&observation, position))
        {
            of_step = judge::judge_step(JudgedStep { observation: &near_miss, ..judged }, &checker);
            observation = near_miss;
        }
        let judged = JudgedStep { group, case, step, observation: &observation, conventions };
        verdict.failed_script_step = of_step.failed_script_step;
        verdict.size += judge::input_size(step, &observation);
        verdict.doubts.extend(of_step.doubt);
        let are_watched = runner.watches_arguments(&group.target);
        verdict.doubts.extend(judge::doubt_of_large_answer(judged, are_watched));
        if of_step.failure.is_some() && PresentationJudge::has_say_under(&group.comparison) {
            verdict.given = StepPart::answers_in(judged).map(Arc::from);
        }
        if of_step.failure.is_some() && runner.engine().scope.lists_every_failure {
            add_printing(runner, group, case, stimulus, &mut observation);
        }
        verdict.observations.push(Arc::new(abridged(observation)));
        if let Some(failure) = of_step.failure {
            verdict.status = CaseStatus::Failed(Box::new(failure));
            break;
        }
    }
    Ok(verdict)
}

fn ask_all(runner: &Runner, judged: JudgedStep, visibility: Visibility) -> Result<CheckerAnswers> {
    let mut answers = CheckerAnswers::new();
    for question in judge::checker_questions(judged) {
        let answer = ask_checker(runner.engine(), &question);
        let answer = match visibility {
            Visibility::Visible => answer?,
            Visibility::Hidden => answer.map_err(Error::in_hidden_case)?,
        };
        answers.insert(question.about, answer);
    }
    Ok(answers)
}

/// Makes a visible call again to see what it prints. Keeping that takes time, which must not bear
/// on the verdict.
fn add_printing(
    runner: &mut Runner,
    group: &Group,
    case: &Case,
    stimulus: Stimulus,
    seen: &mut Observation,
) {
    // What was printed before a limit is never kept.
    let has_ended =
        seen.has_answered() || matches!(seen.outcome, Outcome::Crashed { .. } | Outcome::Input);
    if has_ended
        && !stimulus.setting.keeps_stdout
        && stimulus.visibility == Visibility::Visible
        && stimulus.product() == Product::Calls
    {
        let again = Stimulus { keeps_printing: true, ..stimulus };
        let again = runner.observe(&group.target, &again, &case.limits);
        seen.stdout = again.map(|again| again.stdout).unwrap_or_default();
    }
}

/// A random case must pass with every seed, and one that `varies` must not always answer as `first`.
fn try_other_seeds(
    runner: &mut Runner,
    group: &Group,
    case: &Case,
    visibility: Visibility,
    first: Verdict,
    times: u32,
) -> Result<Verdict> {
    let mut has_varied = false;
    let mut latest = first.clone();
    for seed in Stimulus::FIRST_SEED + 1..=u64::from(times) {
        latest = take_steps(runner, group, case, visibility, seed)?;
        if let CaseStatus::Failed(failure) = &mut latest.status {
            let note = format!("This was run {seed} of {times}, each with other random numbers.");
            failure.advice.extend(case.seeds.map(|_| note.into()));
            return Ok(latest);
        }
        let mut pairs = latest.observations.iter().zip(&first.observations);
        has_varied |= pairs.any(|(again, before)| !again.answers_like(before));
    }
    if !has_varied
        && case.varies.is_some()
        && let Some((step, observation)) = case.steps.last().zip(first.observation())
    {
        let judged =
            JudgedStep { group, case, step, observation, conventions: conventions(runner, group) };
        latest.status = CaseStatus::Failed(Box::new(judge::never_varies(judged, times)));
    }
    Ok(latest)
}

pub(super) fn conventions(runner: &Runner, group: &Group) -> &'static Conventions {
    match runner.code().code_of(&group.target) {
        Some(located) => &located.language.spec.conventions,
        None => &Conventions::PLAIN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::{self, Work};
    use crate::rubric::Rubric;
    use crate::run::{Cache, Engine};
    use crate::sandbox::Sandbox;

    const RUBRIC: &str = "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['python']\n\
        [[problem]]\nid = 'p'\npoints = 1\nfunction = 'twice(n: int) -> int'\n\
        group = [{ id = 'g', points = 1, cases = 'cases.toml', hint = 'Add it to itself.' }]";
    const CASES: &str = "cases = [{ args = [0], returns = 0 }, { args = [2], returns = 4 }, \
        { args = [3], returns = 6 }, { args = [4], returns = 8 }]";

    /// The verdict on all of those calls as the steps of one case.
    fn verdict_as_steps(code: &str) -> Verdict {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("rubric.toml", RUBRIC), ("cases.toml", CASES), ("a.py", code)] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let rubric = Rubric::load(folder.path().join("rubric.toml")).unwrap();
        let Ok(Work::Handed(work)) = intake::read_submission(&folder.path().join("a.py")) else {
            panic!()
        };
        let engine = Engine::new(&rubric, Sandbox::choose(None).unwrap());
        let group = &rubric.problems[0].groups()[0];
        let steps = group.cases().iter().flat_map(|case| case.steps.clone()).collect();
        let case = Case { steps, ..Case::clone(&group.cases()[0]) };
        let mut runner = Runner::new(&engine, &work, Cache::default());
        run_case(&mut runner, group, &case, Visibility::Visible).unwrap()
    }

    #[test]
    fn a_case_passes_when_every_step_does() {
        let verdict = verdict_as_steps("def twice(n): return n + n");
        assert!(verdict.passed());
        assert_eq!(verdict.observations.len(), 4);
    }

    #[test]
    fn a_case_ends_at_its_first_failing_step() {
        let verdict = verdict_as_steps("def twice(n): return n * n");
        let failure = verdict.failure().unwrap();
        assert_eq!(failure.message.as_str(), "twice(3) returned 9, expected 6");
        assert_eq!(failure.advice, ["Add it to itself.".into()]);
        assert_eq!(verdict.observations.len(), 3);
    }
}

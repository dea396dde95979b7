//! Grades the code that a rubric names: references, starters, known submissions and hints. Each
//! has a score that it must, or must not, reach.

use super::finding::AuditFinding;
use crate::coach::Coach;
use crate::error::Result;
use crate::grade::{GradedProblem, grade_problem, reconsider};
use crate::groups::{CaseRun, GroupRun, ProblemRun, read_solution};
use crate::points::Points;
use crate::report::terminal;
use crate::results::ProblemResult;
use crate::rubric::{Hint, KnownSubmission, Problem, Rubric};
use crate::run::{Cache, Engine, Runner};
use crate::text::count;
use std::path::Path;
use std::sync::Arc;

const MOST_LINES_NAMED: usize = 10;

/// A solution's marks on the problems that need no person.
struct GradedSolution {
    name: String,
    score: Points,
    /// What the cases can earn.
    most: Points,
    problems: Vec<ProblemResult>,
    /// Of each step at which a scenario failed, such as `cases/bank.scenario:12`.
    failed_lines: Vec<String>,
}

/// A flag fails it too: every student who solves it the same way would need a person.
pub fn check_reference(engine: &Arc<Engine>, path: &Path) -> Result<AuditFinding> {
    let GradedSolution { name, score, most, problems, failed_lines } = grade(engine, path)?;
    let mut finding = AuditFinding {
        passed: true,
        text: format!("the reference in {name} earns {score} of {most}\n"),
    };
    for problem in &problems {
        if !is_perfect(problem) {
            finding.passed = false;
            finding.text += &terminal::problem(problem);
        }
    }
    if !failed_lines.is_empty() {
        let named = &failed_lines[..failed_lines.len().min(MOST_LINES_NAMED)];
        finding.text += &format!("It does not do what is stated at {}\n", named.join(", "));
    }
    Ok(finding)
}

/// Until `bless` has named them, nobody may know that some of a suite's tests do not count.
pub fn check_left_out_tests(rubric: &Rubric) -> Vec<AuditFinding> {
    let groups = rubric.problems.iter().flat_map(Problem::groups);
    let findings = groups.filter_map(|group| {
        let left_out = group.suite()?.counted.get()?.as_ref().ok()?.left_out;
        let tests = count(left_out, "test");
        let text =
            format!("the reference fails {tests} of `{}`. `fairmark bless` says why", group.id);
        (left_out > 0).then_some(AuditFinding { passed: false, text })
    });
    findings.collect()
}

fn failed_lines(runner: &Runner, run: &ProblemRun) -> Vec<String> {
    let mut lines = Vec::new();
    for GroupRun { group, cases, .. } in &run.groups {
        let Some(code) = runner.code().code_of(&group.target) else { continue };
        let Some(file) = group.scenario_file_in(&code.language.name) else { continue };
        let name = runner.engine().rubric.shown_path(&file.source);
        for CaseRun { case, verdict } in cases {
            let stated = case.only_step().map_or(&[][..], |step| &step.expected.stated);
            let failed = verdict.failed_script_step.and_then(|at| stated.get(at).or(stated.last()));
            lines.extend(failed.map(|step| format!("{name}:{}", step.line)));
        }
    }
    lines
}

fn is_perfect(problem: &ProblemResult) -> bool {
    // A group that is worth nothing can fail without showing in the score.
    let passes_every_case = problem.groups.iter().all(|group| group.failures.is_empty());
    passes_every_case
        && problem.flags.is_empty()
        && problem.settled.iter().all(|settled| settled.cost.is_none())
        && problem.automatic == Some(problem.tested_points())
}

/// The starters, the known submissions and the hints' solutions.
pub fn check_others(engine: &Arc<Engine>) -> Result<Vec<AuditFinding>> {
    let mut findings = Vec::new();
    for starter in &engine.rubric.starter {
        findings.push(check_starter(engine, &starter.path)?);
    }
    for known in &engine.rubric.known {
        findings.push(check_known(engine, known)?);
    }
    for problem in &engine.rubric.problems {
        for hint in problem.hints() {
            findings.push(check_hint(engine, problem, hint)?);
        }
    }
    Ok(findings)
}

fn check_starter(engine: &Arc<Engine>, path: &Path) -> Result<AuditFinding> {
    let GradedSolution { name, score, most, .. } = grade(engine, path)?;
    let passed = score + score <= most;
    let mut text = format!("the starter in {name} earns {score} of {most}");
    if !passed {
        text += ", which is more than half";
    }
    Ok(AuditFinding { passed, text })
}

fn check_known(engine: &Arc<Engine>, known: &KnownSubmission) -> Result<AuditFinding> {
    let GradedSolution { name, score, .. } = grade(engine, &known.path)?;
    let passed = score == known.score;
    let mut text = format!("the known submission in {name} earns {score}, ");
    if passed {
        text += "as recorded";
    } else {
        text += &format!("not the recorded {}", known.score);
    }
    Ok(AuditFinding { passed, text })
}

fn check_hint(engine: &Arc<Engine>, problem: &Problem, hint: &Hint) -> Result<AuditFinding> {
    let mut runner = Runner::new(engine, &read_solution(&hint.solution)?, Cache::default());
    let GradedProblem { result, run } = grade_problem(&mut runner, problem)?;
    let wrong = run.verdicts().filter(|verdict| verdict.is_wrong_answer()).count();
    let name = engine.rubric.shown_path(&hint.solution);
    if wrong == 0 {
        let text = format!(
            "the hint in {name} gives no wrong answer, so it can never be shown\n{}",
            terminal::problem(&result)
        );
        return Ok(AuditFinding { passed: false, text });
    }
    let text = format!("the hint in {name} is wrong on {} of {}", count(wrong, "case"), result.id);
    Ok(AuditFinding { passed: true, text })
}

fn grade(engine: &Arc<Engine>, path: &Path) -> Result<GradedSolution> {
    let solution = read_solution(path)?;
    let mut runner = Runner::new(engine, &solution, Cache::default());
    let coach = Coach::new(engine);
    let (mut problems, mut lines) = (Vec::new(), Vec::new());
    for problem in &engine.rubric.problems {
        if problem.automatic().is_some() {
            let graded = grade_problem(&mut runner, problem)?;
            lines.extend(failed_lines(&runner, &graded.run));
            problems.push(reconsider(&coach, &mut runner, &solution, graded)?);
        }
    }
    Ok(GradedSolution {
        name: engine.rubric.shown_path(path),
        score: problems.iter().filter_map(|problem| problem.automatic).sum(),
        most: problems.iter().map(ProblemResult::tested_points).sum(),
        problems,
        failed_lines: lines,
    })
}

//! The student's files that a problem's rules look at as a whole, and whether they hold any work.

use crate::language::{Language, Source};
use crate::locate::{Located, LocatedSubmission};
use crate::observation::{Obstacle, ObstacleKind};
use crate::rubric::{Problem, Target, judged_targets};
use crate::run::{Engine, Runner};
use crate::syntax::ParseBudget;
use std::sync::Arc;

/// The files of one language, each once. The course's are among them.
pub struct JudgedWork<'a> {
    pub language: &'a Language,
    pub sources: Vec<Arc<Source>>,
    pub found: Vec<(&'a Target, &'a Located)>,
}

pub fn of<'a>(
    problem: &'a Problem,
    engine: &'a Engine,
    code: &'a LocatedSubmission,
) -> Vec<JudgedWork<'a>> {
    let mut all: Vec<JudgedWork> = Vec::new();
    for target in judged_targets(&engine.rubric, problem) {
        let Some(located) = code.code_of(target) else { continue };
        let language = &*located.language;
        let known = all.iter().position(|work| work.language.name == language.name);
        let position = known.unwrap_or_else(|| {
            all.push(JudgedWork { language, sources: Vec::new(), found: Vec::new() });
            all.len() - 1
        });
        let work = &mut all[position];
        work.found.push((target, located));
        for source in &located.sources {
            let is_same =
                |it: &Arc<Source>| it.path == source.path && it.is_provided == source.is_provided;
            if !work.sources.iter().any(is_same) {
                work.sources.push(Arc::clone(source));
            }
        }
    }
    all
}

impl JudgedWork<'_> {
    /// Those that are neither provided nor as the starter has them.
    pub fn own(&self, engine: &Engine) -> Vec<&Source> {
        let starter = engine.locator.starter();
        let is_given =
            |own: &Source| starter.iter().any(|it| it.source.text.trim() == own.text.trim());
        let sources = self.sources.iter().map(Arc::as_ref);
        sources.filter(|source| !source.is_provided && !is_given(source)).collect()
    }

    /// Its lines that are not blank, without their comments.
    fn code_in(&self, source: &Source) -> Vec<String> {
        let code = self.language.without_comments(&source.text, &mut ParseBudget::default());
        code.lines().map(str::trim_end).filter(|line| !line.is_empty()).map(Into::into).collect()
    }
}

/// Why a problem of rules alone has nothing to judge, if it has not.
pub fn lack_of_work(problem: &Problem, runner: &Runner) -> Option<Obstacle> {
    let (engine, code) = (runner.engine(), runner.code());
    let targets = judged_targets(&engine.rubric, problem);
    let obstacles: Vec<&Obstacle> = targets.iter().filter_map(|it| code.obstacle(it)).collect();
    if let Some(undecided) = obstacles.iter().find(|it| it.kind == ObstacleKind::Undecided) {
        return Some((*undecided).clone());
    }
    let all = of(problem, engine, code);
    let mut is_starter = false;
    for work in &all {
        let starter = engine.locator.starter().iter();
        let given: Vec<Vec<String>> = starter.map(|file| work.code_in(&file.source)).collect();
        let own = work.sources.iter().filter(|source| !source.is_provided);
        for lines in own.map(|source| work.code_in(source)).filter(|lines| !lines.is_empty()) {
            if !given.contains(&lines) {
                return None;
            }
            is_starter = true;
        }
    }
    let why = match obstacles.first() {
        _ if is_starter => "The code is still the starter's.",
        Some(obstacle) if all.is_empty() => &obstacle.message,
        _ => "The files hold no code.",
    };
    Some(Obstacle::new(ObstacleKind::NotFound, format!("There is no work to judge. {why}")))
}

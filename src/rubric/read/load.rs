//! Reads a rubric from the top down.

use super::loader::{Loader, check_sum, points};
use super::{languages, late, limits, problem, written};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::points::Points;
use crate::rubric::document::{At, Checked, Document, Flaw, check_format};
use crate::rubric::model::assignment::{KnownSubmission, Rubric, Solution};
use crate::rubric::model::problem::Problem;
use std::path::{Path, PathBuf};

impl Rubric {
    /// Reads and checks a rubric and all its cases.
    ///
    /// # Errors
    ///
    /// The first mistake found, with its file and line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        load(path.as_ref(), false)
    }

    /// Also admits cases that have no expected result, and adds those still to be generated.
    pub(crate) fn load_for_blessing(path: &Path) -> Result<Self> {
        load(path, true)
    }
}

fn load(path: &Path, blessing: bool) -> Result<Rubric> {
    let document = Document::read(path)?;
    let absolute = std::path::absolute(path).or_usage("cannot tell the working folder")?;
    let mut loader = Loader::new(path, &absolute, blessing);
    loader.record(document.text.trim_end());
    let rubric = document.parse().and_then(|written| rubric(&mut loader, &written, absolute));
    rubric.map_err(|mistake| document.error(mistake))
}

fn rubric(loader: &mut Loader, written: &written::Rubric, path: PathBuf) -> Checked<Rubric> {
    check_format(Some(&written.format))?;
    loader.languages = languages::choices(loader, written)?;
    let limits = limits::overlay(Limits::default(), written.limits.as_ref(), &loader.languages)?;
    let total = points(&written.total)?;
    let problems = problems(loader, &written.problem, limits)?;
    check_sum(&written.total, "problems", problems.iter().map(|p| (&p.id, p.points)))?;
    Ok(Rubric {
        path,
        hash: loader.hash(),
        title: written.title.clone(),
        total,
        languages: loader.languages.clone(),
        reference: solutions(loader, written.reference.as_ref())?,
        starter: solutions(loader, written.starter.as_ref())?,
        known: known(loader, written.known.as_deref().unwrap_or_default(), total)?,
        limits,
        late: written.late.as_ref().map(late::policy).transpose()?,
        names: written.names.filter(|names| *names > 0),
        problems,
    })
}

fn problems(
    loader: &mut Loader,
    written: &At<Vec<At<written::Problem>>>,
    limits: Limits,
) -> Checked<Vec<Problem>> {
    if written.is_empty() {
        return Err(written.mistake("the rubric has no problems").help("add a [[problem]]"));
    }
    let mut problems: Vec<Problem> = Vec::new();
    for problem in written.iter() {
        if problems.iter().any(|earlier| earlier.id == *problem.id) {
            let cause = format!("two problems have the id `{}`", *problem.id);
            return Err(problem.id.mistake(cause).help("give each its own id"));
        }
        problems.push(problem::read(loader, problem, limits)?);
    }
    Ok(problems)
}

fn solutions(loader: &Loader, written: Option<&At<written::Solutions>>) -> Checked<Vec<Solution>> {
    let Some(written) = written else { return Ok(Vec::new()) };
    let paths = match &**written {
        written::Solutions::One(path) => {
            return Ok(vec![Solution { language: None, path: loader.absolute(path) }]);
        }
        written::Solutions::ByLanguage(paths) => paths,
    };
    let listed = || loader.languages.iter().map(|language| language.name.as_str());
    if let Some(name) = paths.keys().find(|name| !listed().any(|listed| listed == *name)) {
        return written.blame(Err(Flaw::unknown("entry of `languages`", name, listed())));
    }
    let solution = |name: &str| {
        let path = loader.absolute(paths.get(name)?);
        Some(Solution { language: Some(name.to_owned()), path })
    };
    Ok(listed().filter_map(solution).collect())
}

fn known(
    loader: &Loader,
    written: &[written::Known],
    total: Points,
) -> Checked<Vec<KnownSubmission>> {
    let known = |known: &written::Known| match points(&known.score)? {
        score if score > total => {
            Err(known.score.mistake(format!("the score is above the total of {total}")))
        }
        score => Ok(KnownSubmission { path: loader.absolute(&known.path), score }),
    };
    written.iter().map(known).collect()
}

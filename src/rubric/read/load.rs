//! The way into reading, and the keys at the top of a rubric.

use super::checks::{NamedPoints, check_sum, read_points};
use super::loader::{LoadPurpose, RubricLoader};
use super::settle::{self, SettleLevel};
use super::tables::rubric::RubricTable;
use super::tables::shared::PathByLanguage;
use super::{languages, late, limits, problem, provided, suite};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::points::Points;
use crate::rubric::document::{Document, check_format};
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::assignment::{KnownSubmission, Rubric, Solution};
use crate::rubric::model::problem::Problem;
use crate::rubric::model::settlements::Settlements;
use crate::rubric::spanned::Spanned;
use std::path::{Path, PathBuf};

impl Rubric {
    /// Reads and checks a rubric and all its cases.
    ///
    /// # Errors
    ///
    /// The first mistake found, with its file and line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        load(path.as_ref(), LoadPurpose::Grading)
    }

    /// Also admits cases that have no expected result, and adds those still to be generated.
    pub(crate) fn load_for_blessing(path: &Path) -> Result<Self> {
        load(path, LoadPurpose::Blessing)
    }
}

fn load(path: &Path, purpose: LoadPurpose) -> Result<Rubric> {
    let document = Document::read(path)?;
    let absolute = std::path::absolute(path).or_usage("cannot tell the working folder")?;
    let mut loader = RubricLoader::new(path, &absolute, purpose);
    loader.add_to_hash(document.text.trim_end());
    read_rubric(&mut loader, &document, absolute).map_err(|error| {
        let error = document.draw_error(error);
        // A misnamed file is the likeliest reason for a missing one.
        match &loader.file_warnings[..] {
            [] => error,
            warnings => {
                Error::rubric(format_args!("{error}\nwarning: {}", warnings.join("\nwarning: ")))
            }
        }
    })
}

fn read_rubric(
    loader: &mut RubricLoader,
    document: &Document,
    path: PathBuf,
) -> SpannedResult<Rubric> {
    let table: RubricTable = document.parse()?;
    check_format(&table.format)?;
    loader.languages = languages::read(loader, &table)?;
    let limits = limits::overlay(Limits::default(), table.limits.as_ref(), &loader.languages)?;
    let total = read_points(&table.total)?;
    let settle =
        settle::overlay(Settlements::default(), table.settle.as_ref(), SettleLevel::Rubric)?;
    let problems = read_problems(loader, &table, limits, &settle)?;
    let mut rubric = Rubric {
        path,
        hash: loader.hash(),
        title: table.title.clone(),
        total,
        languages: loader.languages.clone(),
        reference: read_solutions(loader, table.reference.as_ref())?,
        starter: read_solutions(loader, table.starter.as_ref())?,
        known: read_known(loader, &table, problems.iter().map(|own| own.points).sum())?,
        limits,
        late: table.late.as_deref().map(late::read).transpose()?,
        names: table.names.filter(|names| *names > 0),
        settle,
        problems,
        supporting_paths: loader.supporting_paths.clone(),
        file_warnings: loader.file_warnings.clone(),
    };
    rubric.file_warnings.extend(suite::warnings(&rubric));
    Ok(rubric)
}

fn read_problems(
    loader: &mut RubricLoader,
    rubric: &RubricTable,
    limits: Limits,
    settle: &Settlements,
) -> SpannedResult<Vec<Problem>> {
    if rubric.problem.is_empty() {
        return Err(rubric.problem.error("the rubric has no problems").help("add a [[problem]]"));
    }
    let provided = provided::read(loader, rubric.provided.as_ref(), &[])?;
    let mut problems: Vec<Problem> = Vec::new();
    for table in rubric.problem.iter() {
        let id = table.id.value();
        if problems.iter().any(|earlier| earlier.id == *id) {
            let cause = format!("two problems have the id `{id}`");
            return Err(table.id.error(cause).help("give each its own id"));
        }
        problems.push(problem::read(loader, table, limits, settle, &provided)?);
    }
    let mut shares = Vec::new();
    for problem in problems.iter().filter(|problem| !problem.is_extra) {
        shares.push(NamedPoints { id: &problem.id, points: problem.points });
    }
    let has_extra = shares.len() < problems.len();
    let what = if has_extra { "problems that are not extra credit" } else { "problems" };
    check_sum(&rubric.total, what, &shares)?;
    Ok(problems)
}

/// In the order of `languages`. The paths need not exist, since grading goes on without them.
fn read_solutions(
    loader: &RubricLoader,
    key: Option<&Spanned<PathByLanguage>>,
) -> SpannedResult<Vec<Solution>> {
    let Some(key) = key else { return Ok(Vec::new()) };
    let by_language = match key.value() {
        PathByLanguage::One(path) => {
            return Ok(vec![Solution { language: None, path: loader.absolute_path(path) }]);
        }
        PathByLanguage::ByLanguage(paths) => paths,
    };
    let listed = loader.language_names();
    key.attach_span(key.check_languages(&listed))?;
    let mut solutions = Vec::new();
    for name in listed {
        if let Some(path) = by_language.get(name) {
            let path = loader.absolute_path(path);
            solutions.push(Solution { language: Some(name.to_owned()), path });
        }
    }
    Ok(solutions)
}

fn read_known(
    loader: &RubricLoader,
    rubric: &RubricTable,
    total: Points,
) -> SpannedResult<Vec<KnownSubmission>> {
    let mut known = Vec::new();
    for table in rubric.known.iter().flatten() {
        let score = read_points(&table.score)?;
        if score > total {
            return Err(table.score.error(format!("the score is above the total of {total}")));
        }
        known.push(KnownSubmission { path: loader.absolute_path(&table.path), score });
    }
    Ok(known)
}

//! Reads a rubric from the top down.

use super::document::{At, Checked, Document, Flaw, check_format};
use super::model::*;
use super::{languages, late, limits, written};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::limits::Limits;
use crate::points::Points;
use std::path::{Path, PathBuf};

/// What every part of a rubric is read with.
pub struct Loader {
    /// The rubric's folder as the user named it, for messages.
    folder: PathBuf,
    absolute_folder: PathBuf,
    pub languages: Vec<LanguageChoice>,
    /// Whether cases may lack their expected results.
    pub blessing: bool,
    /// The hash of each file read so far.
    hashes: Vec<String>,
}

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
    let mut loader = Loader {
        folder: path.parent().map(Path::to_owned).unwrap_or_default(),
        absolute_folder: absolute.parent().map(Path::to_owned).unwrap_or_default(),
        languages: Vec::new(),
        blessing,
        hashes: Vec::new(),
    };
    loader.record(document.text.trim_end());
    let rubric = document.parse().and_then(|written| loader.rubric(&written, absolute));
    rubric.map_err(|mistake| document.error(mistake))
}

impl Loader {
    fn rubric(&mut self, written: &written::Rubric, path: PathBuf) -> Checked<Rubric> {
        check_format(Some(&written.format))?;
        self.languages = languages::choices(self, written)?;
        let limits = limits::overlay(Limits::default(), written.limits.as_ref(), &self.languages)?;
        let total = points(&written.total)?;
        let problems = self.problems(&written.problem, limits)?;
        check_sum(&written.total, "problems", problems.iter().map(|p| (&p.id, p.points)))?;
        Ok(Rubric {
            path,
            hash: files::hash_parts(&self.hashes),
            title: written.title.clone(),
            total,
            languages: self.languages.clone(),
            reference: self.solutions(written.reference.as_ref())?,
            starter: self.solutions(written.starter.as_ref())?,
            known: self.known(written.known.as_deref().unwrap_or_default(), total)?,
            limits,
            late: written.late.as_ref().map(late::policy).transpose()?,
            names: written.names.filter(|names| *names > 0),
            problems,
        })
    }

    fn problems(
        &mut self,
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
            problems.push(self.problem(problem, limits)?);
        }
        Ok(problems)
    }

    fn solutions(&self, written: Option<&At<written::Solutions>>) -> Checked<Vec<Solution>> {
        let Some(written) = written else { return Ok(Vec::new()) };
        let paths = match &**written {
            written::Solutions::One(path) => {
                return Ok(vec![Solution { language: None, path: self.absolute(path) }]);
            }
            written::Solutions::ByLanguage(paths) => paths,
        };
        let listed = || self.languages.iter().map(|language| language.name.as_str());
        if let Some(name) = paths.keys().find(|name| !listed().any(|listed| listed == *name)) {
            return written.blame(Err(Flaw::unknown("entry of `languages`", name, listed())));
        }
        let solution = |name: &str| {
            let path = self.absolute(paths.get(name)?);
            Some(Solution { language: Some(name.to_owned()), path })
        };
        Ok(listed().filter_map(solution).collect())
    }

    fn known(&self, written: &[written::Known], total: Points) -> Checked<Vec<KnownSubmission>> {
        let known = |known: &written::Known| match points(&known.score)? {
            score if score > total => {
                Err(known.score.mistake(format!("the score is above the total of {total}")))
            }
            score => Ok(KnownSubmission { path: self.absolute(&known.path), score }),
        };
        written.iter().map(known).collect()
    }

    /// A path of the rubric, as the user would name it from the working folder.
    pub fn named(&self, path: &str) -> PathBuf {
        self.folder.join(path.replace('\\', "/"))
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        self.absolute_folder.join(path.replace('\\', "/"))
    }

    /// Makes text part of the rubric's hash.
    pub fn record(&mut self, text: &str) {
        self.hashes.push(files::hash(text));
    }

    /// Reads a file whose final newline means nothing, as part of the rubric's hash.
    pub fn read(&mut self, path: &Path) -> Result<Document, Flaw> {
        let document = Document::read(path)?;
        self.record(document.text.trim_end());
        Ok(document)
    }
}

pub fn points(written: &At<f64>) -> Checked<Points> {
    written.blame(Points::try_from(**written))
}

pub fn check_sum<'a>(
    whole: &At<f64>,
    what: &str,
    parts: impl Iterator<Item = (&'a String, Points)> + Clone,
) -> Checked<()> {
    let sum: Points = parts.clone().map(|(_, points)| points).sum();
    if sum == points(whole)? {
        return Ok(());
    }
    let parts: Vec<_> = parts.map(|(id, points)| format!("{id} {points}")).collect();
    Err(whole
        .mistake(format!("the {what} add up to {sum}, not {}", **whole))
        .help(format!("change this or one of them: {}", parts.join(", "))))
}

/// Ids name files and columns, and are typed in commands.
pub fn check_id(id: &At<String>) -> Checked<()> {
    let plain = |c: char| c.is_alphanumeric() || "-_.?!".contains(c);
    if id.starts_with(char::is_alphanumeric) && id.chars().all(plain) {
        return Ok(());
    }
    Err(id
        .mistake(format!("`{}` cannot be an id", **id))
        .help("begin with a letter or digit, and join words with - or _"))
}

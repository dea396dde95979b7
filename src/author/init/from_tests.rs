//! Writes a rubric round a suite that a course already has.

use crate::author::bless::{BlessMode, bless};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::file_name::FileName;
use crate::files;
use crate::groups::reference_tests;
use crate::language::{BUILT_IN, Language};
use crate::observation::TestHeading;
use crate::points::Points;
use crate::rubric::Rubric;
use crate::run::Engine;
use crate::sandbox::{Confinement, Sandbox};
use crate::text::{self, count};
use std::path::{Path, PathBuf};
use toml::Value as Toml;

/// These are taken even if they fail some tests.
const SOLUTION_FOLDERS: [&str; 3] = ["solution", "solutions", "reference"];
const SOURCE_FOLDERS: [&str; 2] = ["src/main", "src"];
/// As from `src/test/java/bank` up to its project.
const MOST_LEVELS: usize = 5;
const MOST_TRIED: usize = 12;
const USUAL_POINTS: f64 = 10.0;

pub struct SuiteToWrap {
    pub tests: Vec<PathBuf>,
    /// Otherwise one is looked for near the tests.
    pub reference: Option<PathBuf>,
    /// Where the rubric goes.
    pub folder: PathBuf,
    pub confinement: Option<Confinement>,
}

struct RubricDraft {
    /// Absolute, as are the others.
    path: PathBuf,
    name: String,
    language: Language,
    suite: Vec<PathBuf>,
}

/// Returns what to tell the user.
pub fn write(request: &SuiteToWrap) -> Result<String> {
    let path = request.folder.join("rubric.toml");
    if path.symlink_metadata().is_ok() {
        return Err(Error::usage(format_args!(
            "nothing was written, since this would replace {}. Name another folder",
            path.display()
        )));
    }
    let tests: Vec<PathBuf> = request.tests.iter().map(|own| real(own)).collect::<Result<_>>()?;
    let language = language_of(&tests)?;
    std::fs::create_dir_all(&request.folder).or_usage("cannot make the folder")?;
    let draft = RubricDraft {
        path: real(&request.folder)?.join("rubric.toml"),
        name: FileName::new(&files::last_part(&tests[0])).stem().to_owned(),
        suite: with_companions(tests, &language),
        language,
    };
    let told = draft.complete(request);
    if told.is_err() {
        // It is ours, and would keep the command from being run again.
        let _ = std::fs::remove_file(&draft.path);
    }
    Ok(format!("Wrote {}.\n{}", path.display(), told?))
}

fn real(path: &Path) -> Result<PathBuf> {
    path.canonicalize().or_usage(format_args!("cannot read {}", path.display()))
}

fn language_of(tests: &[PathBuf]) -> Result<Language> {
    let all = tests.iter().flat_map(|path| walkdir::WalkDir::new(path).into_iter().flatten());
    let endings: Vec<String> =
        all.map(|it| FileName::new(&files::last_part(it.path())).extension()).collect();
    let has = |own: &[&str]| endings.iter().any(|ending| own.contains(&ending.as_str()));
    let specs = || BUILT_IN.iter().filter_map(|spec| Some((*spec, spec.suites?)));
    let found = specs().find(|(spec, _)| has(spec.extensions));
    let found = found.or_else(|| specs().find(|(_, rules)| has(rules.other_extensions)));
    found.map(|(spec, _)| Language::new(spec)).ok_or_else(|| {
        let names: Vec<&str> = specs().map(|(spec, _)| spec.name).collect();
        Error::usage(format_args!(
            "these are no tests in {}. Other frameworks need `suite = {{ files, build, run, report }}`",
            names.join(", ")
        ))
    })
}

fn beside(file: &Path) -> Vec<PathBuf> {
    let entries = file.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
    let mut found: Vec<PathBuf> = entries.map(|it| it.path()).filter(|it| it.is_file()).collect();
    found.sort();
    found
}

fn is_source(path: &Path, language: &Language) -> bool {
    language.extensions.iter().any(|ending| files::has_ending(path, ending))
}

/// With what lies beside them and is theirs: a framework's own files, and the data and the tests'
/// helpers that they name.
fn with_companions(mut tests: Vec<PathBuf>, language: &Language) -> Vec<PathBuf> {
    let read = |path: &PathBuf| text::decode(&std::fs::read(path).unwrap_or_default()).text;
    let text: String = tests.iter().map(read).collect();
    for path in
        tests.iter().filter(|own| own.is_file()).flat_map(|own| beside(own)).collect::<Vec<_>>()
    {
        let name = files::last_part(&path);
        let stem = FileName::new(&name).stem();
        let is_named = if is_source(&path, language) {
            stem.to_lowercase().contains("test") && text.contains(stem)
        } else {
            text.contains(&name)
        };
        let is_reserved = language.spec.suites.is_some_and(|it| it.reserved_names.contains(&stem));
        if (is_named || is_reserved) && !tests.contains(&path) {
            tests.push(path);
        }
    }
    tests
}

impl RubricDraft {
    fn complete(&self, request: &SuiteToWrap) -> Result<String> {
        let sandbox = Sandbox::choose(request.confinement)?;
        self.save(None, USUAL_POINTS)?;
        Rubric::load_for_blessing(&self.path)?;
        let found = match &request.reference {
            Some(given) => Some((real(given)?, self.tests_passed_by(&real(given)?, &sandbox)?.0)),
            None => self.find_reference(&sandbox)?,
        };
        let Some((reference, passed)) = found else {
            self.save(None, USUAL_POINTS)?;
            return Ok(
                "No solution near the tests passes them all. Add reference = \"FOLDER\" to the \
                rubric and run `fairmark bless`, to fix which tests count.\n"
                    .to_owned(),
            );
        };
        let weights: f64 = passed.iter().filter_map(|test| test.weight).sum();
        let has_weights = weights > 0.0 && Points::try_from(weights).is_ok();
        self.save(Some(&reference), if has_weights { weights } else { USUAL_POINTS })?;
        let blessed =
            bless(&Rubric::load_for_blessing(&self.path)?, BlessMode::Write, request.confinement)?;
        let name = self.relative(&reference);
        Ok(format!(
            "{}The reference is {name}, which passes {}. To try it, beside the rubric:\n  fairmark check {}\n",
            blessed.notes(),
            count(passed.len(), "test"),
            shlex::try_quote(&name).unwrap_or_default()
        ))
    }

    fn find_reference(&self, sandbox: &Sandbox) -> Result<Option<(PathBuf, Vec<TestHeading>)>> {
        let here = real(Path::new("."))?;
        let folders = self.suite[0].ancestors().skip(1).take(MOST_LEVELS).enumerate();
        let folders = folders.filter(|(level, it)| *level < 2 || it.starts_with(&here));
        let mut places: Vec<PathBuf> = Vec::new();
        for (_, folder) in folders {
            places.extend(
                SOLUTION_FOLDERS
                    .iter()
                    .chain(&SOURCE_FOLDERS)
                    .map(|name| folder.join(name))
                    .filter(|it| it.is_dir()),
            );
            places.extend(
                beside(&folder.join("any")).into_iter().filter(|it| is_source(it, &self.language)),
            );
        }
        places.retain(|place| !self.suite.contains(place));
        places.sort_by_key(|place| !place.is_dir());
        places.truncate(MOST_TRIED);
        // A solution of several files may lie beside its tests.
        places.extend(self.suite[0].parent().map(Path::to_owned));
        for place in places {
            let is_named = SOLUTION_FOLDERS.iter().any(|name| place.ends_with(name));
            match self.tests_passed_by(&place, sandbox) {
                Ok((passed, are_all)) if are_all || is_named => return Ok(Some((place, passed))),
                Err(error) if error.kind() == ErrorKind::Toolchain => {
                    return Err(error);
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// And whether they are all.
    fn tests_passed_by(
        &self,
        solution: &Path,
        sandbox: &Sandbox,
    ) -> Result<(Vec<TestHeading>, bool)> {
        self.save(Some(solution), USUAL_POINTS)?;
        let engine = Engine::new(&Rubric::load_for_blessing(&self.path)?, sandbox.clone());
        let mut groups = engine.rubric.problems.iter().flat_map(|problem| problem.groups());
        let found = groups.find_map(|group| Some((group, group.suite()?)));
        let (group, suite) = found.ok_or_else(|| Error::fault("the new rubric has no suite"))?;
        let tests = reference_tests(&engine, group, suite)?;
        Ok((tests.passed, tests.failed.is_empty()))
    }

    fn save(&self, reference: Option<&Path>, points: f64) -> Result<()> {
        let reference = match reference {
            Some(path) => format!("reference = {}", Toml::from(self.relative(path))),
            None => "# reference = \"solution\"".to_owned(),
        };
        let suite = Toml::from(self.suite.iter().map(|own| self.relative(own)).collect::<Vec<_>>());
        let (title, language) = (Toml::from(&*self.name), Toml::from(&*self.language.name));
        files::save(
            &self.path,
            format!(
                "format = 1\ntitle = {title}\ntotal = {points}\nlanguages = [{language}]\n{reference}\n\n\
                 [[problem]]\nid = \"work\"\ntitle = {title}\npoints = {points}\n\n\
                 [[problem.group]]\nid = \"tests\"\ntitle = \"the course's tests\"\npoints = {points}\n\
                 suite = {suite}\n# only = [\"test_deposit*\"]\n# weights = {{ \"test_large*\" = 3 }}\n"
            ),
        )
    }

    /// From the rubric's folder.
    fn relative(&self, path: &Path) -> String {
        let mut folders = self.path.ancestors().skip(1).enumerate();
        let found = folders.find_map(|(ups, folder)| Some((ups, path.strip_prefix(folder).ok()?)));
        let Some((ups, rest)) = found else { return path.display().to_string() };
        let whole = "../".repeat(ups) + &files::with_slashes(rest);
        if whole.is_empty() { ".".to_owned() } else { whole }
    }
}

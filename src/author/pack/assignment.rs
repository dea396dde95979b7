//! Copies a rubric and the files that it names into a bundle, where it must read the same.

use super::bundle::{self, Bundle};
use super::cases;
use crate::error::{Context, Error, Result};
use crate::rubric::{Compare, Group, KattisSettings, Rubric, is_case_file, kattis_settings};
use crate::text;
use std::path::{Component, Path, PathBuf};
use toml::{Table, Value};

pub const RUBRIC: &str = "rubric.toml";

/// A file or folder that must not be packed.
pub struct Secret {
    pub path: PathBuf,
    /// Completes "it is part of".
    pub what: String,
    /// Whether a visible group may name the same cases, or some among them.
    pub is_cases: bool,
}

pub struct Assignment<'a> {
    rubric: &'a Rubric,
    folder: PathBuf,
    secrets: Vec<Secret>,
    bundle: Bundle,
}

/// Reading a file as data, and writing that out again, leaves every comment behind.
pub fn read_table(path: &Path) -> Result<Table> {
    let text = text::decode(&bundle::read(path)?).text;
    text.parse().or_usage(format_args!("cannot read {}", path.display()))
}

/// The tables of a list such as `[[problem]]`.
pub fn tables<'t>(
    parent: &'t mut Table,
    key: &str,
) -> impl Iterator<Item = &'t mut Table> + use<'t> {
    let items = parent.get_mut(key).and_then(Value::as_array_mut);
    items.into_iter().flatten().filter_map(Value::as_table_mut)
}

impl<'a> Assignment<'a> {
    pub fn new(rubric: &'a Rubric, mut secrets: Vec<Secret>) -> Self {
        for secret in &mut secrets {
            secret.path = real(&secret.path);
        }
        let folder = tidy(rubric.path.parent().unwrap_or(&rubric.path));
        Self { rubric, folder, secrets, bundle: Bundle::default() }
    }

    /// Where a file goes: where it lies now, or under `outside/` if not in the rubric's folder.
    pub fn place(&self, path: &Path) -> String {
        let path = tidy(path);
        let shared = self.folder.ancestors().find_map(|above| path.strip_prefix(above).ok());
        let name = bundle::name_of(shared.unwrap_or(&path)).replace([':', '\\'], "");
        if path.starts_with(&self.folder) { name } else { format!("outside/{name}") }
    }

    /// Packs a file, or a folder's files, under `name`.
    pub fn add_as(&mut self, path: &Path, name: &str) -> Result<()> {
        for file in bundle::files_of(path)? {
            let inside = Path::new(name).join(file.strip_prefix(path).unwrap_or(&file));
            self.check_public(&file, None)?;
            self.bundle.add(&bundle::name_of(&inside), bundle::read(&file)?)?;
        }
        Ok(())
    }

    /// Packs files that the rubric does not name, such as those that a checker imports.
    pub fn include(&mut self, paths: &[PathBuf]) -> Result<()> {
        paths.iter().try_for_each(|path| {
            let path = std::path::absolute(path).or_usage("cannot use --include")?;
            self.add_as(&path, &self.place(&path))
        })
    }

    /// Packs what each path in `value` names, and points the path at the packed copy.
    pub fn add_named(&mut self, value: Option<&mut Value>) -> Result<()> {
        match value {
            Some(Value::String(written)) => {
                let path = self.folder.join(written.replace('\\', "/"));
                *written = self.place(&path);
                self.add_as(&path, written)
            }
            Some(Value::Array(all)) => all.iter_mut().try_for_each(|v| self.add_named(Some(v))),
            Some(Value::Table(all)) => {
                all.iter_mut().try_for_each(|(_, v)| self.add_named(Some(v)))
            }
            _ => Ok(()),
        }
    }

    /// Packs every group and helper that `written` still has, and then `written` itself.
    pub fn finish(mut self, mut written: Table) -> Result<Bundle> {
        let rubric = self.rubric;
        for (table, problem) in tables(&mut written, "problem").zip(&rubric.problems) {
            self.add_named(table.get_mut("helpers"))?;
            for (table, group) in tables(table, "group").zip(problem.groups()) {
                self.add_group(table, group)?;
            }
        }
        self.bundle.add(RUBRIC, written.to_string())?;
        check_same(rubric, &self.bundle)?;
        Ok(self.bundle)
    }

    fn add_group(&mut self, table: &mut Table, group: &Group) -> Result<()> {
        self.add_named(table.get_mut("helpers"))?;
        if let Some((written, source)) = table.get_mut("cases").zip(group.source()) {
            *written = self.place(source).into();
            self.add_cases(&tidy(source))?;
        }
        if let (Some(written), Compare::Checker(words)) =
            (table.get_mut("checker"), &group.comparison.output)
        {
            let words = words.iter().map(|word| self.add_if_file(word));
            *written = words.collect::<Result<Vec<_>>>()?.into();
        }
        Ok(())
    }

    /// One word of a command. An absolute path outside the assignment is the system's own.
    fn add_if_file(&mut self, word: &str) -> Result<String> {
        let path = self.folder.join(word);
        if !path.is_file() || (Path::new(word).is_absolute() && !path.starts_with(&self.folder)) {
            return Ok(word.to_owned());
        }
        let name = self.place(&path);
        self.add_as(&path, &name).map(|()| format!("./{name}"))
    }

    fn add_cases(&mut self, source: &Path) -> Result<()> {
        if is_case_file(source) {
            self.check_public(source, Some(source))?;
            let mut table = read_table(source)?;
            // The recipe for these cases would help to guess hidden ones made the same way.
            table.remove("generate");
            return self.bundle.add(&self.place(source), table.to_string());
        }
        let mut found = cases::files_of(source)?;
        found.iter().try_for_each(|file| self.check_public(file, Some(source)))?;
        if let Some(KattisSettings { problem_file: package, group_files: groups }) =
            kattis_settings(source)
        {
            // Even an empty one marks the folder as a package, as `data/secret` may have done.
            let settings = if package.is_file() { bundle::read(&package)? } else { Vec::new() };
            self.bundle.add(&self.place(&package), settings)?;
            found.extend(groups);
        }
        found.iter().try_for_each(|file| self.bundle.add(&self.place(file), bundle::read(file)?))
    }

    fn check_public(&self, file: &Path, visible_cases: Option<&Path>) -> Result<()> {
        let (real_file, visible_cases) = (real(file), visible_cases.map(real));
        let reveals = |secret: &&Secret| {
            let named = visible_cases.as_ref().is_some_and(|cases| cases.starts_with(&secret.path));
            real_file.starts_with(&secret.path) && !(secret.is_cases && named)
        };
        self.secrets.iter().find(reveals).map_or(Ok(()), |secret| {
            Err(Error::usage(format_args!(
                "the pack would need {}, which is part of {}. Keep what students may see apart \
                 from it",
                file.display(),
                secret.what
            )))
        })
    }
}

/// Loads the packed rubric, since a pack that tests anything else would give wrong marks.
fn check_same(original: &Rubric, bundle: &Bundle) -> Result<()> {
    let folder = tempfile::tempdir().or_fault("cannot make a temporary folder")?;
    bundle.unpack(folder.path())?;
    let packed = Rubric::load(folder.path().join(RUBRIC)).or_fault("the pack would not load")?;
    let tests = |group: &Group| {
        let crate::rubric::Target { modules, function, helpers, .. } = &group.target;
        let compare =
            Some(&group.comparison.output).filter(|how| !matches!(how, Compare::Checker(_)));
        format!(
            "{:?}",
            (group.cases(), modules, function, helpers, group.comparison.tolerance, compare)
        )
    };
    let groups = |rubric: &'_ Rubric| -> Vec<Group> {
        rubric.problems.iter().flat_map(|problem| problem.groups().to_vec()).collect()
    };
    let mut pairs = groups(original).into_iter().zip(groups(&packed));
    match pairs.find(|(was, is)| !is.is_withheld() && tests(was) != tests(is)) {
        Some((group, _)) => Err(Error::fault(format_args!(
            "the packed cases of `{}` would differ from the rubric's",
            group.id
        ))),
        None => Ok(()),
    }
}

/// The path with links followed, as far as it exists.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| tidy(path))
}

/// The path without `.` and `..`.
fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            part => tidy.push(part),
        }
        tidy
    })
}

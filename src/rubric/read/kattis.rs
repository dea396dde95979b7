//! What a Kattis problem package says about judging, in its legacy and 2025-09 forms.
//!
//! Its cases are an ordinary folder. Only its settings, which lie in YAML files round that folder,
//! are read here.

use super::kattis_flags;
use super::loader::RubricLoader;
use crate::language::{Language, SUGGESTED};
use crate::rubric::errors::RubricError;
use crate::rubric::model::group::{Compare, Comparison};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use yaml_rust2::{Yaml, YamlLoader};

const PROBLEM_FILE: &str = "problem.yaml";
/// The legacy name, and then the newer one.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const VALIDATOR_KEYS: [&str; 2] = ["output_validator_args", "output_validator_flags"];

pub struct KattisPackage {
    root: PathBuf,
}

/// The files outside a folder of cases that say how those are judged.
pub struct KattisSettings {
    /// It need not exist.
    pub problem_file: PathBuf,
    /// Those that exist, from the folder up to `data`.
    pub group_files: Vec<PathBuf>,
    pub included_folders: Vec<PathBuf>,
}

impl KattisPackage {
    /// The package that this folder is, or whose `data` it is or lies in.
    pub fn around(folder: &Path) -> Option<Self> {
        if is_package(folder) {
            return Some(Self { root: folder.to_owned() });
        }
        for ancestor in folder.ancestors() {
            if ancestor.ends_with("data")
                && let Some(root) = ancestor.parent()
                && is_package(root)
            {
                return Some(Self { root: root.to_owned() });
            }
        }
        None
    }

    /// How the package judges the output of these cases, with the group's `checker` if it has one.
    pub fn comparison(
        &self,
        loader: &mut RubricLoader,
        inputs: &[&PathBuf],
        checker: Option<&Compare>,
    ) -> Result<Comparison, RubricError> {
        let problem = read_yaml(loader, &self.root.join(PROBLEM_FILE))?;
        // The legacy form says this under `validation`, and the newer one under `type`.
        let kinds = [words(&problem["validation"]), words(&problem["type"])].concat();
        if kinds.iter().any(|kind| kind == "interactive" || kind == "multi-pass") {
            return Err("an interactive or multi-pass Kattis problem cannot be graded".into());
        }
        let has_own_validator = self.root.join("output_validator").is_dir()
            || kinds.iter().any(|kind| kind == "custom");
        if has_own_validator && checker.is_none() {
            let help = format!("name it in the group: checker = {:?}", example_checker());
            return Err(RubricError::new("this Kattis package has its own output validator", help));
        }
        let mut shared: Option<Comparison> = None;
        for input in inputs {
            let mut flags = words(&problem["validator_flags"]);
            flags.extend(self.nearest_setting(loader, input, &VALIDATOR_KEYS)?);
            let own = match checker.cloned() {
                Some(output) => Comparison { output, checker_flags: flags, ..Default::default() },
                None => kattis_flags::comparison(&flags)?,
            };
            // Kattis lets each case have flags of its own, but a group has one comparison.
            if shared.as_ref().is_some_and(|earlier| *earlier != own) {
                let cause = format!("{} has other validator flags than the rest", input.display());
                return Err(RubricError::new(cause, "give each such folder a group of its own"));
            }
            shared = Some(own);
        }
        Ok(shared.unwrap_or_default())
    }

    /// The folders whose files are built with each submission in these languages.
    pub fn included_folders(&self, languages: &[Arc<Language>]) -> Vec<PathBuf> {
        let include = self.root.join("include");
        let mut folders = Vec::new();
        for language in languages {
            // Kattis calls some languages after their interpreters.
            let programs = language.spec.packages.iter().map(|package| package.program);
            let names = [language.name.as_str()].into_iter().chain(programs).chain(["default"]);
            folders.extend(names.map(|name| include.join(name)).find(|folder| folder.is_dir()));
        }
        folders
    }

    /// Where settings for this folder may lie, the nearest first.
    fn possible_group_files(&self, folder: &Path) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for ancestor in folder.ancestors() {
            if ancestor == self.root {
                break;
            }
            files.extend(GROUP_FILES.map(|name| ancestor.join(name)));
        }
        files
    }

    /// From the case's own file, or else the nearest folder's that has one of the keys.
    fn nearest_setting(
        &self,
        loader: &mut RubricLoader,
        case: &Path,
        keys: &[&str],
    ) -> Result<Vec<String>, RubricError> {
        let mut paths = vec![case.with_extension("yaml")];
        paths.extend(self.possible_group_files(case.parent().unwrap_or(case)));
        for path in paths {
            let settings = read_yaml(loader, &path)?;
            for key in keys {
                // Indexing gives a "bad value" for a key that is absent.
                if !settings[*key].is_badvalue() {
                    return Ok(words(&settings[*key]));
                }
            }
        }
        Ok(Vec::new())
    }
}

fn is_package(root: &Path) -> bool {
    let data = root.join("data");
    data.is_dir() && (root.join(PROBLEM_FILE).is_file() || data.join("secret").is_dir())
}

/// The command for a script in the language that messages suggest.
fn example_checker() -> Vec<String> {
    let mut command = Vec::new();
    if let Some(interpreter) = SUGGESTED.packages.first() {
        command.push(interpreter.program.to_owned());
    }
    if let Some(extension) = SUGGESTED.extensions.first() {
        command.push(format!("PATH/validate.{extension}"));
    }
    command
}

/// `None` unless the folder lies in a package.
pub fn kattis_settings(folder: &Path, languages: &[Arc<Language>]) -> Option<KattisSettings> {
    let package = KattisPackage::around(folder)?;
    let mut group_files = package.possible_group_files(folder);
    group_files.retain(|file| file.is_file());
    let problem_file = package.root.join(PROBLEM_FILE);
    let included_folders = package.included_folders(languages);
    Some(KattisSettings { problem_file, group_files, included_folders })
}

/// The command-line arguments of a case.
pub fn read_arguments(loader: &mut RubricLoader, case: &Path) -> Result<Vec<String>, RubricError> {
    let folder = case.parent().unwrap_or(case);
    // Outside a package the folder stands for one, so that only the case's `NAME.yaml` is read.
    let package =
        KattisPackage::around(folder).unwrap_or_else(|| KattisPackage { root: folder.to_owned() });
    package.nearest_setting(loader, case, &["args"])
}

/// An absent or empty file has no keys.
fn read_yaml(loader: &mut RubricLoader, path: &Path) -> Result<Yaml, RubricError> {
    let Some(file) = loader.read_if_present(path)? else { return Ok(Yaml::Null) };
    match YamlLoader::load_from_str(&file.text) {
        Ok(documents) => Ok(documents.into_iter().next().unwrap_or(Yaml::Null)),
        Err(cause) => Err(format!("{}: {cause}", path.display()).into()),
    }
}

/// The legacy form has one string of words where the newer one has a list.
fn words(value: &Yaml) -> Vec<String> {
    if let Yaml::Array(items) = value {
        return items.iter().filter_map(scalar_text).collect();
    }
    let line = scalar_text(value).unwrap_or_default();
    line.split_whitespace().map(str::to_owned).collect()
}

fn scalar_text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

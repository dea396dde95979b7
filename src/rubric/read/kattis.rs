//! What a Kattis problem package says about judging, in its legacy and 2025-09 forms.

use super::loader::Loader;
use crate::rubric::document::Flaw;
use crate::rubric::model::group::{Compare, Comparison, Tolerance};
use std::path::{Path, PathBuf};
use yaml_rust2::{Yaml, YamlLoader};

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

pub struct Package {
    root: PathBuf,
}

impl Package {
    /// The package that this folder is, or whose `data` it is or lies in.
    pub fn around(folder: &Path) -> Option<Self> {
        let is_package = |root: &Path| {
            let data = root.join("data");
            data.is_dir() && (root.join("problem.yaml").is_file() || data.join("secret").is_dir())
        };
        let above_data = folder.ancestors().filter(|path| path.ends_with("data"));
        let mut roots = [folder].into_iter().chain(above_data.filter_map(Path::parent));
        roots.find(|root| is_package(root)).map(|root| Self { root: root.to_owned() })
    }

    /// How the default validator would compare the output of these cases.
    pub fn comparison(&self, loader: &mut Loader, inputs: &[&PathBuf]) -> Result<Comparison, Flaw> {
        let problem = read(loader, &self.root.join("problem.yaml"))?;
        let kinds = [words(&problem["validation"]), words(&problem["type"])].concat();
        if kinds.iter().any(|kind| kind == "interactive" || kind == "multi-pass") {
            return Err("an interactive or multi-pass Kattis problem cannot be graded".into());
        }
        if kinds.iter().any(|kind| kind == "custom") || self.root.join("output_validator").is_dir()
        {
            let help = "name it in the group: checker = [\"python3\", \"PATH/validate.py\"]";
            return Err(Flaw::new("this Kattis package has its own output validator", help));
        }
        let mut shared = None;
        for input in inputs {
            let own =
                self.setting(loader, input, &["output_validator_args", "output_validator_flags"])?;
            let comparison = from_flags(&[words(&problem["validator_flags"]), own].concat())?;
            if *shared.get_or_insert_with(|| comparison.clone()) != comparison {
                let cause = format!("{} has other validator flags than the rest", input.display());
                return Err(Flaw::new(cause, "give each such folder a group of its own"));
            }
        }
        Ok(shared.unwrap_or_default())
    }

    /// Where settings for this folder may lie, the nearest first.
    fn group_files(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let folders = folder.ancestors().take_while(|folder| *folder != self.root);
        folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)))
    }

    /// From the case's own file, or else the nearest folder's that has one of the keys.
    fn setting(
        &self,
        loader: &mut Loader,
        case: &Path,
        keys: &[&str],
    ) -> Result<Vec<String>, Flaw> {
        let group_files = self.group_files(case.parent().unwrap_or(case));
        for path in [case.with_extension("yaml")].into_iter().chain(group_files) {
            let file = read(loader, &path)?;
            if let Some(value) = keys.iter().map(|key| &file[*key]).find(|v| !v.is_badvalue()) {
                return Ok(words(value));
            }
        }
        Ok(Vec::new())
    }
}

/// Where a package around `source` keeps its settings: its own file, which may be absent, and
/// those of the folders from `source` up to `data`.
pub fn kattis_settings(source: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let package = Package::around(source)?;
    let found = package.group_files(source).filter(|file| file.is_file()).collect();
    Some((package.root.join("problem.yaml"), found))
}

/// The command-line arguments of a case.
pub fn arguments(loader: &mut Loader, case: &Path) -> Result<Vec<String>, Flaw> {
    let folder = case.parent().unwrap_or(case);
    let package = Package::around(folder).unwrap_or(Package { root: folder.to_owned() });
    package.setting(loader, case, &["args"])
}

fn read(loader: &mut Loader, path: &Path) -> Result<Yaml, Flaw> {
    let Some(file) = loader.read_if_present(path)? else { return Ok(Yaml::Null) };
    let documents = YamlLoader::load_from_str(&file.text);
    let documents = documents.map_err(|cause| format!("{}: {cause}", path.display()))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

fn words(value: &Yaml) -> Vec<String> {
    let word = |item: &Yaml| match item {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    };
    match value {
        Yaml::Array(items) => items.iter().filter_map(word).collect(),
        one => word(one).unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
    }
}

fn from_flags(flags: &[String]) -> Result<Comparison, Flaw> {
    let (mut ignore_case, mut heed_space, mut tolerance) = (true, false, None::<Tolerance>);
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => ignore_case = false,
            "space_change_sensitive" => heed_space = true,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let bound = flags.next().and_then(|number| number.parse::<f64>().ok());
                let bound = bound.ok_or(format!("the Kattis flag `{flag}` needs a number"))?;
                let tolerance = tolerance.get_or_insert_default();
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = bound;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = bound;
                }
            }
            _ => {
                let help = "set `compare` or `checker` in the group";
                return Err(Flaw::new(format!("unknown Kattis validator flag `{flag}`"), help));
            }
        }
    }
    let compare = match (heed_space, ignore_case) {
        (false, _) => Compare::Tokens { ignore_case },
        (true, true) => Compare::IgnoreCase,
        (true, false) if tolerance.is_some() => Compare::Lines,
        (true, false) => Compare::Exact,
    };
    Ok(Comparison { output: compare, tolerance })
}

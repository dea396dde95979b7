//! Copies a rubric and the files that it names into a pack, and points its paths at the copies.
//!
//! It packs whatever the rubric that it is handed still names. What to leave out is the caller's
//! choice.

use super::contents::{PackContents, RUBRIC};
use super::disk::{self, without_dots};
use super::secrets::PackSecrets;
use super::toml_tables::{entries_of, read_table, tables_in};
use super::verify::check_tests_the_same;
use crate::error::{Context, Error, Result};
use crate::rubric::{
    Compare, Group, KattisSettings, ProvidedFile, Rubric, SuiteGroup, is_case_file,
    kattis_settings, linked_path, scenario, test_record,
};
use crate::{files, text};
use std::path::{Path, PathBuf};
use toml::{Table, Value as Toml};

pub struct RubricPacker<'a> {
    rubric: &'a Rubric,
    rubric_folder: PathBuf,
    secrets: PackSecrets,
    contents: PackContents,
}

impl<'a> RubricPacker<'a> {
    pub fn new(rubric: &'a Rubric, secrets: PackSecrets) -> Self {
        let rubric_folder = without_dots(rubric.path.parent().unwrap_or(&rubric.path));
        Self { rubric, rubric_folder, secrets, contents: PackContents::default() }
    }

    /// Where a file goes: where it lies, or under `outside/` if that is not in the rubric's folder.
    pub fn name_in_pack(&self, path: &Path) -> String {
        let path = without_dots(path);
        // From `course/week1`, `course/tools/judge.py` is `tools/judge.py`. A path on another of
        // Windows's drives shares no folder with the rubric, and is kept whole without its `C:\`.
        let mut folders = self.rubric_folder.ancestors();
        let relative = folders.find_map(|folder| path.strip_prefix(folder).ok()).unwrap_or(&path);
        let name = files::with_slashes(relative).replace([':', '\\'], "");
        if path.starts_with(&self.rubric_folder) { name } else { format!("outside/{name}") }
    }

    /// Packs a file, or a folder's files, under `name`.
    pub fn add_as(&mut self, path: &Path, name: &str) -> Result<()> {
        for file in disk::files_at(path)? {
            self.secrets.check(&file)?;
            let packed = Path::new(name).join(file.strip_prefix(path).unwrap_or(&file));
            self.contents.add(&files::with_slashes(&packed), disk::read(&file)?)?;
        }
        Ok(())
    }

    /// Packs the paths of `--include`, which are relative to the working folder.
    pub fn add_included(&mut self, paths: &[PathBuf]) -> Result<()> {
        for path in paths {
            let path = std::path::absolute(path).or_usage("cannot use --include")?;
            self.add_as(&path, &self.name_in_pack(&path))?;
        }
        Ok(())
    }

    /// Packs what each path under `key` names, and points the path at the packed copy.
    pub fn add_paths_of_key(&mut self, table: &mut Table, key: &str) -> Result<()> {
        match table.get_mut(key) {
            Some(value) => self.add_paths(value),
            None => Ok(()),
        }
    }

    fn add_paths(&mut self, value: &mut Toml) -> Result<()> {
        match value {
            Toml::String(written) => {
                let path = self.rubric_folder.join(written.replace('\\', "/"));
                *written = self.name_in_pack(&path);
                self.add_as(&path, written)?;
            }
            Toml::Array(items) => {
                for item in items {
                    self.add_paths(item)?;
                }
            }
            Toml::Table(by_language) => {
                for (_, item) in by_language {
                    self.add_paths(item)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Packs every group, helper and provided file that the rubric's table still has, and then the table itself.
    pub fn finish(mut self, mut rubric_table: Table) -> Result<PackContents> {
        let rubric = self.rubric;
        // Every problem has the rubric's files.
        if let Some(problem) = rubric.problems.first() {
            self.add_provided(&mut rubric_table, &problem.target.provided)?;
        }
        let problem_tables = tables_in(&mut rubric_table, "problem");
        for (problem_table, problem) in problem_tables.into_iter().zip(&rubric.problems) {
            self.add_paths_of_key(problem_table, "helpers")?;
            self.add_provided(problem_table, &problem.target.provided)?;
            for (table, rule) in
                tables_in(problem_table, "require").into_iter().zip(problem.rules())
            {
                if let Some((run, lint)) = table.get_mut("run").zip(rule.lint.as_ref()) {
                    self.add_linters_files(run, &lint.named)?;
                }
            }
            let group_tables = tables_in(problem_table, "group");
            for (group_table, group) in group_tables.into_iter().zip(problem.groups()) {
                self.add_group(group_table, group)?;
            }
        }
        self.contents.add(RUBRIC, rubric_table.to_string())?;
        check_tests_the_same(rubric, &self.contents)?;
        Ok(self.contents)
    }

    /// `loaded` has the files that the table's `provided` stands for.
    fn add_provided(&mut self, table: &mut Table, loaded: &[ProvidedFile]) -> Result<()> {
        for entry in table.get_mut("provided").into_iter().flat_map(entries_of) {
            let listed = linked_path(&self.rubric.path, entry.as_str().unwrap_or_default());
            let listed = without_dots(&listed);
            *entry = Toml::from(self.name_in_pack(&listed));
            // Loading keeps one of two files that are the same, and the pack must have both.
            let is_loaded = |file: &PathBuf| {
                let name = files::name_within(&listed, file);
                name.is_empty() || loaded.iter().any(|own| own.file.name == name)
            };
            for file in disk::all_files_at(&listed)?.into_iter().filter(is_loaded) {
                self.secrets.check_provided(&file, &listed)?;
                self.contents.add(&self.name_in_pack(&file), disk::read(&file)?)?;
            }
        }
        Ok(())
    }

    fn add_cases(&mut self, written: &mut Toml, group: &Group) -> Result<()> {
        for file in &group.linked_files {
            self.secrets.check_visible_case(file, file)?;
            self.contents.add(&self.name_in_pack(file), disk::read(file)?)?;
        }
        if !group.scenario_files().is_empty() {
            let mut by_language = Table::new();
            for file in group.scenario_files() {
                self.add_scenario_file(&without_dots(&file.source), group)?;
                by_language.insert(file.language.clone(), self.name_in_pack(&file.source).into());
            }
            *written = Toml::from(by_language);
        } else if let Some(source) = group.source().map(without_dots) {
            *written = Toml::from(self.name_in_pack(&source));
            if is_case_file(&source) {
                self.add_case_file(&source)?;
            } else {
                self.add_case_folder(&source)?;
            }
        }
        Ok(())
    }

    fn add_group(&mut self, table: &mut Table, group: &Group) -> Result<()> {
        self.add_paths_of_key(table, "helpers")?;
        if let Some(written) = table.get_mut("cases") {
            self.add_cases(written, group)?;
        }
        if let Some((written, suite)) = table.get_mut("suite").zip(group.suite()) {
            self.add_suite(written, suite)?;
        }
        self.add_paths_of_tests(table)?;
        if let Some(written) = table.get_mut("checker")
            && let Compare::Checker(command) = &group.comparison.output
        {
            let mut packed_command = Vec::new();
            for word in command {
                packed_command.push(self.add_command_word(word)?);
            }
            *written = Toml::from(packed_command);
        }
        Ok(())
    }

    /// `named` is what follows `{rubric}/` in the command `run`.
    fn add_linters_files(&mut self, run: &mut Toml, named: &[String]) -> Result<()> {
        for written in named {
            let path = self.rubric_folder.join(written);
            let name = self.name_in_pack(&path);
            self.add_as(&path, &name)?;
            for word in entries_of(run) {
                let [old, new] = [written, &name].map(|path| format!("{{rubric}}/{path}"));
                *word = Toml::from(word.as_str().unwrap_or_default().replace(&old, &new));
            }
        }
        Ok(())
    }

    fn add_suite(&mut self, written: &mut Toml, suite: &SuiteGroup) -> Result<()> {
        match written.get_mut("files") {
            Some(files) => self.add_paths(files)?,
            None => self.add_paths(written)?,
        }
        let Some(Ok(counted)) = suite.counted.get() else { return Ok(()) };
        let record = test_record::text_of(suite.fingerprint(), &counted.passed)?;
        self.contents.add(&self.name_in_pack(&suite.record), record)
    }

    fn add_paths_of_tests(&mut self, group: &mut Table) -> Result<()> {
        let Some(Toml::Table(tests)) = group.get_mut("student_tests") else { return Ok(()) };
        if tests.get("wrong").and_then(Toml::as_str) != Some("mutants") {
            self.add_paths_of_key(tests, "wrong")?;
        }
        self.add_paths_of_key(tests, "right")
    }

    /// Packs the word if it names a file, and returns what the packed command has in its place.
    fn add_command_word(&mut self, word: &str) -> Result<String> {
        let path = self.rubric_folder.join(word);
        // Such as `/usr/bin/env`, which the other machine has for itself.
        let is_the_systems =
            Path::new(word).is_absolute() && !path.starts_with(&self.rubric_folder);
        if is_the_systems || !path.is_file() {
            return Ok(word.to_owned());
        }
        let name = self.name_in_pack(&path);
        self.add_as(&path, &name)?;
        Ok(format!("./{name}"))
    }

    fn add_case_file(&mut self, source: &Path) -> Result<()> {
        self.secrets.check_visible_case(source, source)?;
        let mut table = read_table(source)?;
        for case in tables_in(&mut table, "cases") {
            self.point_at_copies(case, source);
        }
        // The recipe for these cases would help to guess hidden ones made the same way.
        table.remove("generate");
        self.contents.add(&self.name_in_pack(source), table.to_string())
    }

    /// Each `from` is written anew, since one that leaves the rubric's folder has moved.
    fn point_at_copies(&self, case: &mut Table, source: &Path) {
        for (key, value) in case {
            let contents = match (key.as_str(), value) {
                ("files" | "writes", Toml::Table(files)) => {
                    files.iter_mut().map(|it| it.1).collect()
                }
                ("stdin" | "stdout" | "stderr", content) => vec![content],
                _ => Vec::new(),
            };
            for from in contents.into_iter().filter_map(|content| content.get_mut("from")) {
                let path = linked_path(source, from.as_str().unwrap_or_default());
                let up = "../".repeat(self.name_in_pack(source).matches('/').count());
                *from = Toml::from(up + &self.name_in_pack(&path));
            }
        }
    }

    fn add_scenario_file(&mut self, source: &Path, group: &Group) -> Result<()> {
        self.secrets.check_visible_case(source, source)?;
        let is_inside = |path: &Path| without_dots(path).starts_with(&self.rubric_folder);
        if let Some(far) = group.linked_files.iter().find(|it| is_inside(it) != is_inside(source)) {
            return Err(Error::usage(format_args!(
                "{} cannot be packed from where it is. Move it beside {}",
                without_dots(far).display(),
                source.display()
            )));
        }
        let text = scenario::without_comments(&text::decode(&disk::read(source)?).text);
        self.contents.add(&self.name_in_pack(source), text)
    }

    fn add_case_folder(&mut self, source: &Path) -> Result<()> {
        let mut found = disk::files_of_cases(source)?;
        for file in &found {
            self.secrets.check_visible_case(file, source)?;
        }
        if let Some(settings) = kattis_settings(source, &self.rubric.languages) {
            let KattisSettings { problem_file, group_files, included_folders } = settings;
            for folder in included_folders {
                found.extend(disk::files_at(&folder)?);
            }
            // Even an empty one marks the folder as a package, as `data/secret` may have done.
            let content =
                if problem_file.is_file() { disk::read(&problem_file)? } else { Vec::new() };
            self.contents.add(&self.name_in_pack(&problem_file), content)?;
            found.extend(group_files);
        }
        for file in &found {
            self.contents.add(&self.name_in_pack(file), disk::read(file)?)?;
        }
        Ok(())
    }
}

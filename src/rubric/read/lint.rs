//! The keys of a `lint` rule, and the files that its command names in the rubric's folder.

use super::checks::read_points;
use super::loader::RubricLoader;
use super::provided;
use super::tables::problem::RequirementTable;
use crate::language::{CourseCommand, Linter};
use crate::rubric::content::FileContent;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::problem::LintRule;
use crate::rubric::model::target::{ProvidedFile, Target};
use crate::rubric::spanned::Spanned;
use crate::sandbox::InputFile;
use std::path::Path;

const RUBRIC: &str = "{rubric}";

pub fn read(
    loader: &mut RubricLoader,
    table: &Spanned<RequirementTable>,
    target: &Target,
) -> SpannedResult<LintRule> {
    let Some(run) = &table.run else {
        let help = "add its command, such as run = [\"pycodestyle\", \"{sources}\"]";
        return Err(table.error("the rule names no linter").help(help));
    };
    let command = run.attach_span(run.value().command())?;
    run.attach_span(check_words(loader, &command, target))?;
    let (mut files, mut named) = (Vec::new(), Vec::new());
    for rest in command.words().iter().flat_map(|word| word.split(RUBRIC).skip(1)) {
        let written = run.attach_span(path_that_opens(loader, rest))?;
        if !named.contains(&written) {
            files.extend(run.attach_span(read_named(loader, &written))?);
            named.push(written);
        }
    }
    let readable = table.readable.iter().flat_map(|paths| paths.to_vec());
    let linter = Linter {
        command,
        files,
        readable: readable.map(|path| loader.absolute_path(&path)).collect(),
        may_be_silenced: table.allow_silencing == Some(true),
    };
    let each = table.each.as_ref().map(read_points).transpose()?;
    Ok(LintRule { linter, each, languages: read_languages(loader, table)?, named })
}

/// Some linters go on without a word when a file of settings is missing.
fn check_words(
    loader: &RubricLoader,
    command: &CourseCommand,
    target: &Target,
) -> Result<(), RubricError> {
    for (position, word) in command.words().iter().enumerate() {
        let path = word.rsplit('=').next().unwrap_or_default();
        let is_given = |it: &ProvidedFile| it.file.name == path.trim_start_matches("./");
        if (position > 0 || path.contains('/'))
            && Path::new(path).is_relative()
            && loader.absolute_path(path).is_file()
            && !target.provided.iter().any(is_given)
        {
            let cause =
                format!("the linter starts among the student's files, and not beside {path}");
            return Err(RubricError::new(cause, format!("write {RUBRIC}/{path}")));
        }
        let is_known = |name: &str| [RUBRIC, "{sources}"].contains(&name);
        let mut names = lazy_regex::regex!(r"^\{\w+\}(?:/|$)").find_iter(word);
        if let Some(name) = names.find(|name| !is_known(name.as_str().trim_end_matches('/'))) {
            let name = name.as_str().trim_end_matches('/');
            return Err(RubricError::unknown("placeholder", name, &[RUBRIC, "{sources}"]));
        }
    }
    Ok(())
}

/// The longest path that exists at the start of what follows `{rubric}` in a word.
fn path_that_opens(loader: &RubricLoader, rest: &str) -> Result<String, RubricError> {
    let Some(rest) =
        rest.strip_prefix('/').filter(|rest| !rest.trim_matches(['.', '/']).is_empty())
    else {
        let cause = format!("{RUBRIC} holds the answers, so a linter may not read all of it");
        return Err(RubricError::new(cause, format!("name a file, as in {RUBRIC}/style.xml")));
    };
    let ends = rest.match_indices([',', ':', ';', ' ', '"', '\'', '|', '&', ')', '<', '>']);
    let ends: Vec<usize> = ends.map(|(end, _)| end).chain([rest.len()]).collect();
    let mut paths = ends.iter().rev().map(|end| rest[..*end].trim_matches('/'));
    match paths.find(|path| !path.is_empty() && loader.absolute_path(path).exists()) {
        Some(path) => Ok(path.to_owned()),
        None => Err(format!("there is no {}", loader.user_path(&rest[..ends[0]]).display()).into()),
    }
}

/// A file, or those of a folder, by their paths from the rubric's.
fn read_named(loader: &mut RubricLoader, written: &str) -> Result<Vec<InputFile>, RubricError> {
    let (path, mut listed) = (loader.absolute_path(written), Vec::new());
    provided::add_entry(loader, "run", written, &mut listed)?;
    let files = listed.into_iter().map(|ProvidedFile { file, .. }| {
        let name = if path.is_dir() { format!("{written}/{}", file.name) } else { written.into() };
        InputFile::new(&name, FileContent::of(file.bytes.to_vec()).bytes())
    });
    let files = files.collect();
    loader.supporting_paths.push(path);
    Ok(files)
}

fn read_languages(
    loader: &mut RubricLoader,
    table: &RequirementTable,
) -> SpannedResult<Vec<String>> {
    let listed = loader.language_names();
    let Some(key) = &table.language else {
        let all: Vec<String> = listed.into_iter().map(str::to_owned).collect();
        if all.len() > 1 {
            let names = all.join(" and ");
            loader.warn(format!("a `lint` rule with no `language` is run on {names} alike"));
        }
        return Ok(all);
    };
    let names = key.to_vec();
    match names.iter().find(|name| !listed.contains(&name.as_str())) {
        Some(name) => Err(key.error(RubricError::unknown("entry of `languages`", name, &listed))),
        None if names.is_empty() => Err(key.error("no language is listed")),
        None => Ok(names),
    }
}

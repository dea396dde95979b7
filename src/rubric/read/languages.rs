//! `languages` and the `[language.NAME]` tables. Each name is a built-in language, unless its table
//! gives commands.

use super::loader::RubricLoader;
use super::tables::rubric::{LanguageTable, RubricTable, VersionValue};
use super::tables::shared::StringOrList;
use crate::language::{self, BUILT_IN, Commands, Language};
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::spanned::Spanned;
use crate::text;
use std::sync::Arc;

pub fn read(loader: &RubricLoader, rubric: &RubricTable) -> SpannedResult<Vec<Arc<Language>>> {
    check_tables_are_listed(rubric)?;
    let mut languages: Vec<Arc<Language>> = Vec::new();
    for name in rubric.languages.iter() {
        if languages.iter().any(|earlier| earlier.name == *name.value()) {
            return Err(name.error(format!("`{}` is listed twice", name.value())));
        }
        let table = rubric.language.as_ref().and_then(|tables| tables.get(name.value()));
        languages.push(Arc::new(match table {
            Some(table) if gives_commands(table) => read_with_commands(loader, name, table)?,
            _ => read_built_in(name, table)?,
        }));
    }
    if languages.is_empty() {
        let help = format!("try [\"{}\"]", language::SUGGESTED.name);
        return Err(rubric.languages.error("no language is listed").help(help));
    }
    Ok(languages)
}

fn check_tables_are_listed(rubric: &RubricTable) -> SpannedResult<()> {
    let listed: Vec<&str> = rubric.languages.iter().map(|name| name.as_str()).collect();
    for (name, table) in rubric.language.iter().flatten() {
        if !listed.contains(&name.as_str()) {
            return Err(table.error(RubricError::unknown("entry of `languages`", name, &listed)));
        }
    }
    Ok(())
}

fn gives_commands(table: &LanguageTable) -> bool {
    table.extensions.is_some()
        || table.build.is_some()
        || table.run.is_some()
        || table.readable.is_some()
}

fn read_built_in(
    name: &Spanned<String>,
    table: Option<&Spanned<LanguageTable>>,
) -> SpannedResult<Language> {
    let Some(spec) = language::built_in(name) else {
        return Err(name.error(unknown_language(name)));
    };
    let mut language = Language::new(spec);
    if let Some(table) = table
        && let Some(flags) = &table.flags
    {
        language.flags = Some(flags.words()?);
    }
    if let Some(version) = table.and_then(|table| table.version.as_ref()) {
        language.least_version = read_version(version)?;
    }
    Ok(language)
}

fn read_version(key: &Spanned<VersionValue>) -> SpannedResult<Vec<u32>> {
    let written = match key.value() {
        VersionValue::Whole(number) => return Ok(vec![*number]),
        VersionValue::Dotted(written) => written,
    };
    // It is the least version anyway.
    let numbers = written.trim_start_matches(">=").trim_end_matches('+').trim();
    numbers.split('.').map(str::parse).collect::<Result<_, _>>().map_err(|_| {
        let help = "write the oldest that will do as numbers and dots, such as \"3.10\"";
        key.error(format!("`{written}` is not a version")).help(help)
    })
}

fn unknown_language(name: &str) -> RubricError {
    let built_in: Vec<&str> = BUILT_IN.iter().map(|spec| spec.name).collect();
    let help = match text::closest(name, built_in.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!(
            "{} are built in; any other needs `extensions` and `run` under [language.NAME]",
            built_in.join(", ")
        ),
    };
    RubricError::new(format!("unknown language `{name}`"), help)
}

fn read_with_commands(
    loader: &RubricLoader,
    name: &str,
    table: &Spanned<LanguageTable>,
) -> SpannedResult<Language> {
    if let Some(flags) = &table.flags {
        let cause = "`flags` is for a built-in language, and this one has commands";
        return Err(flags.error(cause).help("put the flags in `build`"));
    }
    let mut extensions = Vec::new();
    for extension in words_or_none(table.extensions.as_ref())? {
        // "*.cpp" and ".cpp" both mean "cpp".
        extensions.push(extension.trim_start_matches(['*', '.']).to_lowercase());
    }
    let mut commands = Commands {
        build: words_or_none(table.build.as_ref())?,
        run: words_or_none(table.run.as_ref())?,
        readable: Vec::new(),
    };
    if let Some(paths) = &table.readable {
        commands.readable = paths.to_vec().iter().map(|path| loader.absolute_path(path)).collect();
    }
    if extensions.is_empty() || commands.run.is_empty() {
        return Err(table.error("a language with commands needs both `extensions` and `run`"));
    }
    let least_version = table.version.as_ref().map(read_version).transpose()?.unwrap_or_default();
    Ok(Language { least_version, ..language::from_commands(name, extensions, commands) })
}

fn words_or_none(key: Option<&Spanned<StringOrList>>) -> SpannedResult<Vec<String>> {
    match key {
        Some(key) => key.words(),
        None => Ok(Vec::new()),
    }
}

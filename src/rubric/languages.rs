//! `languages` and the `[language.NAME]` tables.

use super::document::{At, Checked, Flaw};
use super::load::Loader;
use super::model::{Commands, LanguageChoice};
use super::written::{self, Strings};

/// What a rubric may ask of a language.
#[derive(Clone, Copy)]
pub struct Runtime {
    /// With less, even a right program would fail.
    pub least_memory_mb: u64,
    pub calls: bool,
    pub expressions: bool,
}

const BUILT_IN: [(&str, Runtime); 5] = [
    ("java", Runtime { least_memory_mb: 32, calls: true, expressions: false }),
    ("racket", Runtime { least_memory_mb: 64, calls: true, expressions: true }),
    ("python", Runtime { least_memory_mb: 24, calls: true, expressions: true }),
    ("c", Runtime { least_memory_mb: 8, calls: true, expressions: false }),
    ("rust", Runtime { least_memory_mb: 8, calls: true, expressions: false }),
];

pub fn runtime(choice: &LanguageChoice) -> Runtime {
    let built_in = BUILT_IN.iter().find(|(name, _)| *name == choice.name);
    match (built_in, &choice.commands) {
        (Some((_, runtime)), None) => *runtime,
        _ => Runtime { least_memory_mb: 8, calls: false, expressions: false },
    }
}

pub fn choices(loader: &Loader, rubric: &written::Rubric) -> Checked<Vec<LanguageChoice>> {
    let listed = || rubric.languages.iter().map(|name| name.as_str());
    for (name, table) in rubric.language.iter().flatten() {
        if !listed().any(|listed| listed == name) {
            return table.blame(Err(Flaw::unknown("entry of `languages`", name, listed())));
        }
    }
    let mut choices: Vec<LanguageChoice> = Vec::new();
    for name in rubric.languages.iter() {
        if choices.iter().any(|earlier| earlier.name == **name) {
            return Err(name.mistake(format!("`{}` is listed twice", **name)));
        }
        let table = rubric.language.as_ref().and_then(|tables| tables.get(&**name));
        choices.push(choice(loader, name, table)?);
    }
    if choices.is_empty() {
        return Err(rubric.languages.mistake("no language is listed").help("try [\"python\"]"));
    }
    Ok(choices)
}

fn choice(
    loader: &Loader,
    name: &At<String>,
    table: Option<&At<written::Language>>,
) -> Checked<LanguageChoice> {
    let commands = table.map(|table| commands(loader, table)).transpose()?.flatten();
    let built_in = BUILT_IN.map(|(name, _)| name);
    if commands.is_none() && !built_in.contains(&name.as_str()) {
        let help = match crate::text::closest(name, built_in) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "{} are built in; any other needs `extensions` and `run` under [language.NAME]",
                built_in.join(", ")
            ),
        };
        return Err(name.mistake(format!("unknown language `{}`", **name)).help(help));
    }
    let flags = table.and_then(|table| table.flags.as_ref());
    Ok(LanguageChoice { name: (**name).clone(), flags: flags.map(words).transpose()?, commands })
}

fn commands(loader: &Loader, table: &At<written::Language>) -> Checked<Option<Commands>> {
    let keys = [&table.extensions, &table.build, &table.run, &table.readable];
    if keys.iter().all(|key| key.is_none()) {
        return Ok(None);
    }
    if let Some(flags) = &table.flags {
        let cause = "`flags` is for a built-in language, and this one has commands";
        return Err(flags.mistake(cause).help("put the flags in `build`"));
    }
    let list = |key: &Option<At<Strings>>| key.as_ref().map_or(Ok(Vec::new()), words);
    let plain = |extension: &String| extension.trim_start_matches(['*', '.']).to_lowercase();
    let readable = table.readable.as_ref().map(|paths| paths.to_vec()).unwrap_or_default();
    let commands = Commands {
        extensions: list(&table.extensions)?.iter().map(plain).collect(),
        build: list(&table.build)?,
        run: list(&table.run)?,
        readable: readable.iter().map(|path| loader.absolute(path)).collect(),
    };
    if commands.extensions.is_empty() || commands.run.is_empty() {
        return Err(table.mistake("a language with commands needs both `extensions` and `run`"));
    }
    Ok(Some(commands))
}

pub fn words(command: &At<Strings>) -> Checked<Vec<String>> {
    command.blame(command.words())
}

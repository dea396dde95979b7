//! `languages` and the `[language.NAME]` tables.

use super::loader::Loader;
use super::written::{self, Strings};
use crate::language::{self, BUILT_IN, Commands, Language};
use crate::rubric::document::{At, Checked, Flaw};
use std::sync::Arc;

pub fn choices(loader: &Loader, rubric: &written::Rubric) -> Checked<Vec<Arc<Language>>> {
    let listed = || rubric.languages.iter().map(|name| name.as_str());
    for (name, table) in rubric.language.iter().flatten() {
        if !listed().any(|listed| listed == name) {
            return table.blame(Err(Flaw::unknown("entry of `languages`", name, listed())));
        }
    }
    let mut choices: Vec<Arc<Language>> = Vec::new();
    for name in rubric.languages.iter() {
        if choices.iter().any(|earlier| earlier.name == **name) {
            return Err(name.mistake(format!("`{}` is listed twice", **name)));
        }
        let table = rubric.language.as_ref().and_then(|tables| tables.get(&**name));
        choices.push(Arc::new(choice(loader, name, table)?));
    }
    if choices.is_empty() {
        let help = format!("try [\"{}\"]", language::SUGGESTED.name);
        return Err(rubric.languages.mistake("no language is listed").help(help));
    }
    Ok(choices)
}

fn choice(
    loader: &Loader,
    name: &At<String>,
    table: Option<&At<written::Language>>,
) -> Checked<Language> {
    if let Some(table) = table
        && [&table.extensions, &table.build, &table.run, &table.readable]
            .iter()
            .any(|key| key.is_some())
    {
        return with_commands(loader, name, table);
    }
    let Some(spec) = language::built_in(name) else {
        let built_in: Vec<&str> = BUILT_IN.iter().map(|spec| spec.name).collect();
        let help = match crate::text::closest(name, built_in.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "{} are built in; any other needs `extensions` and `run` under [language.NAME]",
                built_in.join(", ")
            ),
        };
        return Err(name.mistake(format!("unknown language `{}`", **name)).help(help));
    };
    let flags = table.and_then(|table| table.flags.as_ref());
    Ok(Language { flags: flags.map(words).transpose()?, ..Language::new(spec) })
}

fn with_commands(loader: &Loader, name: &str, table: &At<written::Language>) -> Checked<Language> {
    if let Some(flags) = &table.flags {
        let cause = "`flags` is for a built-in language, and this one has commands";
        return Err(flags.mistake(cause).help("put the flags in `build`"));
    }
    let list = |key: &Option<At<Strings>>| key.as_ref().map_or(Ok(Vec::new()), words);
    let plain = |extension: &String| extension.trim_start_matches(['*', '.']).to_lowercase();
    let readable = table.readable.as_ref().map(|paths| paths.to_vec()).unwrap_or_default();
    let extensions: Vec<String> = list(&table.extensions)?.iter().map(plain).collect();
    let commands = Commands {
        build: list(&table.build)?,
        run: list(&table.run)?,
        readable: readable.iter().map(|path| loader.absolute(path)).collect(),
    };
    if extensions.is_empty() || commands.run.is_empty() {
        return Err(table.mistake("a language with commands needs both `extensions` and `run`"));
    }
    Ok(language::from_commands(name, extensions, commands))
}

pub fn words(command: &At<Strings>) -> Checked<Vec<String>> {
    command.blame(command.words())
}

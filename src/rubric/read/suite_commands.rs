//! The commands of a `suite` that is written for a framework that no language knows.

use super::loader::RubricLoader;
use super::tables::shared::StringOrList;
use super::tables::suite::SuiteCommandsTable;
use crate::files;
use crate::language::SuiteCommands;
use crate::rubric::errors::RubricError;
use crate::rubric::model::target::ProvidedFile;
use std::collections::BTreeMap;

pub fn read(
    loader: &RubricLoader,
    table: &SuiteCommandsTable,
    (tests, provided): (&[ProvidedFile], &[ProvidedFile]),
) -> Result<SuiteCommands, RubricError> {
    let given = |key: &Option<StringOrList>| {
        let own = key.as_ref().filter(|own| !own.to_vec().concat().trim().is_empty());
        own.map(StringOrList::command).transpose()
    };
    let readable = table.readable.iter().flat_map(StringOrList::to_vec);
    let commands = SuiteCommands {
        build: given(&table.build)?,
        run: table.run.command().map_err(|why| format!("in `run`, {why}"))?,
        run_one: given(&table.run_one)?,
        report: table.report.replace('\\', "/").trim_start_matches("./").to_owned(),
        readable: readable.map(|path| loader.absolute_path(&path)).collect(),
        folders: folders_of(loader, &[provided, tests].concat()),
    };
    if commands.report.split('/').any(|part| ["", ".", ".."].contains(&part) || part.contains('*'))
    {
        return Err("`report` names one file within the folder that the tests run in".into());
    }
    if commands.run_one.as_ref().is_some_and(|command| !command.text().contains("{name}")) {
        let help = "put {name} in it, and {classname} if that is needed too";
        return Err(RubricError::new("`run_one` does not say which test to run", help));
    }
    if commands.all().any(|command| command.text().contains("{rubric}")) {
        let help = "list the file in `files`, and give the command its name";
        return Err(RubricError::new("a suite's commands cannot read {rubric}", help));
    }
    Ok(commands)
}

fn folders_of(loader: &RubricLoader, listed: &[ProvidedFile]) -> BTreeMap<String, String> {
    let rubric_folder = loader.absolute_path("");
    let within = listed.iter().filter_map(|ProvidedFile { file, path }| {
        let path = files::with_slashes(path.strip_prefix(&rubric_folder).ok()?);
        let folder = path.strip_suffix(&file.name)?.strip_suffix('/')?;
        (!folder.contains("..")).then(|| (file.name.clone(), folder.to_owned()))
    });
    within.collect()
}

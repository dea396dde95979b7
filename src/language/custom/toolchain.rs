//! Fills in a rubric's `build` and `run` commands for one plan, and runs the first.

use super::outline::is_header;
use crate::error::Result;
use crate::file_name::FileName;
use crate::files;
use crate::language::plan::Product;
use crate::language::shared::compiler_output::OutputFormat;
use crate::language::shared::{Workspace, build_apart, discover, naming};
use crate::language::spec::{Commands, Language};
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry, Toolchain};
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Launch, Sandbox};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

struct CustomTools {
    language: Language,
    commands: Commands,
    sandbox: Sandbox,
    /// The installed programs that the two commands start with, where they do.
    builder: Option<PathBuf>,
    runner: Option<PathBuf>,
}

pub fn find(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let commands = language.commands.clone().unwrap_or_default();
    Ok(Box::new(CustomTools {
        builder: installed_program(&commands.build, language)?,
        runner: installed_program(&commands.run, language)?,
        language: language.clone(),
        commands,
        sandbox: sandbox.clone(),
    }))
}

/// `None` for a command that starts what the build made, such as `{out}` or `./main`.
fn installed_program(command: &[String], language: &Language) -> Result<Option<PathBuf>> {
    let Some(name) = command.first() else { return Ok(None) };
    if name.contains('{') || name.starts_with("./") {
        return Ok(None);
    }
    let remedy = format!("The rubric's commands for {} need it.", language.name);
    discover::program(&[name], &remedy).map(Some)
}

impl Toolchain for CustomTools {
    /// An unknown tool cannot be asked for its version, so its file stands for that.
    fn version(&self) -> String {
        let mut tools = Vec::new();
        for tool in self.builder.iter().chain(&self.runner) {
            let hash = files::hash(discover::stamp(tool));
            tools.push(format!("{} ({})", tool.display(), &hash[..8]));
        }
        tools.join(", ")
    }

    fn build(&self, request: &BuildRequest) -> Result<Vec<Built>> {
        let extensions: Vec<&str> = self.language.extensions.iter().map(String::as_str).collect();
        build_apart(request, &extensions, |plan, workspace, _| match plan.product {
            Product::Calls | Product::Scenarios => {
                Err(naming::calls_need_a_function(&self.language.name).into())
            }
            Product::Program => self.program(workspace),
        })
    }
}

impl CustomTools {
    fn program(&self, workspace: &Workspace) -> BuildResult<Entry> {
        for file in &workspace.files {
            workspace.save(&file.path, &file.source.text)?;
        }
        let home = workspace.home();
        if !self.commands.build.is_empty() {
            let words = fill_in(&self.commands.build, workspace);
            let launch = self.launch(self.builder.as_deref(), &words, workspace).writing(&home);
            let finished = workspace.compile(&self.sandbox, launch)?;
            OutputFormat::ERROR_LINES.interpret(&finished, workspace).into_result()?;
        }
        let mut words = fill_in(&self.commands.run, workspace);
        // A case starts in a folder of its own, where a bare `add.sh` would not be found.
        for word in &mut words {
            let path = home.join(&word);
            if path.is_file() {
                *word = path.display().to_string();
            }
        }
        let launch = self.launch(self.runner.as_deref(), &words, workspace);
        if !launch.program.is_file() {
            let message = "The build left no program to run.";
            return Err(Obstacle::new(ObstacleKind::Undecided, message).into());
        }
        Ok(Entry::Process { launch, prompts_visible: false })
    }

    /// `tool` is the installed program that the first word names, if it names one.
    fn launch(&self, tool: Option<&Path>, words: &[String], workspace: &Workspace) -> Launch {
        let program = match tool {
            Some(tool) => tool.to_owned(),
            None => workspace.home().join(words.first().map_or("", String::as_str)),
        };
        let mut launch =
            Launch::new(program).args(words.iter().skip(1)).reading(&workspace.readable);
        launch.readable.extend(tool.and_then(discover::prefix));
        launch.readable.extend(self.commands.readable.iter().cloned());
        launch
    }
}

/// A command with its placeholders replaced.
fn fill_in(command: &[String], workspace: &Workspace) -> Vec<String> {
    let in_full = |path: &str| workspace.folder.join(path).display().to_string();
    let main = workspace.files.first().map_or("", |file| &file.path);
    let home = workspace.home();
    let out = home.join(format!("program{EXE_SUFFIX}"));
    let mut words = Vec::new();
    for word in command {
        if word == "{sources}" {
            let compiled = workspace.files.iter().filter(|file| !is_header(&file.path));
            words.extend(compiled.map(|file| in_full(&file.path)));
        } else {
            words.push(
                word.replace("{stem}", FileName::new(main).dotted_module())
                    .replace("{main}", &in_full(main))
                    .replace("{out}", &out.display().to_string())
                    .replace("{dir}", &home.display().to_string()),
            );
        }
    }
    words
}

//! Fills in a rubric's `build` and `run` commands for one plan, and runs the first.

use super::installed::{self, InstalledTools};
use super::outline::is_header;
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::files;
use crate::language::command::fill_words;
use crate::language::plan::Product;
use crate::language::shared::compiler_output::OutputFormat;
use crate::language::shared::diagnostics::does_not_compile_anywhere;
use crate::language::shared::{Workspace, build_apart, discover, naming};
use crate::language::spec::{Commands, Language};
use crate::language::toolchain::{BuildError, BuildRequest, BuildResult, Built, Entry, Toolchain};
use crate::language::version;
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Feed, Finished, Launch, Sandbox};
use crate::text::{self, SafeText};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

struct CustomTools {
    language: Language,
    commands: Commands,
    sandbox: Sandbox,
    /// The installed programs that the two commands start with, where they do.
    builder: Option<PathBuf>,
    runner: Option<PathBuf>,
    installed: InstalledTools,
    /// What the first of them says of its version, where the rubric asks for one.
    banner: Option<String>,
}

pub fn find(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let commands = language.commands.clone().unwrap_or_default();
    let mut tools = CustomTools {
        builder: installed_program(&commands.build, language)?,
        runner: installed_program(&commands.run, language)?,
        installed: InstalledTools::named_in([], &[], &commands.readable),
        language: language.clone(),
        commands,
        sandbox: sandbox.clone(),
        banner: None,
    };
    tools.builder.iter().chain(&tools.runner).for_each(|tool| tools.installed.add(tool));
    if !language.least_version.is_empty() {
        tools.banner = Some(tools.ask_for_version()?);
    }
    Ok(Box::new(tools))
}

/// `None` for a command that starts what the build made, such as `{out}` or `./main`.
fn installed_program(command: &[String], language: &Language) -> Result<Option<PathBuf>> {
    let Some(name) = command.first() else { return Ok(None) };
    if name.contains('{') || name.starts_with("./") {
        return Ok(None);
    }
    installed::program(name, &format!("The rubric's commands for {}", language.name)).map(Some)
}

impl Toolchain for CustomTools {
    /// An unknown tool is asked only where that is needed. Otherwise its file stands for it.
    fn version(&self) -> String {
        let mut tools = Vec::from_iter(self.banner.clone());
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
    /// In the sandbox, since a tool may take any of these words for a file to run.
    fn ask_for_version(&self) -> Result<String> {
        let tool = self.builder.as_ref().or(self.runner.as_ref());
        let mut said = String::new();
        for (tool, question) in
            tool.into_iter().cycle().zip(["--version", "version", "-version", "-v"])
        {
            let launch = self.with_readable(Launch::new(tool).arg(question), Some(tool));
            let limits = Limits::default().for_building();
            let finished = self.sandbox.run(&launch, &limits, &Feed::default())?;
            let printed = text::from_output(&[&finished.stdout[..], &finished.stderr].concat());
            let numbered = printed.lines().find(|line| version::number_in(line).is_some());
            match numbered.filter(|_| finished.succeeded()) {
                Some(line) => return Ok(SafeText::line(line.trim(), 200).to_string()),
                None if said.is_empty() => said = printed,
                None => {}
            }
        }
        let name = &self.language.name;
        Err(Error::toolchain(format_args!(
            "[language.{name}] has a `version`, but the first program of its commands does not give one for --version. {}",
            SafeText::block(said.trim(), 500)
        )))
    }

    fn program(&self, workspace: &Workspace) -> BuildResult<Entry> {
        for file in &workspace.files {
            workspace.save(&file.path, &file.source.text)?;
        }
        let home = workspace.home();
        if !self.commands.build.is_empty() {
            let words = fill_in(&self.commands.build, workspace);
            let launch = self.launch(self.builder.as_deref(), &words, workspace).writing(&home);
            let finished = workspace.compile(&self.sandbox, finding_headers(launch, workspace))?;
            let attempt = OutputFormat::ERROR_LINES.interpret(&finished, workspace);
            attempt.into_result().map_err(|error| blaming_code(error, &finished, workspace))?;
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
        let launch = Launch::new(program).args(words.iter().skip(1));
        self.with_readable(launch.reading(&workspace.readable), tool)
    }

    fn with_readable(&self, mut launch: Launch, tool: Option<&Path>) -> Launch {
        launch.readable.extend(tool.and_then(discover::prefix));
        self.installed.admit(launch)
    }
}

/// For `#include <name.h>`, under any compiler that reads `CPATH`.
fn finding_headers(launch: Launch, workspace: &Workspace) -> Launch {
    let headers = workspace.files.iter().filter(|it| it.source.is_provided && is_header(&it.path));
    let folders = headers.map(|file| workspace.folder.join(FileName::new(&file.path).folder()));
    match std::env::join_paths(folders) {
        Ok(folders) if !folders.is_empty() => launch.env("CPATH", folders),
        _ => launch,
    }
}

/// An unknown tool may quote any words of the student's, so its own words count only where the files
/// are empty, as they are in the trial that follows a failure.
fn blaming_code(error: BuildError, finished: &Finished, workspace: &Workspace) -> BuildError {
    let has_code = workspace.files.iter().any(|file| !file.source.text.is_empty());
    if !has_code || matches!(error, BuildError::Student(_)) {
        return error;
    }
    let said = text::from_output(&[&finished.stderr[..], &finished.stdout].concat());
    let source = workspace.files.first().map(|file| &file.source);
    does_not_compile_anywhere(source, &workspace.with_own_names(&said)).into()
}

/// A command with its placeholders replaced.
fn fill_in(command: &[String], workspace: &Workspace) -> Vec<String> {
    let in_full = |path: &str| workspace.folder.join(path).display().to_string();
    let main = workspace.files.first().map_or("", |file| &file.path);
    let home = workspace.home();
    let out = home.join(format!("program{EXE_SUFFIX}"));
    let compiled = workspace.files.iter().filter(|file| !is_header(&file.path));
    let values = [
        ("sources", compiled.map(|file| in_full(&file.path)).collect()),
        ("stem", vec![FileName::new(main).dotted_module().to_owned()]),
        ("main", vec![in_full(main)]),
        ("out", vec![out.display().to_string()]),
        ("dir", vec![home.display().to_string()]),
    ];
    fill_words(command, &values)
}

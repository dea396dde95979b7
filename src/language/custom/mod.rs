//! A language that the rubric defines by its build and run commands. It runs whole programs only.

use crate::error::Result;
use crate::file_name::FileName;
use crate::language::plan::Product;
use crate::language::shared::{self, Workspace, compiler_output, discover, naming};
use crate::language::source::{Outline, Source};
use crate::language::spec::{Commands, FailureRules, Language, LanguageSpec};
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry, Toolchain};
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Launch, Sandbox};
use crate::value::Conventions;
use regex::Regex;
use std::path::PathBuf;
use std::sync::LazyLock;

/// How most languages open a program: `main(`, `Main(` or `main =`.
static MAIN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\b[mM]ain\s*[(=]").ok());
/// The lines by which most languages name another file.
static IMPORT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let opening = r"#\s*include|import|from|using|uses|use|mod|load|source";
    Regex::new(&format!(r"(?m)(?:^\s*(?:{opening})\b|\brequire\w*)([^<\n]*)$")).ok()
});
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "tpp"];

/// The name and the extensions are the rubric's to give.
pub static SPEC: LanguageSpec = LanguageSpec {
    name: "",
    extensions: &[],
    capabilities: &[],
    least_memory_mb: 8,
    conventions: Conventions::PLAIN,
    outline,
    syntax: None,
    find_toolchain,
    failures: FailureRules::PLAIN,
    packages: &[],
    template: None,
};

fn is_header(path: &str) -> bool {
    path.rsplit('.').next().is_some_and(|ending| HEADERS.contains(&ending.to_lowercase().as_str()))
}

/// With no grammar, a file is taken to need those whose names are on its import lines.
fn outline(source: &Source) -> Outline {
    let has_main = MAIN.as_ref().is_some_and(|main| main.is_match(&source.text));
    let own = FileName::new(&source.path).module().to_lowercase();
    let is_header = is_header(&source.path);
    let mut outline = Outline { has_main, ..Outline::default() };
    if is_header || !has_main {
        outline.provides.insert(if is_header { format!("{own}.h") } else { own });
    }
    for line in IMPORT.iter().flat_map(|pattern| pattern.captures_iter(&source.text)) {
        for word in line[1].to_lowercase().split(|c: char| !c.is_alphanumeric() && c != '_') {
            outline.uses.extend([word.to_owned(), format!("{word}.h")]);
        }
    }
    outline
}

fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let commands = language.commands.clone().unwrap_or_default();
    let remedy = format!("The rubric's commands for {} need it.", language.name);
    let tool = |command: &[String]| {
        let name = command.first().filter(|name| !name.contains('{') && !name.starts_with("./"));
        name.map(|name| discover::program(&[name], &remedy)).transpose()
    };
    let (builder, runner) = (tool(&commands.build)?, tool(&commands.run)?);
    Ok(Box::new(Tools {
        language: language.clone(),
        commands,
        sandbox: sandbox.clone(),
        builder,
        runner,
    }))
}

struct Tools {
    language: Language,
    commands: Commands,
    sandbox: Sandbox,
    /// The installed programs that the two commands start with, where they do.
    builder: Option<PathBuf>,
    runner: Option<PathBuf>,
}

impl Toolchain for Tools {
    /// An unknown tool cannot be asked for its version, so its file stands for that.
    fn version(&self) -> String {
        let describe = |tool: &PathBuf| {
            format!("{} ({})", tool.display(), &crate::files::hash(discover::stamp(tool))[..8])
        };
        self.builder.iter().chain(&self.runner).map(describe).collect::<Vec<_>>().join(", ")
    }

    fn build(&self, build: &BuildRequest) -> Result<Vec<Built>> {
        let extensions: Vec<&str> = self.language.extensions.iter().map(String::as_str).collect();
        shared::build_apart(build, &extensions, |plan, files, _| match plan.product {
            Product::Calls => Err(naming::calls_need_a_function(&self.language.name).into()),
            Product::Program => self.build_one(files),
        })
    }
}

impl Tools {
    fn build_one(&self, workspace: &Workspace) -> BuildResult<Entry> {
        for file in &workspace.files {
            workspace.save(&file.path, &file.source.text)?;
        }
        let Commands { build, run, .. } = &self.commands;
        let home = workspace.home();
        if !build.is_empty() {
            let words = build.iter().flat_map(|word| expand(word, workspace));
            let launch = self.launch(self.builder.as_ref(), words, workspace).writing(&home);
            let finished = workspace.compile(&self.sandbox, launch)?;
            if !finished.succeeded() {
                return Err(compiler_output::explain(&finished, workspace)?.into());
            }
        }
        // A case starts in a folder of its own, where a bare `main.py` would not be found.
        let in_full = |word: String| match home.join(&word) {
            path if path.is_file() => path.display().to_string(),
            _ => word,
        };
        let words = run.iter().flat_map(|word| expand(word, workspace)).map(in_full);
        let launch = self.launch(self.runner.as_ref(), words, workspace);
        if !launch.program.is_file() {
            return Err(Obstacle::new(
                ObstacleKind::Undecided,
                "The build left no program to run.",
            )
            .into());
        }
        Ok(Entry::Process { launch, prompts_visible: false })
    }

    fn launch(
        &self,
        tool: Option<&PathBuf>,
        mut words: impl Iterator<Item = String>,
        workspace: &Workspace,
    ) -> Launch {
        let first = words.next().unwrap_or_default();
        let program = tool.cloned().unwrap_or_else(|| workspace.home().join(first));
        let mut launch = Launch::new(program).args(words).reading(&workspace.folder);
        launch.readable.extend(tool.and_then(|tool| discover::prefix(tool)));
        launch.readable.extend(self.commands.readable.iter().cloned());
        launch
    }
}

/// One word of a command, with its placeholders filled in.
fn expand(word: &str, workspace: &Workspace) -> Vec<String> {
    let full = |path: &str| workspace.folder.join(path).display().to_string();
    if word == "{sources}" {
        let compiled = workspace.files.iter().filter(|file| !is_header(&file.path));
        return compiled.map(|file| full(&file.path)).collect();
    }
    let main = workspace.files.first().map_or("", |file| &file.path);
    let out = workspace.home().join(format!("program{}", std::env::consts::EXE_SUFFIX));
    let filled = (word.replace("{stem}", FileName::new(main).module()))
        .replace("{main}", &full(main))
        .replace("{out}", &out.display().to_string())
        .replace("{dir}", &workspace.home().display().to_string());
    vec![filled]
}

//! A language that the rubric defines by its build and run commands. It runs whole programs only.

use super::shared::{self, Workspace, diagnostics, discover, naming};
use super::{
    Build, Entry, Grammar, Language, Obstacle, ObstacleKind, Outline, Source, Toolchain, Unit,
};
use crate::error::Result;
use crate::rubric::{Commands, LanguageChoice};
use crate::sandbox::{Launch, Sandbox};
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

#[derive(Clone)]
pub struct Custom {
    name: String,
    commands: Commands,
}

impl Custom {
    pub fn new(name: &str, commands: &Commands) -> Self {
        Self { name: name.to_owned(), commands: commands.clone() }
    }
}

fn is_header(path: &str) -> bool {
    path.rsplit('.').next().is_some_and(|ending| HEADERS.contains(&ending.to_lowercase().as_str()))
}

impl Language for Custom {
    fn name(&self) -> &str {
        &self.name
    }

    fn extensions(&self) -> Vec<&str> {
        self.commands.extensions.iter().map(String::as_str).collect()
    }

    /// With no grammar, a file is taken to need those whose names are on its import lines.
    fn outline(&self, source: &Source) -> Outline {
        let has_main = MAIN.as_ref().is_some_and(|main| main.is_match(&source.text));
        let own = shared::module_name(&source.path).to_lowercase();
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

    fn spell(&self, function: &str) -> String {
        function.to_owned()
    }

    fn grammar(&self) -> Option<Grammar> {
        None
    }

    fn toolchain(&self, _: &LanguageChoice, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
        let remedy = format!("The rubric's commands for {} need it.", self.name);
        let tool = |command: &[String]| {
            let name =
                command.first().filter(|name| !name.contains('{') && !name.starts_with("./"));
            name.map(|name| discover::program(&[name], &remedy)).transpose()
        };
        let (builder, runner) = (tool(&self.commands.build)?, tool(&self.commands.run)?);
        Ok(Box::new(Tools { language: self.clone(), sandbox: sandbox.clone(), builder, runner }))
    }
}

struct Tools {
    language: Custom,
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

    fn build(&self, build: &Build) -> Result<Vec<Unit>> {
        shared::build_apart(build, &self.language.extensions(), |_, files| self.build_one(files))
    }
}

impl Tools {
    fn build_one(&self, workspace: &Workspace) -> Result<Unit> {
        for file in &workspace.files {
            workspace.save(&file.path, &file.source.text)?;
        }
        let Commands { build, run, .. } = &self.language.commands;
        let home = workspace.home();
        if !build.is_empty() {
            let words = build.iter().flat_map(|word| expand(word, workspace));
            let launch = self.launch(self.builder.as_ref(), words, workspace).writing(&home);
            let finished = workspace.compile(&self.sandbox, launch)?;
            if !finished.succeeded() {
                return Ok(Unit::blocked(diagnostics::explain(&finished, workspace)?));
            }
        }
        // A case starts in a folder of its own, where a bare `main.py` would not be found.
        let in_full = |word: String| match home.join(&word) {
            path if path.is_file() => path.display().to_string(),
            _ => word,
        };
        let words = run.iter().flat_map(|word| expand(word, workspace)).map(in_full);
        let launch = self.launch(self.runner.as_ref(), words, workspace);
        let calls = Err(naming::calls_need_a_function(&self.language.name));
        let program = match launch.program.is_file() {
            true => Ok(Entry::Process { launch, prompts_visible: false }),
            false => {
                Err(Obstacle::new(ObstacleKind::Undecided, "The build left no program to run."))
            }
        };
        Ok(Unit { calls, program, repairs: Vec::new() })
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
        launch.readable.extend(self.language.commands.readable.iter().cloned());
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
    let filled = (word.replace("{stem}", shared::module_name(main)))
        .replace("{main}", &full(main))
        .replace("{out}", &out.display().to_string())
        .replace("{dir}", &workspace.home().display().to_string());
    vec![filled]
}

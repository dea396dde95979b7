//! One student's files and a suite, laid out for the rubric's commands.

use super::includes::{self, Forwarding};
use super::layout::SuiteFiles;
use super::wanted;
use crate::error::Result;
use crate::file_name::FileName;
use crate::language::command::{CourseCommand, Placeholder};
use crate::language::custom::copies::{self, HOME};
use crate::language::custom::installed::InstalledTools;
use crate::language::shared::{SourceCopy, Workspace};
use crate::language::suite::SuiteCommands;
use crate::limits::Limits;
use crate::sandbox::{InputFile, Launch};
use crate::text;
use lazy_regex::regex;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const OWNER: &str = "A suite's commands";

/// One student's files and a suite, in a folder of their own.
pub struct CommandSuite<'a> {
    pub commands: &'a SuiteCommands,
    pub(super) workspace: Workspace,
    pub(super) data: Vec<InputFile>,
    /// The student's other files that some source names. They are there only as the tests run.
    pub(super) own_data: Vec<InputFile>,
    pub(super) forwardings: Vec<Forwarding>,
    listed: Vec<String>,
    /// The student's own name for a file that no command seems to build.
    pub unbuilt: Option<String>,
    pub(super) is_linked: bool,
    pub(super) is_sanitized: bool,
    tools: InstalledTools,
    /// What stands for the report's name, which the student's code cannot guess.
    pub(super) secret_name: String,
}

impl<'a> CommandSuite<'a> {
    /// It writes nothing, and is the same whenever it is made for the same folder.
    pub fn new(files: &SuiteFiles<'a>, folder: &Path, rubric: &Path, limits: &Limits) -> Self {
        static SALT: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        let (commands, layout) = (files.commands, files.lay_out());
        let of_language = files.language.commands.iter().flat_map(|own| &own.readable);
        let readable: Vec<PathBuf> = commands.readable.iter().chain(of_language).cloned().collect();
        let mut own_data = files.plan.data.clone();
        own_data.retain(|file| {
            let name = FileName::new(&file.name).name();
            let is_settings = ["ini", "cfg", "toml"].contains(&&*FileName::new(name).extension());
            file.name != commands.report
                && !is_settings
                && layout
                    .sources
                    .iter()
                    .any(|it| name.contains('.') && it.source.text.contains(name))
        });
        Self {
            commands,
            tools: InstalledTools::named_in(commands.all(), &layout.data, &readable)
                .keeping_out(rubric),
            workspace: Workspace::of_copies(folder.join("built"), layout.sources, limits),
            data: layout.data,
            own_data,
            forwardings: layout.forwardings,
            listed: layout.listed,
            unbuilt: layout.unbuilt,
            is_linked: layout.is_linked,
            is_sanitized: layout.is_sanitized,
            secret_name: format!("r{:016x}.xml", SALT.hash_one(folder)),
        }
    }

    /// The student's and the course's, by their own names.
    pub fn sources(&self) -> &[SourceCopy] {
        &self.workspace.files
    }

    /// The file that a tool means by this path.
    pub fn source_at(&self, printed: &str) -> Option<&SourceCopy> {
        copies::position_of(&self.workspace, printed).map(|at| &self.workspace.files[at])
    }

    /// A tool's words with the student's own names for the files, and the rubric's for the report.
    pub fn shown(&self, printed: &str) -> String {
        let named = printed.replace(&self.secret_name, FileName::new(&self.commands.report).name());
        copies::with_own_names(&self.workspace, &named)
    }

    /// Whether `run`, or a recipe that it may follow, says what the report is called.
    pub fn hides_report(&self) -> bool {
        let recipes = self.data.iter().filter(|file| wanted::is_recipe(file));
        let mut texts =
            recipes.map(|file| text::decode(&file.bytes).text).chain([self.commands.run.text()]);
        texts.any(|text| self.hiding_report(&text) != text)
    }

    pub(super) fn hiding_report(&self, text: &str) -> String {
        let name = FileName::new(&self.commands.report).name();
        let hidden = regex!(r"[\w.-]+").replace_all(text, |found: &regex::Captures| {
            if &found[0] == name { self.secret_name.clone() } else { found[0].to_owned() }
        });
        hidden.into_owned()
    }

    pub(super) fn launch(
        &self,
        command: &CourseCommand,
        folder: &Path,
        (values, variables): (&[Placeholder], &[(&str, &str)]),
    ) -> Result<Launch> {
        let values = [values, &[("sources", self.listed.clone())]].concat();
        let is_hidden = self.hides_report();
        let command =
            command.edited(|it| if is_hidden { self.hiding_report(it) } else { it.into() });
        let home = folder.join(HOME);
        let mut launch = self.tools.launch(&command.filled(&values), &home, OWNER)?;
        if self.is_linked {
            launch = launch.env("CPATH", folder.join(includes::ANGLED));
        }
        let launch = variables.iter().fold(launch, |launch, (name, value)| launch.env(name, value));
        Ok(launch.reading(folder).reading(&self.workspace.folder).writing(home))
    }
}

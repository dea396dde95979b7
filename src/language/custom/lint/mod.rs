//! Runs a course's linter over a copy of a student's files, with nothing else of theirs beside it.

mod output;
mod text;

pub use text::LintedFile;

use super::copies::{self, HOME};
use super::installed::InstalledTools;
use crate::error::{Context, Error, Result};
use crate::file_name::FileName;
use crate::files;
use crate::language::command::CourseCommand;
use crate::language::shared::{SourceCopy, Workspace};
use crate::language::source::Source;
use crate::language::spec::Language;
use crate::limits::Limits;
use crate::results::Location;
use crate::sandbox::{Ending, InputFile, Sandbox};
use crate::text::SafeText;
use lazy_regex::regex_is_match;
use output::LinterOutput;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use text::LintedText;

/// Findings past these are only counted.
const MOST_KEPT: usize = 100;
const LONGEST_MESSAGE: usize = 200;
const LONGEST_COMPLAINT: usize = 1200;
/// A folder's name that no import can spell.
const NO_MODULE: &str = "to-lint";

#[derive(Debug, Clone, Serialize)]
pub struct Linter {
    pub command: CourseCommand,
    /// What it names after `{rubric}`, by those paths.
    pub files: Vec<InputFile>,
    /// Folders outside the system's own that it reads.
    pub readable: Vec<PathBuf>,
    /// Whether a student's comment, such as `# noqa`, may turn it off.
    pub may_be_silenced: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum LintReport {
    /// The first of them, in the order of files and lines.
    Findings {
        first: Vec<LintFinding>,
        count: usize,
    },
    SyntaxError(LintFinding),
    /// It works on empty files, and failed on these. `blames_syntax` if it said that one did not parse.
    Failed {
        why: String,
        blames_syntax: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LintFinding {
    pub at: Location,
    pub message: SafeText,
}

/// One linter and one student's files.
pub struct LintJob<'a> {
    linter: &'a Linter,
    tools: InstalledTools,
    /// The student's own name for each, its copy's, and what that holds.
    own: Vec<(&'a str, String, LintedText)>,
    /// The course's files, for imports and includes to find.
    provided: Vec<InputFile>,
}

impl Linter {
    /// What to call it in a sentence.
    pub fn name(&self) -> SafeText {
        let words = self.command.words();
        let after_option = words.windows(2).find(|pair| ["-m", "-jar"].contains(&&*pair[0]));
        let program = after_option.map(|pair| &pair[1]).or(words.first());
        match program
            .filter(|word| !regex_is_match!(r"=|^(?:\S*/)?(?:(?:ba)?sh|cd|env|for|timeout)$", word))
        {
            Some(program) => SafeText::line(FileName::new(program).name(), 60),
            None => "The linter".into(),
        }
    }
}

impl<'a> LintJob<'a> {
    /// A comment that the course wrote, among `starter_lines`, may always turn the linter off.
    pub fn new(
        (linter, rubric): (&'a Linter, &Path),
        (files, language): (&[LintedFile<'a>], &Language),
        mut provided: Vec<InputFile>,
        starter_lines: &HashSet<&str>,
    ) -> Self {
        let sources: Vec<&Source> = files.iter().map(|file| file.handed_in).collect();
        let asking: String = sources.iter().flat_map(|source| [&source.text, "\n"]).collect();
        let paths = copies::plain_paths(&sources, language, &asking);
        provided.retain(|file| !paths.iter().any(|path| file.clashes_with(path)));
        let may_silence =
            |line: &str| linter.may_be_silenced || starter_lines.contains(line.trim());
        let own = files.iter().zip(paths);
        let own =
            own.map(|(it, path)| (&*it.handed_in.path, path, LintedText::of(it, may_silence)));
        let own = own.filter(|(.., linted)| !linted.text.is_empty()).collect();
        let of_language = language.commands.iter().flat_map(|commands| &commands.readable);
        let readable: Vec<PathBuf> = linter.readable.iter().chain(of_language).cloned().collect();
        let tools = InstalledTools::named_in([&linter.command], &linter.files, &readable);
        Self { linter, tools: tools.keeping_out(rubric), own, provided }
    }

    /// A hash of all that goes into it.
    pub fn key(&self) -> Result<String> {
        let parts = (self.linter, self.tools.stamp(), &self.own, &self.provided);
        serde_json::to_vec(&parts).map(files::hash).or_fault("cannot encode a linter's files")
    }

    /// It is an error if the linter fails whatever the files hold, or passes a limit.
    pub fn run(&self, sandbox: &Sandbox, limits: &Limits) -> Result<LintReport> {
        if self.own.is_empty() {
            return Ok(LintReport::Findings { first: Vec::new(), count: 0 });
        }
        let (output, was_stopped) = self.run_on(sandbox, limits, |linted| &linted.text)?;
        let Some(why) = self.complaint(&output) else { return Ok(self.report(&output)) };
        if was_stopped {
            return Err(Error::fault(why));
        }
        sandbox.check_room()?;
        if let Some(why) = self.complaint(&self.run_on(sandbox, limits, |_| "")?.0) {
            return Err(Error::fault(why));
        }
        let names_a_file = self.own.iter().any(|(name, ..)| output.printed.contains(name));
        let speaks_of_syntax = regex_is_match!(
            r"(?i-u)\b(?:parse|parsing|syntax)\b|Syntax_?Error|Recognition|NoViableAlt|Mismatched?Token",
            &output.printed
        );
        Ok(LintReport::Failed { why, blames_syntax: names_a_file && speaks_of_syntax })
    }

    fn complaint(&self, output: &LinterOutput) -> Option<String> {
        let why = output.failure.as_ref()?;
        let lines = output.printed.trim().lines().filter(|line| !line.starts_with("\tat "));
        let said = SafeText::block(&lines.collect::<Vec<_>>().join("\n"), LONGEST_COMPLAINT);
        let command = SafeText::line(&self.linter.command.text(), LONGEST_MESSAGE);
        Some(format!("the linter `{command}` did not run: {why}.\n{said}").trim_end().to_owned())
    }

    /// Also gives whether it passed a limit.
    fn run_on(
        &self,
        sandbox: &Sandbox,
        limits: &Limits,
        text_of: fn(&LintedText) -> &str,
    ) -> Result<(LinterOutput, bool)> {
        let folder = sandbox.temporary_folder()?;
        let own = self.own.iter().map(|(name, path, linted)| (*name, path, text_of(linted)));
        let given = self.provided.iter().map(|file| (&*file.name, &file.name, ""));
        let named = own.chain(given).map(|(name, path, text)| SourceCopy {
            source: Source::from_text(name, text),
            path: format!("{HOME}/{path}"),
            is_helper: false,
        });
        let workspace =
            Workspace::of_copies(folder.path().join(NO_MODULE), named.collect(), limits);
        let home = workspace.folder.join(HOME);
        copies::save_all(&home, &self.provided)?;
        // Some linters look upwards for a project's root, and judge a file by its path from there.
        std::fs::create_dir_all(home.join(".git")).or_fault("cannot make a folder")?;
        for file in &workspace.files[..self.own.len()] {
            workspace.save(&file.path, &file.source.text)?;
        }
        // It lies deep enough for each `..` that the command has.
        let depth = self.linter.files.iter().map(|file| file.name.matches("../").count()).max();
        let rubric = workspace.folder.join("rubric/".repeat(depth.unwrap_or(0)) + "rubric");
        copies::save_all(&rubric, &self.linter.files)?;

        // An interpreter that is asked for a module looks first in the folder that it starts in.
        let words = self.linter.command.words();
        let starts_apart = ["-m", "{sources}"].iter().all(|it| words.iter().any(|own| own == it));
        let start = if starts_apart { folder.path() } else { &home };
        let way = if starts_apart { format!("{NO_MODULE}/{HOME}/") } else { String::new() };
        let sources = self.own.iter().map(|(_, path, _)| format!("{way}{path}")).collect();
        let values = [("sources", sources), ("rubric", vec![rubric.display().to_string()])];
        let command = in_one_process(&self.linter.command).filled(&values);
        let mut launch = (self.tools.launch(&command, start, "The rubric's `lint` rules")?)
            .env("PYTHONSAFEPATH", "1")
            .reading(folder.path())
            .writing(start)
            .runtime_mb(copies::RUNTIME_MB);
        launch.keeps_stderr = true;
        let finished = copies::run_among(sandbox, &launch, &limits.for_building())?;
        let mut output = output::read(&finished, |path| copies::position_of(&workspace, path));
        let shown = |printed: &str| {
            let printed = printed.replace(&rubric.display().to_string(), "{rubric}");
            copies::with_own_names(&workspace, &printed)
        };
        output.printed = shown(&output.printed);
        let findings = output.findings.into_iter();
        let findings =
            findings.map(|it| output::PrintedFinding { message: shown(&it.message), ..it });
        output.findings = findings.collect();
        Ok((output, matches!(finished.ending, Ending::Stopped(_))))
    }

    fn report(&self, output: &LinterOutput) -> LintReport {
        let (mut first, mut count) = (Vec::new(), 0);
        for found in &output.findings {
            let Some((name, _, linted)) = self.own.get(found.file) else { continue };
            let placed = |line| LintFinding {
                at: Location::new(name, line),
                message: SafeText::line(&found.message, LONGEST_MESSAGE),
            };
            let line = linted.own_line(found.line);
            if found.is_syntax_error() {
                return LintReport::SyntaxError(placed(line.unwrap_or(1)));
            }
            count += usize::from(line.is_some());
            first.extend(line.filter(|_| count <= MOST_KEPT).map(placed));
        }
        LintReport::Findings { first, count }
    }
}

/// flake8 shares several files among processes, which need the `/dev/shm` that the sandbox lacks.
fn in_one_process(command: &CourseCommand) -> CourseCommand {
    command
        .with_arguments(|word| FileName::new(word).name() == "flake8", &["--jobs=1".to_owned()])
        .unwrap_or_else(|| command.clone())
}

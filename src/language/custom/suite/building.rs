//! Builds a suite with the rubric's command, and says whose doing a failure is.

use super::includes::{self, Forwarding};
use super::prepared::CommandSuite;
use super::{unwritten, wanted};
use crate::error::{Context, Error, Result};
use crate::language::command::CourseCommand;
use crate::language::custom::copies::{self, HOME};
use crate::language::custom::outline::is_header;
use crate::language::shared::SourceCopy;
use crate::language::shared::compiler_output::OutputFormat;
use crate::language::toolchain::BuildError;
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Ending, Finished, InputFile, Sandbox};
use crate::text::{self, SafeText};
use lazy_regex::{regex_captures, regex_is_match};

const LONGEST_COMPLAINT: usize = 1500;

impl CommandSuite<'_> {
    /// Gives how the command failed, if it did.
    pub fn build(&self, sandbox: &Sandbox, limits: &Limits) -> Result<Option<Finished>> {
        let Some(failed) = self.attempt(sandbox, limits, "", &[])? else { return Ok(None) };
        let printed = printed_by(&failed);
        let undefined = unwritten::undefined_in(&printed);
        if self.is_linked
            && !undefined.is_empty()
            && let Some(again) =
                self.attempt(sandbox, limits, "", &[(unwritten::RAW_NAMES, "1")])?
            && let code = self.sources().iter().map(|it| &*it.source.text).collect::<String>()
            && let raw = printed_by(&again)
            && let Some(added) =
                unwritten::stand_ins(&undefined, &unwritten::undefined_in(&raw), &code)
            && self.attempt(sandbox, limits, &added, &[])?.is_none()
        {
            return Ok(None);
        }
        Ok(Some(failed))
    }

    /// `None` if it was built. `added` goes at the end of the first file of tests.
    fn attempt(
        &self,
        sandbox: &Sandbox,
        limits: &Limits,
        added: &str,
        variables: &[(&str, &str)],
    ) -> Result<Option<Finished>> {
        let folder = &self.workspace.folder;
        if folder.exists() {
            std::fs::remove_dir_all(folder).or_fault("cannot clear a build")?;
        }
        let data = self.data.iter().map(|file| match wanted::is_recipe(file) {
            true => InputFile::new(&file.name, self.hiding_report(&text::decode(&file.bytes).text)),
            false => file.clone(),
        });
        for Forwarding { path, text } in &self.forwardings {
            // A name that clashes with a file's is left for the compiler to miss.
            if !self.sources().iter().any(|it| InputFile::new(&it.path, []).clashes_with(path)) {
                self.workspace.save(path, text).ok();
            }
        }
        let is_test = |it: &&SourceCopy| it.is_helper && !is_header(&it.path);
        let first_test = self.sources().iter().find(is_test).map(|file| &file.path);
        for file in self.sources() {
            let ending = if first_test == Some(&file.path) { added } else { "" };
            self.workspace.save(&file.path, [&file.source.bytes, ending.as_bytes()].concat())?;
        }
        copies::save_all(&folder.join(HOME), &data.collect::<Vec<_>>())?;
        let Some(command) = &self.commands.build else { return Ok(None) };
        // A build of several lines has failed if any one did.
        let command = match command {
            CourseCommand::Line(line) => CourseCommand::Line(format!("set -e; {line}")),
            words => words.clone(),
        };
        let launch =
            self.launch(&command, folder, (&[], variables))?.runtime_mb(copies::RUNTIME_MB);
        let finished = copies::run_among(sandbox, &launch, &limits.for_building())?;
        Ok((!finished.succeeded()).then_some(finished))
    }

    /// What a failed build means, by its words alone.
    pub fn refusal(&self, finished: &Finished) -> BuildError {
        let printed = printed_by(finished);
        let attempt = OutputFormat::ERROR_LINES.interpret(finished, &self.workspace);
        let mut obstacle = match attempt.into_result() {
            Err(BuildError::Student(obstacle)) => obstacle,
            Err(fault) => return fault,
            Ok(()) => Obstacle::new(ObstacleKind::Undecided, "The build left nothing to run."),
        };
        // Only a part is missing, and a person may give marks for the rest.
        if obstacle.at.is_empty() && !unwritten::undefined_in(&printed).is_empty() {
            obstacle.kind = ObstacleKind::NearMiss;
        }
        obstacle.message = obstacle.message.replace(&self.secret_name, &self.commands.report);
        obstacle.into()
    }

    /// A fault, if a command's words show that a program or a library is not installed.
    pub fn check_for_missing_tool(&self, finished: &Finished) -> Result<()> {
        let printed = printed_by(finished);
        let header = regex_captures!(r"(?m)^(\S+?):\d+:\d+: fatal error: '?([^\s:']+)", &printed);
        let lacks_library = header.is_some_and(|(_, includer, header)| {
            includes::is_a_librarys(header)
                && self.source_at(includer).is_some_and(|it| it.is_helper)
        });
        let lacks_program = regex_is_match!(
            r"(?m)^\S*sh: .*not found$|^make\S*: \*\*\* .* Error 127$|error while loading shared|^\S+: No module named \w+$",
            &printed
        );
        if !lacks_library && !lacks_program && finished.ending != Ending::Exited(127) {
            return Ok(());
        }
        Err(Error::toolchain(format_args!(
            "a suite's commands need something that is not installed, or not listed in `readable`:\n{}",
            self.last_words(finished)
        )))
    }

    pub fn last_words(&self, finished: &Finished) -> SafeText {
        SafeText::block(self.shown(&printed_by(finished)).trim(), LONGEST_COMPLAINT)
    }
}

fn printed_by(finished: &Finished) -> String {
    text::from_output(&[&finished.stderr[..], b"\n", &finished.stdout].concat())
}

//! Runs one of a suite's commands, and fetches its report.

use super::prepared::CommandSuite;
use super::unwritten;
use crate::error::{Context, Result};
use crate::file_name::FileName;
use crate::language::command::{CourseCommand, Placeholder};
use crate::language::custom::copies::{self, HOME};
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{self, Finished, NotCollected, Sandbox};
use crate::{files, text};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use walkdir::WalkDir;

/// In bytes.
const LARGEST_REPORT: u64 = 16 << 20;
const SANITIZER_MB: u64 = 320;
const UNFINISHED: &str = ".unfinished";

/// How a command ended, in a copy of what was built.
pub struct SuiteExit {
    pub finished: Finished,
    /// Whether it removed the file that `TEST_PREMATURE_EXIT_FILE` names, as some frameworks do last.
    pub has_signed_off: bool,
    pub report: Result<String, NotCollected>,
}

impl CommandSuite<'_> {
    /// Runs a command in a copy of what was built, so that nothing of one run reaches the next.
    pub fn run(
        &self,
        sandbox: &Sandbox,
        command: &CourseCommand,
        (values, variables): (&[Placeholder], &[(&str, &str)]),
        (limits, runtime_mb): (&Limits, u64),
    ) -> Result<SuiteExit> {
        let copy = sandbox.temporary_folder()?;
        let (folder, mut limits) = (copy.path().join("built"), *limits);
        let copied = copy_tree(&self.workspace.folder, &folder);
        limits.scratch_mb += copied.or_fault("cannot copy a build")?.div_ceil(1 << 20);
        let home = folder.join(HOME);
        for file in self.own_data.iter().filter(|file| is_vacant(&home, &file.name)) {
            files::save(&home.join(&file.name), &*file.bytes)?;
        }
        let report = match self.hides_report() {
            true => copies::beside(&self.commands.report, &self.secret_name),
            false => self.commands.report.clone(),
        };
        // One that the build left is not this run's.
        fs::remove_file(home.join(&report)).ok();
        fs::create_dir_all(home.join(FileName::new(&report).folder())).ok();
        let unfinished = home.join(UNFINISHED);
        files::save(&unfinished, "")?;
        let launch = self
            .launch(command, &folder, (values, variables))?
            .env("TEST_PREMATURE_EXIT_FILE", unfinished);
        let mut launch = launch.collecting(UNFINISHED).collecting(report).runtime_mb(runtime_mb);
        if self.is_sanitized {
            // A leak is found only as the program ends, when it is no one test's.
            launch = launch
                .with_shadow_memory(SANITIZER_MB)
                .env("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1");
        }
        launch.most_collected = Some(LARGEST_REPORT);
        let mut finished = copies::run_among(sandbox, &launch, &limits)?;
        let [copied, built] = [&folder, &self.workspace.folder].map(|it| it.display().to_string());
        let as_built = |bytes: &[u8]| text::from_output(bytes).replace(&copied, &built);
        finished.stdout = as_built(&finished.stdout).into();
        finished.stderr = as_built(&finished.stderr).into();
        let left = finished.collected.pop().map_or(Err(NotCollected::Absent), |it| it.bytes);
        let has_signed_off =
            finished.collected.pop().is_some_and(|it| it.bytes == Err(NotCollected::Absent));
        Ok(SuiteExit { report: left.map(|bytes| as_built(&bytes)), has_signed_off, finished })
    }
}

impl SuiteExit {
    /// The obstacle, if the run ended in a function that the student declared and never defined.
    pub fn unwritten_function(&self) -> Option<Obstacle> {
        let stderr = text::from_output(&self.finished.stderr);
        let (whole, bare) = unwritten::called_in(&stderr)?;
        let message = format!("{whole} is declared, but is never defined.");
        Some(Obstacle {
            lacks: Some(bare.to_owned()),
            ..Obstacle::new(ObstacleKind::DoesNotCompile, message)
        })
    }
}

/// Whether nothing stands at this path, and no file on the way to it.
fn is_vacant(home: &Path, name: &str) -> bool {
    let path = home.join(name);
    !path.exists() && !path.ancestors().any(Path::is_file)
}

/// Gives the bytes copied. Links are left out, since they may lead anywhere. Times are kept, or `make`
/// would build again.
fn copy_tree(from: &Path, to: &Path) -> io::Result<u64> {
    let mut bytes = 0;
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            let (details, mut file) = (entry.metadata()?, File::create(copy)?);
            bytes += io::copy(&mut File::open(entry.path())?, &mut file)?;
            file.set_modified(details.modified()?)?;
        }
    }
    sandbox::make_executable(to)?;
    Ok(bytes)
}

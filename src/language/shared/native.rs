//! The toolchain of a language whose compiler is started for each build and leaves machine code.
//! Such languages differ only in their commands, so each gives a function and shares the rest.

use super::discover;
use super::embedded::EmbeddedDriver;
use super::workspace::Workspace;
use crate::error::{Error, Result};
use crate::language::inspection::WatchedRun;
use crate::language::plan::{Plan, Product};
use crate::language::script::Script;
use crate::language::source::Source;
use crate::language::spec::Language;
use crate::language::toolchain::{BuildRequest, Built, Toolchain, WarnedBuild};
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Launch, Sandbox, find_program};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

pub struct NativeCompiler {
    pub program: PathBuf,
    pub version: String,
    pub language: Language,
    pub sandbox: Sandbox,
    pub driver: EmbeddedDriver,
    /// Does nothing, and compiles under any flags that the compiler takes.
    pub empty_program: &'static str,
    /// Does the work of [`Toolchain::build`].
    pub build_plans: fn(&Self, &BuildRequest) -> Result<Vec<WarnedBuild>>,
    /// Does that of [`Toolchain::read_watched`].
    pub read_watched: fn(&str) -> Option<WatchedRun>,
}

impl NativeCompiler {
    /// The compiler with no arguments, able to read its own installation.
    pub fn launch(&self) -> Launch {
        let mut launch = Launch::new(&self.program);
        launch.readable.extend(discover::prefix(&self.program));
        launch
    }

    /// The rubric's flags, which replace the defaults whole.
    pub fn flags_or<'a>(&'a self, defaults: &[&'a str]) -> Vec<&'a str> {
        match &self.language.flags {
            Some(flags) => flags.iter().map(String::as_str).collect(),
            None => defaults.to_vec(),
        }
    }

    /// Lets the driver find the student's own line of a crash, where `addr2line` is installed.
    pub fn finding_lines(&self, launch: Launch, workspace: &Workspace) -> Launch {
        let beside = self.program.with_file_name("addr2line");
        match Some(beside).filter(|tool| tool.exists()).or_else(|| find_program("addr2line")) {
            Some(tool) => {
                let mut launch = naming_files(launch, workspace);
                launch.readable.extend(discover::prefix(&tool));
                launch.env("FAIRMARK_ADDR2LINE", tool.display().to_string())
            }
            None => launch,
        }
    }

    /// Fails if the rubric's flags would stop any code from compiling. A compiler has too many
    /// ways of saying that, as for `--edition=2099` or `-march=x`, to tell it from its words.
    fn check_flags(&self, request: &BuildRequest, product: Product) -> Result<()> {
        let extension = self.language.extensions.first().map_or("", String::as_str);
        let empty = Source::from_text(&format!("empty.{extension}"), self.empty_program);
        let mut plan = Plan::of_files(vec![Arc::new(empty)], product);
        let idle = Script { preamble: "".into(), steps: Vec::new() };
        plan.scripts.extend((product == Product::Scenarios).then(|| Arc::new(idle)));
        let folder = self.sandbox.temporary_folder()?;
        let trial = BuildRequest { plans: &[&plan], folder: folder.path(), limits: request.limits };
        let built = (self.build_plans)(self, &trial)?;
        let Some(obstacle) = built.iter().find_map(error_at_no_line) else { return Ok(()) };
        // A full disk would stop it as well.
        self.sandbox.check_room()?;
        Err(Error::rubric(format_args!("the compiler refused its flags: {}", obstacle.message)))
    }
}

/// Tells a runtime which copies are the student's own files, and their names for them.
pub fn naming_files(launch: Launch, workspace: &Workspace) -> Launch {
    let mut lines = String::new();
    for file in workspace.files.iter().filter(|file| file.is_own()) {
        lines += &format!("{}\t{}\n", file.path, file.source.file_name().shown());
    }
    launch.env("FAIRMARK_FILES", lines)
}

fn error_at_no_line(WarnedBuild { built, .. }: &WarnedBuild) -> Option<&Obstacle> {
    let obstacle = built.entry.as_ref().err()?;
    (obstacle.kind == ObstacleKind::DoesNotCompile && obstacle.at.is_empty()).then_some(obstacle)
}

impl Toolchain for NativeCompiler {
    fn version(&self) -> String {
        self.version.clone()
    }

    fn idle_program(&self) -> Option<&str> {
        // Such a flag suits calls, and leaves no program to try.
        let renames_main = self.flags_or(&[]).iter().any(|flag| flag.contains("main="));
        (!renames_main).then_some(self.empty_program)
    }

    fn read_watched(&self, note: &str) -> Option<WatchedRun> {
        (self.read_watched)(note)
    }

    fn build(&self, request: &BuildRequest) -> Result<Vec<Built>> {
        Ok(self.build_with_warnings(request)?.into_iter().map(|own| own.built).collect())
    }

    fn build_with_warnings(&self, request: &BuildRequest) -> Result<Vec<WarnedBuild>> {
        let built = (self.build_plans)(self, request)?;
        let mut checked = BTreeSet::new();
        for (plan, result) in request.plans.iter().zip(&built) {
            let doubts_flags = self.language.flags.is_some() && error_at_no_line(result).is_some();
            if doubts_flags && checked.insert(plan.product) {
                // Only its own product: `-Dmain=other` suits calls, and stops every program.
                self.check_flags(request, plan.product)?;
            }
        }
        Ok(built)
    }
}

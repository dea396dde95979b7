//! The options that every command takes, and the rubric that they lead to.

use super::output::notify;
use crate::error::{Context, Error, Result};
use crate::rubric::{self, Rubric};
use crate::sandbox::Confinement;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct GlobalOptions {
    /// The rubric [default: the nearest rubric.toml upward from here]
    #[arg(long, global = true, value_name = "FILE")]
    pub rubric: Option<PathBuf>,
    /// Force one way of confining student code [default: the strongest that works]
    #[arg(long, global = true, value_name = "KIND", env = "FAIRMARK_SANDBOX")]
    pub sandbox: Option<Confinement>,
}

impl GlobalOptions {
    /// The rubric, with its warnings written to standard error.
    pub fn load_rubric(&self) -> Result<Rubric> {
        Rubric::load(self.rubric_path()?).inspect(warn_about)
    }

    /// As [`Self::load_rubric`], but its cases may lack their answers.
    pub fn load_rubric_for_blessing(&self) -> Result<Rubric> {
        Rubric::load_for_blessing(&self.rubric_path()?).inspect(warn_about)
    }

    pub fn rubric_path(&self) -> Result<PathBuf> {
        self.rubric_path_or(None)
    }

    /// The one that was named, else the `remembered` one, else the nearest.
    pub fn rubric_path_or(&self, remembered: Option<PathBuf>) -> Result<PathBuf> {
        if let Some(path) = self.rubric.clone().or(remembered) {
            return Ok(path);
        }
        let here = std::env::current_dir().or_usage("cannot tell the working folder")?;
        let mut candidates = here.ancestors().map(|folder| folder.join("rubric.toml"));
        candidates.find(|path| path.is_file()).ok_or_else(|| {
            Error::usage(
                "there is no rubric.toml in this folder or above it. Name one with --rubric FILE, \
                 or write an assignment with `fairmark init`",
            )
        })
    }
}

fn warn_about(rubric: &Rubric) {
    for warning in rubric::warnings(rubric).iter().chain(&rubric.file_warnings) {
        notify(format_args!("warning: {warning}"));
    }
}

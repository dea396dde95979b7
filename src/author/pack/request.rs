//! What `pack` is asked for. It is checked here as a whole, before any file is gathered.

use super::{gradescope, students};
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::files;
use crate::groups::learn_counted_tests;
use crate::rubric::Rubric;
use crate::sandbox::Confinement;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum PackRecipient {
    /// Starter files, the rubric and the visible cases
    Students,
    /// An autograder with fairmark, every case and the reference
    Gradescope,
}

pub struct PackRequest {
    pub recipient: PackRecipient,
    /// The zip to write.
    pub out: PathBuf,
    /// Files and folders that the rubric does not name, such as those that a checker imports.
    pub include: Vec<PathBuf>,
    pub extras: gradescope::GradescopeExtras,
    /// For running the reference on a suite that has no record.
    pub confinement: Option<Confinement>,
}

/// Writes the zip, and returns a line that says what was packed.
pub fn pack(rubric: &Rubric, request: PackRequest) -> Result<String> {
    let PackRequest { recipient, out, include, extras, confinement } = request;
    check_zip_name(&out)?;
    // A pack must work without the reference.
    learn_counted_tests(rubric, confinement)?;
    match recipient {
        PackRecipient::Students if extras.has_any() => {
            Err(Error::usage("--reveal-hidden, --binary and --setup go with --for gradescope"))
        }
        PackRecipient::Students => students::pack(rubric, &include, &out),
        PackRecipient::Gradescope => gradescope::pack(rubric, &include, extras, &out),
    }
}

/// The file is replaced without a question, so a slip such as `--out rubric.toml` is refused.
fn check_zip_name(out: &Path) -> Result<()> {
    let name = files::last_part(out);
    let (_, extension) = FileName::new(&name).split_extension();
    let has_other_ending = !extension.is_empty() && !extension.eq_ignore_ascii_case(".zip");
    if has_other_ending || out.is_dir() {
        return Err(Error::usage("--out must name the zip to write, such as pack.zip"));
    }
    Ok(())
}

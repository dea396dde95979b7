//! `fairmark export`.

use super::output::{Exit, notify, print};
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::lms::{self, DecimalMark, ExportContent, ExportSettings, ExportTarget};
use crate::points::Points;
use crate::report::changes;
use crate::{files, ledger};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const EXAMPLES: &str = "\
Examples:
  fairmark export out --to csv --out marks.csv
  fairmark export out --to sakai --out upload.zip
  fairmark export out --to canvas --gradebook downloaded.csv --out upload.csv
  fairmark export out --to csv --gradebook other-lms.csv --column 'Lab 9' --out upload.csv
  fairmark export out --to canvas-feedback --out reports.zip
  fairmark export out --to mail --mail-from staff@example.edu --out mail";

/// Write the marks or the reports as a file that an LMS takes back
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ExportArguments {
    /// The output folder of `grade`
    dir: PathBuf,
    /// The file to write, or for mail the folder
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What to write
    #[arg(long, value_name = "KIND")]
    to: ExportTarget,
    /// A sheet downloaded from the LMS. One column is filled in, and all else is kept
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The column for the marks, by heading or by number from 1
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// The column that says which student a row is
    #[arg(long, value_name = "HEADING")]
    id_column: Option<String>,
    /// Also fill this column with each student's feedback, as HTML
    #[arg(long, value_name = "HEADING")]
    feedback_column: Option<String>,
    /// Scale the marks to this maximum [default: the rubric's total]
    #[arg(long, value_name = "POINTS")]
    out_of: Option<Points>,
    /// The decimal mark [default: the gradebook's own]
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// Leave the rows of open marks and errors as they are, and pass over marks that match nobody
    #[arg(long)]
    leave_open: bool,
    /// For mail: the sender's address
    #[arg(long, value_name = "ADDRESS")]
    mail_from: Option<String>,
    /// For mail: write to LOGIN@DOMAIN where no address is known
    #[arg(long, value_name = "DOMAIN")]
    mail_domain: Option<String>,
}

// These two are written out here, and not derived, so that `lms` knows nothing of clap.
impl ValueEnum for ExportTarget {
    fn value_variants<'a>() -> &'a [Self] {
        static TARGETS: LazyLock<Vec<ExportTarget>> = LazyLock::new(ExportTarget::all);
        &TARGETS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(self.help()))
    }
}

impl ValueEnum for DecimalMark {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Point, Self::Comma]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }))
    }
}

pub(super) fn run(arguments: ExportArguments) -> Result<Exit> {
    let settings = ExportSettings {
        column: arguments.column,
        id_column: arguments.id_column,
        feedback_column: arguments.feedback_column,
        out_of: arguments.out_of,
        decimal: arguments.decimal,
        leave_open: arguments.leave_open,
        mail_from: arguments.mail_from,
        mail_domain: arguments.mail_domain,
    };
    if ["xlsx", "ods"]
        .contains(&FileName::new(&files::last_part(&arguments.out)).extension().as_str())
    {
        return Err(Error::usage(
            "sheets are written as CSV, so give --out a name that ends in .csv",
        ));
    }
    let current = ledger::read_for_export(&arguments.dir, settings.leave_open)?;
    let gradebook = arguments.gradebook.as_deref();
    let page = |result: &_| ledger::student_page(&arguments.dir, &current.results.title, result);
    let export =
        lms::export(&current.results, &arguments.dir, arguments.to, gradebook, &settings, &page)?;
    save(&arguments.out, &export.file.content)?;
    if current.is_lone_copy {
        notify(format_args!(
            "warning: {} holds only a copy of the results, so its marks are as they were then.",
            arguments.dir.display()
        ));
    }
    if !current.changes.is_empty() {
        notify("The marks on disk were exported. `fairmark mark --refresh` updates the pages.");
    }
    changes::render(&current.changes, &current.unused_marks).lines().for_each(notify);
    export.notices.iter().for_each(notify);
    print(format!("Wrote {} to {}.\n", export.file.summary, arguments.out.display()))?;
    Ok(Exit::Done)
}

fn save(out: &Path, content: &ExportContent) -> Result<()> {
    let (wanted, opening) = match content {
        ExportContent::File(bytes) => return files::save(out, bytes),
        ExportContent::Folder { files, opening } => (files, opening),
    };
    if out.is_file() {
        return Err(Error::usage(format!(
            "{} is a file, and --out must name a folder",
            out.display()
        )));
    }
    // One that is left from an earlier export would be sent with a mark that no longer stands.
    for entry in fs::read_dir(out).into_iter().flatten().flatten() {
        let path = entry.path();
        if !wanted.contains_key(&files::last_part(&path)) && files::starts_with(&path, opening) {
            files::remove(&path)?;
        }
    }
    wanted.iter().try_for_each(|(name, bytes)| files::save(&out.join(name), bytes))
}

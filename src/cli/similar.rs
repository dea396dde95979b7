//! `fairmark similar`.

use super::global_options::GlobalOptions;
use super::output::{Exit, notify, print};
use crate::error::{Error, Result};
use crate::language::{self, BUILT_IN, Language};
use crate::ledger::SIMILARITY_PAGE;
use crate::rubric::Rubric;
use crate::similarity::{self, SimilarityRequest};
use clap::builder::PossibleValuesParser;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Find submissions that are alike, and show the evidence. It changes no mark
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark similar download.zip --out out
  fairmark similar submissions/ --out out --starter handout/ --archive last-year.zip")]
pub struct SimilarArguments {
    /// A folder whose children are submissions, or a download from an LMS
    class: PathBuf,
    /// The folder for similarity.html and similarity.json. It may be the one that `grade` wrote
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Compare this language, and read no rubric unless --rubric names one
    #[arg(long, value_name = "NAME", value_parser = built_in_names())]
    language: Option<String>,
    /// Code that students were given, beside the rubric's. It never counts
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// An earlier class or a known solution, to compare this class with
    #[arg(long, value_name = "PATH")]
    archive: Vec<PathBuf>,
    /// List every pair in similarity.json [default: the highest 10,000]
    #[arg(long)]
    all_pairs: bool,
    /// Leave students' names out of the page
    #[arg(long)]
    hide_names: bool,
    /// Show only this student's pairs on the page
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// A spreadsheet of students and partners [default: the one that --out was graded with]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

fn built_in_names() -> PossibleValuesParser {
    PossibleValuesParser::new(BUILT_IN.iter().map(|spec| spec.name))
}

pub(super) fn run(global: &GlobalOptions, arguments: SimilarArguments) -> Result<Exit> {
    let rubric = choose_rubric(global, arguments.language.as_deref())?;
    let request = SimilarityRequest {
        class: arguments.class,
        out: arguments.out,
        roster: arguments.roster,
        starters: arguments.starter,
        archives: arguments.archive,
        all_pairs: arguments.all_pairs,
        hides_names: arguments.hide_names,
        student: arguments.student,
        jobs: arguments.jobs,
        confinement: global.sandbox,
    };
    print(similarity::run(&rubric, &request, |notice| notify(notice))?)?;
    print(format!("The report is {}\n", request.out.join(SIMILARITY_PAGE).display()))?;
    Ok(Exit::Done)
}

fn choose_rubric(global: &GlobalOptions, language: Option<&str>) -> Result<Rubric> {
    let Some(spec) = language.and_then(language::built_in) else {
        let hint = |cause| Error::usage(format_args!("{cause}. With --language, none is needed"));
        global.rubric_path().map_err(hint)?;
        return global.load_rubric();
    };
    // One that merely lies in a folder above may well be another assignment's.
    if global.rubric.is_none() {
        return Ok(Rubric::of_language(Language::new(spec)));
    }
    let mut rubric = global.load_rubric()?;
    rubric.languages = vec![Language::new(spec).into()];
    rubric.starter.retain(|starter| starter.language.as_ref().is_none_or(|it| it == spec.name));
    Ok(rubric)
}

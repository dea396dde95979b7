//! `fairmark mark`.

use super::output::{Exit, print};
use crate::error::Result;
use crate::ledger::Published;
use crate::marking::{self, Award, Decision, MarkScope, SubjectKey};
use crate::points::Points;
use crate::report::changes;
use crate::text::count;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fairmark mark out jdoe pattern 0.5 --reason 'Right pattern, no argument'
  fairmark mark out jdoe pig --accept --reason 'The recursion is real' --same-failure
  fairmark mark out jdoe catalan --suggested                 forgive what its flags are about
  fairmark mark out jdoe --accept --reason 'Worked alone'    answer flags on the whole submission
  fairmark mark out jdoe pattern --remove
  fairmark mark out --refresh                                after pulling others' marks";

/// Give a manual mark, override an automatic one, or answer a flag
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "fairmark mark <DIR> <ID> <PROBLEM> <POINTS> --reason <TEXT>
       fairmark mark <DIR> <ID> [PROBLEM] --accept --reason <TEXT>
       fairmark mark <DIR> <ID> <PROBLEM> --suggested
       fairmark mark <DIR> <ID> [PROBLEM] --remove
       fairmark mark <DIR> --refresh",
    group = clap::ArgGroup::new("action").required(true),
)]
pub struct MarkArguments {
    /// The folder that `grade` wrote
    dir: PathBuf,
    /// The student's id, as in results.json
    #[arg(required_unless_present = "refresh")]
    id: Option<String>,
    /// The problem's id [default: the submission as a whole]
    problem: Option<String>,
    /// The problem's new score, before any late penalty
    #[arg(group = "action", requires = "reason", allow_negative_numbers = true)]
    points: Option<Points>,
    /// Keep the automatic score and settle the flags
    #[arg(long, group = "action", requires = "reason")]
    accept: bool,
    /// Give the score that the problem's flags suggest
    #[arg(long, group = "action", requires = "problem")]
    suggested: bool,
    /// Remove the mark, so that the automatic result counts again
    #[arg(long, group = "action", conflicts_with = "same_failure")]
    remove: bool,
    /// Apply mark files that were pulled or edited to the results and pages
    #[arg(long, group = "action", conflicts_with_all = ["id", "same_failure"])]
    refresh: bool,
    /// Why. The student reads this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
    /// Also mark everyone who has the same evidence and no mark yet
    #[arg(long)]
    same_failure: bool,
    /// Who is marking [default: git's user.name, else the login name]
    #[arg(long, value_name = "NAME", env = "FAIRMARK_AUTHOR")]
    author: Option<String>,
}

pub(super) fn run(arguments: MarkArguments) -> Result<Exit> {
    let folder = &arguments.dir;
    // Only `--refresh` goes without an id.
    let Some(student) = arguments.id else {
        let published = marking::refresh(folder)?;
        print(format!("{}The results and pages are up to date.\n", what_changed(&published)))?;
        return Ok(Exit::Done);
    };
    let key = SubjectKey { student, problem: arguments.problem };
    if arguments.remove {
        let published = marking::remove(folder, &key)?;
        print(format!("Removed the mark.\n{}", what_changed(&published)))?;
        return Ok(Exit::Done);
    }
    let award = match arguments.points {
        Some(points) => Award::Given(points),
        None if arguments.suggested => Award::Suggested,
        None => Award::Automatic,
    };
    let decision = Decision {
        award,
        // Only `--suggested` goes without a reason.
        reason: arguments.reason.unwrap_or_else(|| Decision::FORGIVEN.to_owned()),
        author: marking::author(arguments.author.as_deref()),
    };
    let scope =
        if arguments.same_failure { MarkScope::EveryoneAlike } else { MarkScope::OneStudent };
    let saved = marking::give(folder, &key, &decision, scope)?;
    print(format!("Saved {}.\n{}", count(saved.count, "mark"), what_changed(&saved.published)))?;
    Ok(Exit::Done)
}

fn what_changed(published: &Published) -> String {
    changes::render(&published.changes, &published.unused_marks)
}

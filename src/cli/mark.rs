//! `fairmark mark`.

use super::output::{Exit, print};
use crate::error::{Error, Result};
use crate::ledger::PATIENCE;
use crate::marking::{
    self, Award, Edit, FORGIVEN, ItemDraft, ItemEdit, MarkScope, Marker, MarkingSession,
    SaveOutcome, SubjectKey, WorkFiles,
};
use crate::points::{PointChange, Points};
use crate::report::changes;
use crate::results::Ruling;
use crate::text::{SafeText, count};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fairmark mark out jdoe pattern 0.5 --reason 'Right pattern, no argument'
  fairmark mark out jdoe pig --accept --reason 'The recursion is real' --same-failure
  fairmark mark out jdoe catalan --suggested                 forgive what its flags are about
  fairmark mark out jdoe --accept --reason 'Worked alone'    answer flags on the whole submission
  fairmark mark out jdoe style --item public-field --at FILE:4
  fairmark mark out jdoe style --comment 'Say how to run it' --at README.md:9
  fairmark mark out jdoe --adjust -1 --reason 'No README'
  fairmark mark out --define style/public-field --worth -0.5 add an item, or change it for everyone
  fairmark mark out jdoe pattern --remove
  fairmark mark out --refresh                                after pulling others' marks";

/// Give a mark, an item or a comment, or answer a flag
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "fairmark mark <DIR> <ID> <PROBLEM> <POINTS> --reason <TEXT>
       fairmark mark <DIR> <ID> [PROBLEM] --accept --reason <TEXT>
       fairmark mark <DIR> <ID> <PROBLEM> --suggested
       fairmark mark <DIR> <ID> <PROBLEM> --item <ITEM> [--at <FILE:LINE>]
       fairmark mark <DIR> <ID> [PROBLEM] --comment <TEXT> [--at <FILE:LINE>]
       fairmark mark <DIR> <ID> --adjust <POINTS> --reason <TEXT>
       fairmark mark <DIR> <ID> [PROBLEM] [--item <ITEM>] --remove
       fairmark mark <DIR> --define <PROBLEM/ITEM> [--worth <POINTS>] [--text <TEXT>] [--remove]
       fairmark mark <DIR> --items
       fairmark mark <DIR> --refresh",
    group = clap::ArgGroup::new("action"),
    group = clap::ArgGroup::new("anything").required(true).multiple(true).args([
        "points", "accept", "suggested", "item", "comment", "remove_comment", "adjust", "define",
        "items", "remove", "refresh",
    ]),
    group = clap::ArgGroup::new("placed").args(["item", "comment"]),
)]
pub struct MarkArguments {
    /// The folder that `grade` wrote
    dir: PathBuf,
    /// The student's id, as in results.json
    #[arg(required_unless_present_any = ["refresh", "define", "items"])]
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
    /// Give one of the problem's items. It may be repeated
    #[arg(long, group = "action", requires = "problem", value_name = "ITEM")]
    item: Vec<String>,
    /// Write to the student, at no cost
    #[arg(long, group = "action", value_name = "TEXT", allow_hyphen_values = true)]
    comment: Option<String>,
    /// The line that the item or comment is about
    #[arg(long, value_name = "FILE:LINE", requires = "placed", conflicts_with_all = ["same_failure", "remove"])]
    at: Option<String>,
    /// Remove the comment that has this id in results.json
    #[arg(long, group = "action", value_name = "ID", conflicts_with = "same_failure")]
    remove_comment: Option<String>,
    /// Add to the whole submission's score, or take from it. 0 removes the adjustment
    #[arg(long, group = "action", value_name = "POINTS", allow_negative_numbers = true, conflicts_with_all = ["problem", "same_failure"])]
    adjust: Option<PointChange>,
    /// Add an item, or change it for everyone who has it
    #[arg(long, group = "action", value_name = "PROBLEM/ITEM", conflicts_with_all = ["id", "same_failure"])]
    define: Option<String>,
    /// The item's points: below 0 for a deduction
    #[arg(
        long,
        value_name = "POINTS",
        requires = "define",
        conflicts_with = "id",
        allow_negative_numbers = true
    )]
    worth: Option<PointChange>,
    /// The item's text, which the student reads
    #[arg(
        long,
        value_name = "TEXT",
        requires = "define",
        conflicts_with = "id",
        allow_hyphen_values = true
    )]
    text: Option<String>,
    /// List the items, and how many have each
    #[arg(long, group = "action", conflicts_with_all = ["id", "same_failure"])]
    items: bool,
    /// Remove the item that is named, or else every mark on the work
    #[arg(long, conflicts_with_all = [
        "same_failure", "points", "accept", "suggested", "comment", "remove_comment", "adjust",
        "worth", "text", "items", "refresh",
    ])]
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
    let mut session = MarkingSession::open(&arguments.dir)?;
    if arguments.items {
        return print(item_list(&session)?).map(|()| Exit::Done);
    }
    // Held to the end, so that the changes that are listed are this command's.
    let _permit = session.folder.lock(PATIENCE)?;
    let marker = Marker::at_terminal(arguments.author.as_deref());
    let done = match (&arguments.id, &arguments.define) {
        (Some(id), _) => Some(mark_work(&mut session, &marker, id, &arguments)?),
        (None, Some(name)) => Some(define_item(&mut session, &marker, name, &arguments)?),
        (None, None) => None,
    };
    let published = session.publish()?;
    let changed = changes::render(&published.changes, &published.unused_marks);
    print(match done {
        Some(done) => format!("{done}\n{changed}"),
        None => format!("{changed}The results and pages are up to date.\n"),
    })?;
    Ok(Exit::Done)
}

fn mark_work(
    session: &mut MarkingSession,
    marker: &Marker,
    student: &str,
    arguments: &MarkArguments,
) -> Result<String> {
    const REMOVED: &str = "Removed the mark.";
    let key = SubjectKey { student: student.to_owned(), problem: arguments.problem.clone() };
    if arguments.remove && arguments.item.is_empty() && session.remove_unused(marker, &key)? {
        return Ok(REMOVED.to_owned());
    }
    let edit = edit_of(session, &key, arguments)?;
    let ruling = session.subject(&key)?.ruling();
    let others_score =
        ruling.filter(|it| !it.reason.is_empty() && *it.author != marker.name).cloned();
    let scope =
        if arguments.same_failure { MarkScope::EveryoneAlike } else { MarkScope::OneStudent };
    let saved = match session.edit(marker, &key, None, &edit, scope)? {
        SaveOutcome::Saved(saved) => saved,
        SaveOutcome::Clash(why) => return Err(Error::usage(why)),
    };
    if arguments.remove || arguments.remove_comment.is_some() {
        return Ok(REMOVED.to_owned());
    }
    let mut done = format!("Saved {}.", count(saved, "mark"));
    if let (Edit::Score { .. }, Some(Ruling { author, .. })) = (edit, others_score) {
        done += &format!(" It replaces {author}'s, which is kept in its file.");
    }
    Ok(done)
}

fn edit_of(session: &MarkingSession, key: &SubjectKey, arguments: &MarkArguments) -> Result<Edit> {
    let result = session.subject(key)?.result;
    let place = |typed: &String| WorkFiles::of(&arguments.dir, result)?.typed_place(typed);
    let at = arguments.at.as_ref().map(place).transpose()?;
    let (ids, reason) = (arguments.item.clone(), arguments.reason.clone());
    if !ids.is_empty() && reason.is_some() {
        return Err(Error::usage("an item's own text is its reason. Say more with --comment"));
    }
    Ok(match arguments {
        _ if !ids.is_empty() && arguments.remove => Edit::RemoveItems { ids },
        _ if !ids.is_empty() => Edit::AddItems { ids, at },
        MarkArguments { remove: true, .. } => Edit::Clear { everything: true },
        MarkArguments { comment: Some(text), .. } => Edit::Comment { text: text.clone(), at },
        MarkArguments { remove_comment: Some(id), .. } => Edit::RemoveComment { id: id.clone() },
        MarkArguments { adjust: Some(points), .. } => {
            Edit::Adjust { points: *points, reason: reason.unwrap_or_default() }
        }
        MarkArguments { suggested: true, .. } => {
            Edit::Score { award: Award::Suggested, reason: reason.unwrap_or(FORGIVEN.to_owned()) }
        }
        MarkArguments { points, .. } => Edit::Score {
            award: points.map_or(Award::Automatic, Award::Given),
            reason: reason.unwrap_or_default(),
        },
    })
}

fn define_item(
    session: &mut MarkingSession,
    marker: &Marker,
    name: &str,
    arguments: &MarkArguments,
) -> Result<String> {
    let Some((problem, id)) = name.split_once('/') else {
        return Err(Error::usage("--define takes a problem and an item, as in style/public-field"));
    };
    let draft = ItemDraft { points: arguments.worth, text: arguments.text.clone() };
    let (edit, done) = match id.to_owned() {
        id if arguments.remove => (ItemEdit::Remove { id }, "Removed the item."),
        id => (ItemEdit::Set { id, draft }, "Saved the item."),
    };
    session.edit_item(marker, problem, None, &edit)?.map_err(Error::usage)?;
    Ok(done.to_owned())
}

/// A line for each: its name, its points, how many have it and its text, with tabs between.
fn item_list(session: &MarkingSession) -> Result<String> {
    let mut list = String::new();
    for problem in marking::problem_order(session.results(), &Default::default())? {
        for item in session.items(problem) {
            let uses = marking::item_uses(session.folder.marks(), &item.problem, &item.id);
            let name = SafeText::line(&format!("{}/{}", item.problem, item.id), 200);
            list +=
                &format!("{name}\t{}\t{uses}\t{}\n", item.points, SafeText::line(&item.text, 200));
        }
    }
    Ok(list)
}

//! Mend and rerun: the editor, a trial run of what was typed, and the mark that adopts it.

use super::request::{DeskPlace, DeskReply, MendForm, typed};
use super::state::{DeskSettings, hold};
use super::templates;
use super::visitor::Visitor;
use crate::error::{Error, Result};
use crate::grade::SubmissionGrader;
use crate::groups::learn_counted_tests;
use crate::ledger::{self, EditedFile, MendMark, mended};
use crate::marking::{self, MarkingSession, WorkFiles, editable_text};
use crate::points::Points;
use crate::report::html::value;
use crate::results::SubmissionResult;
use crate::rubric::Rubric;
use crate::sandbox::Sandbox;
use minijinja::{Value, context};

/// Bytes of text in the editor, all of which come back in one request.
const MOST_EDITED: usize = 500_000;
const MOST_FILES: usize = 50;

/// The file on screen first, and then the rest of the source.
pub fn editor(visitor: &Visitor, session: &MarkingSession, at: &DeskPlace) -> Result<String> {
    let result = session.subject(&visitor.key(session, at)?)?.result;
    let mut work = WorkFiles::of(session.folder.path(), result)?;
    let adopted = mended::adopted_edits(session.folder.marks(), result).unwrap_or_default();
    let current = at.file.unwrap_or(0);
    let others = (0..work.files.len()).filter(|number| *number != current);
    let (mut files, mut room, mut first_refusal) = (Vec::new(), MOST_EDITED, None);
    for number in [current].into_iter().chain(others).take(MOST_FILES) {
        match editable_text(&mut work, number, adopted) {
            Ok(editable) if editable.text.len() <= room => {
                room -= editable.text.len();
                files.push(context! { number, path => work.get(number)?.path.as_str(), text => editable.text });
            }
            Ok(_) => {}
            Err(why) => first_refusal = first_refusal.or(Some(why)),
        }
    }
    if files.is_empty() {
        return Err(
            first_refusal.unwrap_or_else(|| Error::usage("the files are too large to edit here"))
        );
    }
    let has_mend = !adopted.is_empty();
    templates::render("mend.html", context! { files, has_mend, mend => value(&result.mend) })
}

/// Runs the copy, and shows what the submission would come to if it were adopted.
pub fn run(visitor: &Visitor, at: &DeskPlace, form: &MendForm) -> Result<DeskReply> {
    let desk = visitor.desk;
    let (result, mend, rubric_sha256) = {
        let session = &mut hold(&desk.session);
        let key = visitor.key(session, at)?;
        session.catch_up(&key)?;
        let result = session.subject(&key)?.result;
        (result.clone(), mend_of(session, result, form)?, session.results().rubric_sha256.clone())
    };
    {
        let _turn = hold(&desk.running);
        let grader = grader(&desk.settings, &rubric_sha256)?;
        marking::rerun(&grader, &desk.settings.folder, &result, &mend.files)?;
    }
    let session = &mut hold(&desk.session);
    let mended = session.preview_mend(&visitor.marker, &result, mend);
    let cover = visitor.cover(session.results(), &result);
    let context = context! {
        before => value(&result),
        after => value(cover.result(&mended)?),
        file_numbers => Vec::<Value>::new(),
    };
    Ok(DeskReply { part: Some(templates::render("mended.html", context)?), ..DeskReply::default() })
}

/// Only what has been run can be adopted, so the marker has seen what it earns.
pub fn tried(
    session: &MarkingSession,
    result: &SubmissionResult,
    form: &MendForm,
) -> Result<MendMark> {
    let mend = mend_of(session, result, form)?;
    let key = mended::key(&session.results().rubric_sha256, &result.sha256, &mend.files);
    match mended::read(session.folder.path(), &key) {
        Some(_) => Ok(mend),
        None => Err(Error::usage("run the copy as it is now, and then adopt it")),
    }
}

fn mend_of(
    session: &MarkingSession,
    result: &SubmissionResult,
    form: &MendForm,
) -> Result<MendMark> {
    let deduction =
        if form.deduction.trim().is_empty() { Points::ZERO } else { typed(&form.deduction)? };
    if deduction > result.max {
        return Err(Error::usage(format_args!(
            "{deduction} is more than the total of {}",
            result.max
        )));
    }
    let mut work = WorkFiles::of(session.folder.path(), result)?;
    let adopted = mended::adopted_edits(session.folder.marks(), result).unwrap_or_default();
    let mut files: Vec<EditedFile> = adopted.to_vec();
    for (number, text) in &form.texts {
        let editable = editable_text(&mut work, number.parse().unwrap_or(usize::MAX), adopted)?;
        // A browser's text box has no carriage returns.
        if editable.text.replace('\r', "\n") != *text {
            let edit = editable.replaced_by(text);
            files.retain(|file| file.path != edit.path);
            files.push(edit);
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(MendMark { deduction, reason: form.reason.clone(), files })
}

/// Made for each run, since a sandbox's processes end with the thread that started them.
fn grader(settings: &DeskSettings, rubric_sha256: &str) -> Result<SubmissionGrader> {
    let path = settings.rubric.clone()?;
    let rubric = Rubric::load(&path)?;
    if rubric.hash != rubric_sha256 {
        return Err(Error::usage(format_args!(
            "{} is not the rubric as the class was graded by it. Grade the class again, or start \
             the desk with --rubric",
            path.display()
        )));
    }
    let sandbox = Sandbox::choose_confined(settings.confinement)?;
    learn_counted_tests(&rubric, settings.confinement)?;
    let hidden = ledger::remembered_class_paths(&settings.folder);
    let sandbox =
        hidden.iter().fold(sandbox.hiding(&settings.folder), |own, path| own.hiding(path));
    Ok(SubmissionGrader::new(&rubric, sandbox))
}

//! Takes a marker through the queue: shows an item, asks for a ruling and saves it.

use super::dialogue::MarkerDialogue;
use super::screen;
use crate::error::{Error, Result};
use crate::marking::decision::{self, Decision};
use crate::marking::queue::{self, QueueFilter, ReviewItem};
use crate::marking::subject::{Award, MarkSubject, SubjectKey};
use crate::results::Results;
use crate::text::{SafeText, count};
use crate::{ledger, report};
use std::path::Path;

enum MarkerChoice {
    Give(Award),
    Skip,
    Quit,
}

enum MarkerAnswer {
    Chosen(MarkerChoice),
    /// The same question is asked again afterwards.
    ViewSource,
}

/// The queue, a line for each item.
pub fn list(folder: &Path, filter: &QueueFilter) -> Result<String> {
    let results = ledger::read_results(folder)?;
    let open = queue::open_subjects(&results, filter)?;
    let lines: String = open.iter().map(|subject| screen::queue_line(*subject)).collect();
    Ok(lines + &screen::remainder(open.len(), &results))
}

pub fn walk(
    folder: &Path,
    filter: &QueueFilter,
    author: &str,
    dialogue: &mut MarkerDialogue,
) -> Result<()> {
    let refreshed = decision::refresh(folder)?;
    dialogue.say(&report::changes::render(&refreshed.changes, &refreshed.unused_marks))?;
    let mut results = refreshed.results;
    let open = queue::open_subjects(&results, filter)?;
    let keys: Vec<SubjectKey> = open.iter().map(|subject| subject.key()).collect();

    for (number, key) in (1..).zip(&keys) {
        let Some(subject) = queue::still_open(&results, key) else { continue };
        dialogue.say(&format!("\n[{number}/{}] ", keys.len()))?;
        let item = queue::item(folder, &results, subject)?;
        dialogue.say(&screen::evidence(&item))?;
        match ask_choice(&item, dialogue)? {
            MarkerChoice::Give(award) => {
                let reason = match award {
                    Award::Suggested => Decision::FORGIVEN.to_owned(),
                    Award::Automatic | Award::Given(_) => ask_reason(dialogue)?,
                };
                let decision = Decision { award, reason, author: author.to_owned() };
                results = save_and_offer_to_others(folder, item, &decision, dialogue)?;
            }
            MarkerChoice::Quit => break,
            MarkerChoice::Skip => {}
        }
    }
    let left = queue::open_subjects(&results, filter)?.len();
    dialogue.say(&screen::remainder(left, &results))
}

fn ask_choice(item: &ReviewItem, dialogue: &mut MarkerDialogue) -> Result<MarkerChoice> {
    let question = screen::choices(item.subject);
    loop {
        match dialogue.ask(&question, |line| parse_answer(item.subject, line))? {
            Some(MarkerAnswer::Chosen(choice)) => return Ok(choice),
            Some(MarkerAnswer::ViewSource) => {
                dialogue.say(&screen::whole_source(&item.listings))?
            }
            None => return Ok(MarkerChoice::Quit),
        }
    }
}

fn ask_reason(dialogue: &mut MarkerDialogue) -> Result<String> {
    match dialogue.ask("Reason, which the student will read", |line| Ok(line.to_owned()))? {
        Some(reason) => Ok(reason),
        None => Err(Error::usage("the input ended before the reason, so that mark is not saved")),
    }
}

/// Returns the results as they are afterwards, with other markers' rulings too.
fn save_and_offer_to_others(
    folder: &Path,
    item: ReviewItem,
    decision: &Decision,
    dialogue: &mut MarkerDialogue,
) -> Result<Results> {
    let latest = save(folder, &[item.subject], decision, dialogue)?;
    // Another marker's ruling, made while this one was being typed, is left alone.
    let mut others = item.alike;
    others.retain(|other| queue::still_open(&latest, &other.key()).is_some());
    if others.is_empty() {
        return Ok(latest);
    }
    let question = format!("Give the same ruling to the {}? (y/n)", count(others.len(), "other"));
    if dialogue.ask(&question, parse_yes_or_no)? == Some(true) {
        return save(folder, &others, decision, dialogue);
    }
    Ok(latest)
}

fn save(
    folder: &Path,
    subjects: &[MarkSubject],
    decision: &Decision,
    dialogue: &MarkerDialogue,
) -> Result<Results> {
    let saved = decision::save(folder, subjects, decision)?;
    dialogue.say(&format!("Saved {}.\n", count(saved.count, "mark")))?;
    Ok(saved.published.results)
}

fn parse_answer(subject: MarkSubject, line: &str) -> Result<MarkerAnswer> {
    let choice = match line.to_lowercase().as_str() {
        "v" | "view" => return Ok(MarkerAnswer::ViewSource),
        "s" | "skip" => MarkerChoice::Skip,
        "q" | "quit" => MarkerChoice::Quit,
        "a" | "accept" => MarkerChoice::Give(Award::Automatic),
        "f" | "forgive" => MarkerChoice::Give(Award::Suggested),
        // Made safe first, since the refusal quotes it.
        _ => MarkerChoice::Give(Award::Given(
            SafeText::line(line, 100).parse().map_err(Error::usage)?,
        )),
    };
    if let MarkerChoice::Give(award) = choice {
        subject.points_for(award)?;
    }
    Ok(MarkerAnswer::Chosen(choice))
}

fn parse_yes_or_no(line: &str) -> Result<bool> {
    match line.to_lowercase().as_str() {
        "y" | "yes" => Ok(true),
        "n" | "no" => Ok(false),
        _ => Err(Error::usage("the answer must be y or n")),
    }
}

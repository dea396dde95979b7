//! Adds, changes and removes a problem's items.

use super::lookup;
use super::plan::{MarkPlan, now, students_words};
use crate::error::{Error, Result};
use crate::files;
use crate::ledger::{
    ItemDefinition, ItemWording, LONGEST_ITEM, MarkRecord, MarkStore, item_in_force,
};
use crate::points::PointChange;
use crate::results::{MarkingItem, Results};
use crate::rubric;
use crate::text::{SafeText, count};
use heck::ToKebabCase;
use jiff::Timestamp;

const WORDS_IN_ID: usize = 5;
const HASH_IN_ID: usize = 5;
const LONGEST_ID: usize = 40;

/// What is left out stays as it is.
pub struct ItemDraft {
    pub points: Option<PointChange>,
    pub text: Option<String>,
}

pub enum ItemEdit {
    /// Its id is made from its text.
    Add(ItemDraft),
    /// Adds it if there is none of this id.
    Set {
        id: String,
        draft: ItemDraft,
    },
    Remove {
        id: String,
    },
}

impl ItemEdit {
    /// Returns the item's id.
    pub fn plan(&self, plan: &mut MarkPlan, results: &Results, problem: &str) -> Result<String> {
        let items = plan.store.items(problem, &results.items);
        let (id, draft) = match self {
            Self::Add(draft) => (new_id(draft, &items), draft),
            Self::Set { id, draft } => (id.clone(), draft),
            Self::Remove { id } => return remove(plan, results, problem, id).map(|()| id.clone()),
        };
        let worth = lookup::any_problem(results, problem)?.max;
        let shown = SafeText::line(&id, LONGEST_ID);
        if !rubric::is_id(&id) {
            return Err(Error::usage(format_args!(
                "`{shown}` cannot be an id. Begin with a letter or digit, and join words with - or _"
            )));
        }
        let current = item_in_force(&items, &id);
        let points = draft.points.or(current.map(|item| item.points));
        let text = draft.text.as_deref().or(current.map(|item| item.text.as_str()));
        let (Some(points), Some(text)) = (points, text) else {
            return Err(Error::usage(format_args!(
                "`{shown}` is new, so it needs points and a text"
            )));
        };
        let text = students_words(text, "an item needs a text")?;
        if text.chars().count() > LONGEST_ITEM {
            return Err(Error::usage(format_args!(
                "an item's text is at most {LONGEST_ITEM} characters"
            )));
        }
        let item =
            MarkingItem { problem: problem.to_owned(), id, points, text: text.as_str().into() };
        item.check_points(worth).map_err(Error::usage)?;
        let in_rubric = listed(results, problem, &item.id)
            .map(|listed| ItemWording { points: listed.points, text: listed.text.clone() });
        let earlier = definition(plan.store, problem, &item.id);
        plan.save(MarkRecord::Definition(ItemDefinition {
            problem: item.problem,
            id: item.id.clone(),
            points,
            text,
            author: plan.author.to_owned(),
            date: now(),
            added: earlier.map_or_else(Timestamp::now, |earlier| earlier.added),
            in_rubric,
        }));
        Ok(item.id)
    }
}

/// Why a change to the item as it was `seen` must not be saved, if it must not.
pub fn clash(seen: &MarkingItem, items: &[MarkingItem]) -> Option<SafeText> {
    match item_in_force(items, &seen.id) {
        Some(item) if item == seen => None,
        Some(MarkingItem { points, text, .. }) => {
            Some(format!("Someone has just changed that item to {points}, \"{text}\".").into())
        }
        None => Some("Someone has just removed that item.".into()),
    }
}

/// How many teams have the item, stale marks included.
pub fn uses(store: &MarkStore, problem: &str, id: &str) -> usize {
    let marks = store.all().filter(|mark| mark.problem.as_deref() == Some(problem));
    let with_item = marks.filter(|mark| mark.item().is_some_and(|item| item.id == id));
    let mut students: Vec<&str> = with_item.map(|mark| mark.student.as_str()).collect();
    students.dedup();
    students.len()
}

/// Without its definition, each mark that refers to it would be stale.
pub fn check_can_go(store: &MarkStore, definition: &ItemDefinition) -> Result<()> {
    match uses(store, &definition.problem, &definition.id) {
        uses if uses == 0 || definition.in_rubric.is_some() => Ok(()),
        uses => Err(Error::usage(format_args!(
            "the item is on {}. Take it off them first, or make it worth 0",
            count(uses, "submission")
        ))),
    }
}

fn remove(plan: &mut MarkPlan, results: &Results, problem: &str, id: &str) -> Result<()> {
    if listed(results, problem, id).is_some() {
        return Err(Error::usage("the rubric lists that item. Remove it there, and grade again"));
    }
    let Some(definition) = definition(plan.store, problem, id) else {
        return Err(lookup::not_found("item", id, &[]));
    };
    check_can_go(plan.store, &ItemDefinition { in_rubric: None, ..definition.clone() })?;
    plan.remove(&MarkRecord::Definition(definition.clone()));
    Ok(())
}

fn listed<'a>(results: &'a Results, problem: &str, id: &str) -> Option<&'a MarkingItem> {
    results.items.iter().find(|item| item.problem == problem && item.id == id)
}

fn definition<'a>(store: &'a MarkStore, problem: &str, id: &str) -> Option<&'a ItemDefinition> {
    store.definitions().find(|item| item.problem == problem && item.id == id)
}

/// With a hash, so that the items of markers who work apart are not taken for one when they meet.
fn new_id(draft: &ItemDraft, items: &[MarkingItem]) -> String {
    let text = draft.text.as_deref().unwrap_or_default().trim();
    let hash = files::hash_parts([text, &draft.points.unwrap_or_default().to_string()]);
    let words = text.to_kebab_case();
    let words: Vec<&str> = words.split('-').take(WORDS_IN_ID).collect();
    let start: String = words.join("-").chars().take(LONGEST_ID).collect();
    let start = if rubric::is_id(&start) { &start } else { "item" };
    let start = format!("{}-{}", start.trim_end_matches('-'), &hash[..HASH_IN_ID]);
    let mut id = start.clone();
    for number in 2.. {
        if item_in_force(items, &id).is_none() {
            break;
        }
        id = format!("{start}-{number}");
    }
    id
}

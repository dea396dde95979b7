//! What waits for a person, and the links by which staff step from one page to the next.

use crate::results::{Flag, Results, Status, SubmissionResult};
use crate::score;
use crate::text::SafeText;
use serde::Serialize;
use std::collections::BTreeMap;

const LONGEST_REASON: usize = 300;
/// The id, in `submission.html`, of what is said about the submission as a whole.
const WHOLE: &str = "whole";

/// Those who wait for a person over the same thing, such as one problem.
#[derive(Serialize)]
pub struct WaitingList<'a> {
    title: &'a str,
    items: Vec<WaitingStudent>,
}

#[derive(Serialize)]
struct WaitingStudent {
    /// In the results.
    position: usize,
    /// The id of the part of their page that says why.
    anchor: String,
    why: SafeText,
}

/// A page names only its neighbours and holds no count, so a mark changes few other pages.
#[derive(Default, Serialize)]
pub struct PageLinks {
    students: Neighbours,
    /// By the anchor of each part of the page that waits.
    queue: BTreeMap<String, Neighbours>,
}

#[derive(Default, Serialize)]
struct Neighbours {
    previous: Option<PageLink>,
    next: Option<PageLink>,
}

#[derive(Clone, Serialize)]
struct PageLink {
    address: String,
    label: String,
}

impl PageLinks {
    /// One for each submission. `names` are those of their pages, in the same order.
    pub fn of_each(results: &Results, names: &[String]) -> Vec<Self> {
        let pages = results.submissions.iter().zip(names);
        let pages: Vec<PageLink> = pages
            .map(|(result, name)| PageLink { address: name.clone(), label: result.id.clone() })
            .collect();
        let mut all: Vec<Self> = (0..pages.len())
            .map(|at| Self { students: Neighbours::of(&pages, at), ..Self::default() })
            .collect();

        let (mut stops, mut links) = (Vec::new(), Vec::new());
        for list in waiting_lists(results) {
            for item in list.items {
                let Some(page) = pages.get(item.position) else { continue };
                links.push(PageLink {
                    address: format!("{}#{}", page.address, item.anchor),
                    label: format!("{} ({})", page.label, list.title),
                });
                stops.push(item);
            }
        }
        for (at, stop) in stops.into_iter().enumerate() {
            all[stop.position].queue.insert(stop.anchor, Neighbours::of(&links, at));
        }
        all
    }
}

impl Neighbours {
    fn of(links: &[PageLink], at: usize) -> Self {
        Self { previous: links[..at].last().cloned(), next: links.get(at + 1).cloned() }
    }
}

pub fn waiting_lists(results: &Results) -> Vec<WaitingList<'_>> {
    let all = &results.submissions;
    let mut lists = vec![
        waiting_list("The grader failed", all, grader_error),
        waiting_list("The submission as a whole", all, open_whole),
    ];
    for problem in results.fullest().iter().flat_map(|result| &result.problems) {
        lists.push(waiting_list(&problem.title, all, |result| open_problem(result, &problem.id)));
    }
    lists.retain(|list| !list.items.is_empty());
    lists
}

/// `why_waiting` gives an anchor and a reason, or `None` for a student who does not belong.
fn waiting_list<'a>(
    title: &'a str,
    all: &[SubmissionResult],
    why_waiting: impl Fn(&SubmissionResult) -> Option<(String, String)>,
) -> WaitingList<'a> {
    let mut items = Vec::new();
    for (position, result) in all.iter().enumerate() {
        if let Some((anchor, why)) = why_waiting(result) {
            let why = SafeText::block(&why, LONGEST_REASON);
            items.push(WaitingStudent { position, anchor, why });
        }
    }
    WaitingList { title, items }
}

fn grader_error(result: &SubmissionResult) -> Option<(String, String)> {
    let error = result.error.as_ref().filter(|_| result.status == Status::Error)?;
    Some((WHOLE.to_owned(), error.to_string()))
}

fn open_whole(result: &SubmissionResult) -> Option<(String, String)> {
    let is_open = result.status == Status::Review && score::has_open_flags(result);
    is_open.then(|| (WHOLE.to_owned(), reasons(&result.flags)))
}

fn open_problem(result: &SubmissionResult, id: &str) -> Option<(String, String)> {
    let (number, problem) = (1..).zip(&result.problems).find(|(_, problem)| problem.id == id)?;
    if result.status != Status::Review || !score::needs_a_person(problem) {
        return None;
    }
    let why =
        if problem.flags.is_empty() { "No mark yet.".into() } else { reasons(&problem.flags) };
    Some((format!("problem{number}"), why))
}

fn reasons(flags: &[Flag]) -> String {
    let reasons: Vec<&str> = flags.iter().map(|flag| flag.reason.as_str()).collect();
    reasons.join(" ")
}

//! A problem's `[[problem.item]]` tables, and the score that they are added to.

use super::checks::{check_id, read_points};
use super::tables::problem::ProblemTable;
use crate::points::{PointChange, Points};
use crate::results::MarkingItem;
use crate::rubric::errors::SpannedResult;

pub fn read(problem: &ProblemTable, worth: Points) -> SpannedResult<Vec<MarkingItem>> {
    let mut items: Vec<MarkingItem> = Vec::new();
    for table in problem.item.iter().flatten() {
        check_id(&table.id)?;
        let id = table.id.value().clone();
        if items.iter().any(|item| item.id == id) {
            return Err(table.id.error(format!("this problem already has an item `{id}`")));
        }
        let points = PointChange::try_from(*table.points.value());
        let item = MarkingItem {
            problem: problem.id.value().clone(),
            id,
            points: points.map_err(|why| table.points.error(why))?,
            text: table.text.trim().into(),
        };
        item.check_points(worth).map_err(|why| table.points.error(why))?;
        if item.text.is_empty() {
            return Err(table.text.error("an item needs a text, which the student will read"));
        }
        items.push(item);
    }
    Ok(items)
}

/// `None` where it is the problem's full points.
pub fn read_start(problem: &ProblemTable, worth: Points) -> SpannedResult<Option<Points>> {
    let in_manual = problem.manual.as_ref().and_then(|manual| manual.start.as_ref());
    let written = match (&problem.start, in_manual) {
        (Some(_), Some(again)) => return Err(again.error("`start` is given twice")),
        (Some(written), None) | (None, Some(written)) => written,
        (None, None) => return Ok(None),
    };
    if problem.manual.is_none() {
        return Err(written
            .error("only a problem that a person marks has a `start`")
            .help("here, items are added to the automatic score"));
    }
    let start = read_points(written)?;
    if start > worth {
        return Err(written.error(format!("`start` is more than the problem's {worth} points")));
    }
    Ok(Some(start).filter(|start| *start != worth))
}

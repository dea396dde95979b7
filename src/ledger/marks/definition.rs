//! Items that markers add or change, and how those combine with the rubric's.

use crate::points::PointChange;
use crate::results::MarkingItem;
use crate::text::SafeText;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub const LONGEST_ITEM: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemDefinition {
    pub problem: String,
    pub id: String,
    pub points: PointChange,
    pub text: String,
    /// Of the last change.
    pub author: String,
    pub date: Timestamp,
    /// Orders the items, so that a change never gives one another number.
    pub added: Timestamp,
    /// What the rubric said when its item was changed. If that is edited afterwards, it counts.
    pub in_rubric: Option<ItemWording>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemWording {
    pub points: PointChange,
    pub text: SafeText,
}

/// A problem's items: the rubric's in its order, and then the markers' own.
pub fn items_in_force<'a>(
    problem: &str,
    listed: &[MarkingItem],
    definitions: impl Iterator<Item = &'a ItemDefinition>,
) -> Vec<MarkingItem> {
    let mut items: Vec<_> = listed.iter().filter(|item| item.problem == problem).cloned().collect();
    let mut definitions: Vec<_> = definitions.filter(|own| own.problem == problem).collect();
    definitions.sort_by_key(|definition| definition.added);
    for definition in definitions {
        let defined = MarkingItem {
            problem: problem.to_owned(),
            id: definition.id.clone(),
            points: definition.points,
            text: SafeText::block(&definition.text, LONGEST_ITEM),
        };
        let Some(item) = items.iter_mut().find(|item| item.id == defined.id) else {
            // A change to one of the rubric's goes when that does.
            items.extend(definition.in_rubric.is_none().then_some(defined));
            continue;
        };
        // With no `in_rubric`, the rubric took the item up after a marker had made it.
        let Some(then) = &definition.in_rubric else { continue };
        if item.points == then.points {
            item.points = defined.points;
        }
        if item.text == then.text {
            item.text = defined.text;
        }
    }
    items
}

pub fn item_in_force<'a>(items: &'a [MarkingItem], id: &str) -> Option<&'a MarkingItem> {
    items.iter().find(|item| item.id == id)
}

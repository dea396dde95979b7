//! Which of markers' items differ between two rulings on one problem.

use crate::points::PointChange;
use crate::results::{AppliedItem, Ruling};

pub enum ItemChange {
    Added(AppliedItem),
    Removed(AppliedItem),
    Repriced { item: AppliedItem, before: PointChange },
    Reworded(AppliedItem),
}

/// Another line or another author of the same item is no change.
pub fn between(before: Option<&Ruling>, after: Option<&Ruling>) -> Vec<ItemChange> {
    let [before, after] = [before, after].map(|own| own.map_or(&[][..], |ruling| &ruling.items));
    let mut changes = Vec::new();
    for new in after {
        changes.extend(match before.iter().find(|old| old.id == new.id) {
            None => Some(ItemChange::Added(new.clone())),
            Some(old) if old.points != new.points => {
                Some(ItemChange::Repriced { item: new.clone(), before: old.points })
            }
            Some(old) => (old.text != new.text).then(|| ItemChange::Reworded(new.clone())),
        });
    }
    let removed = before.iter().filter(|old| after.iter().all(|new| new.id != old.id));
    changes.extend(removed.cloned().map(ItemChange::Removed));
    changes
}

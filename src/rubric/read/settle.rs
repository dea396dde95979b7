//! A `settle` table, of the rubric or of a problem.

use super::tables::shared::{SettleTable, SettlementValue};
use crate::points::Points;
use crate::results::FlagKind;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::settlements::{Settlement, Settlements};

#[derive(Clone, Copy, PartialEq)]
pub enum SettleLevel {
    Rubric,
    Problem,
}

pub fn overlay(
    mut inherited: Settlements,
    table: Option<&SettleTable>,
    level: SettleLevel,
) -> SpannedResult<Settlements> {
    for (name, value) in table.into_iter().flatten() {
        let kind = value.attach_span(kind_named(name, level))?;
        inherited.0.insert(kind, value.attach_span(settlement(kind, value))?);
    }
    Ok(inherited)
}

fn kind_named(name: &str, level: SettleLevel) -> Result<FlagKind, RubricError> {
    let Ok(kind) = serde_json::from_value::<FlagKind>(name.into()) else {
        let names = FlagKind::FORGIVABLE.map(|kind| kind.to_string());
        return Err(RubricError::unknown("flag", name, &names.each_ref().map(String::as_str)));
    };
    if matches!(kind, FlagKind::Refused | FlagKind::Undecided | FlagKind::StaleMark) {
        let cause = format!("`{kind}` leaves no score that could stand for everyone");
        return Err(RubricError::new(cause, "leave it to `fairmark review`"));
    }
    if level == SettleLevel::Problem && kind.is_never_on_a_problem() {
        let cause = format!("`{kind}` is about the submission as a whole");
        return Err(RubricError::new(cause, "settle it at the top of the rubric"));
    }
    Ok(kind)
}

fn settlement(kind: FlagKind, value: &SettlementValue) -> Result<Settlement, RubricError> {
    let &SettlementValue::Cost(cost) = value else { return Ok(Settlement::Accept) };
    if !FlagKind::FORGIVABLE.contains(&kind) {
        let cause = format!("`{kind}` suggests no score to take points from");
        return Err(RubricError::new(cause, format!("write {kind} = \"accept\", or leave it out")));
    }
    Ok(Settlement::Forgive { cost: Points::try_from(cost)? })
}

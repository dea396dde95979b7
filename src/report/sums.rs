//! The arithmetic of people's marks, written out so that a student can check it.

use crate::points::{PointChange, Points};
use crate::results::{Ruling, SubmissionResult};

/// How a problem's items lead to its score, as in "6 - 1 + 0.5 = 5.5."
pub fn of_items(ruling: &Ruling, max: Points) -> Option<String> {
    let changes: Vec<PointChange> = ruling.items.iter().map(|item| item.points).collect();
    let Some(start) = ruling.start else {
        let is_lost = changes.iter().any(|change| change.0 != Points::ZERO);
        return is_lost.then(|| "These count once there is a score to add them to.".to_owned());
    };
    let before_items = start.points - start.includes.0;
    let sum = written(before_items, &changes, Some(max));
    if start.includes.0 == Points::ZERO {
        return Some(format!("{sum}."));
    }
    Some(format!(
        "The {} that was given already counted {} for items. Without them it is \
         {before_items}, and {sum}.",
        start.points, start.includes
    ))
}

/// How the problems lead to the total, where an adjustment or the floor of 0 has a part in it.
pub fn of_total(result: &SubmissionResult) -> Option<String> {
    let adjustment = result.adjustment.as_ref().map(|own| own.points);
    if result.score.is_none() {
        return adjustment.map(|_| "The adjustment counts once there is a score.".to_owned());
    }
    let earned: Points = result.problems.iter().filter_map(|own| own.score).sum();
    let penalties = result.penalties().filter(|penalty| *penalty > Points::ZERO);
    let mut changes: Vec<_> =
        penalties.map(|penalty| PointChange(Points::ZERO - penalty)).collect();
    let sum = match (result.penalties().sum::<Points>() > earned, adjustment) {
        (true, None) => written(earned, &changes, None),
        (true, Some(adjustment)) => {
            let then = written(Points::ZERO, &[adjustment], None);
            format!("{}; {then}", written(earned, &changes, None))
        }
        (false, Some(adjustment)) => {
            changes.push(adjustment);
            written(earned, &changes, None)
        }
        (false, None) => return None,
    };
    Some(format!("{sum}."))
}

fn written(start: Points, changes: &[PointChange], max: Option<Points>) -> String {
    let (mut text, mut sum) = (start.to_string(), start);
    for &PointChange(change) in changes {
        let sign = if change < Points::ZERO { '-' } else { '+' };
        text += &format!(" {sign} {}", change.max(Points::ZERO - change));
        sum = sum + change;
    }
    if !changes.is_empty() {
        text += &format!(" = {sum}");
    }
    match max {
        _ if sum < Points::ZERO => format!("{text}, raised to 0"),
        Some(max) if sum > max => format!("{text}, lowered to the maximum of {max}"),
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::ProblemResult;
    use serde_json::{Value, from_value, json};

    fn items_sum(start: Value, items: &[f64]) -> Option<String> {
        let item = |points| json!({ "id": "i", "points": points, "text": "" });
        let ruling = Ruling {
            start: from_value(start).unwrap(),
            items: items.iter().map(|points| from_value(item(points)).unwrap()).collect(),
            ..Ruling::default()
        };
        of_items(&ruling, Points::from_hundredths(600))
    }

    #[test]
    fn items_add_up_within_nothing_and_the_maximum() {
        let from = |start: f64, items| items_sum(json!({ "points": start }), items).unwrap();
        assert_eq!(from(6.0, &[-1.0, 0.5]), "6 - 1 + 0.5 = 5.5.");
        assert_eq!(from(1.0, &[-1.25]), "1 - 1.25 = -0.25, raised to 0.");
        assert_eq!(from(6.0, &[1.0]), "6 + 1 = 7, lowered to the maximum of 6.");
        assert_eq!(items_sum(Value::Null, &[]), None);
        assert!(items_sum(Value::Null, &[-1.0]).unwrap().contains("once there is a score"));
    }

    #[test]
    fn items_that_a_typed_score_counted_are_not_taken_twice() {
        let start = json!({ "points": 4, "given": true, "includes": -1 });
        assert_eq!(
            items_sum(start, &[-1.0, -0.5]).unwrap(),
            "The 4 that was given already counted -1 for items. Without them it is 5, and \
             5 - 1 - 0.5 = 3.5."
        );
    }

    #[test]
    fn the_written_total_ends_in_the_score() {
        for (penalty, adjustment, expected) in [
            (1, None, None),
            (3, None, Some("2 - 3 = -1, raised to 0.")),
            (1, Some(0.5), Some("2 - 1 + 0.5 = 1.5.")),
            (3, Some(1.0), Some("2 - 3 = -1, raised to 0; 0 + 1 = 1.")),
            (0, Some(-3.0), Some("2 - 3 = -1, raised to 0.")),
        ] {
            let adjusted =
                |points| json!({ "points": points, "reason": "", "author": "", "date": "" });
            let automatic = Some(Points::from_hundredths(200));
            let mut result = SubmissionResult {
                problems: vec![ProblemResult { automatic, ..ProblemResult::default() }],
                late: from_value(json!({ "penalty": penalty, "reason": "" })).unwrap(),
                adjustment: adjustment.map(|points| from_value(adjusted(points)).unwrap()),
                ..SubmissionResult::default()
            };
            crate::score::settle(&mut result);
            assert_eq!(of_total(&result).as_deref(), expected);
            let ending = format!(" {}.", result.score.unwrap());
            assert!(expected.is_none_or(|sum| sum.ends_with(&ending)), "{ending}");
        }
    }
}

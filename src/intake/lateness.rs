//! The rubric's late policy, applied to when the work came in.

use super::handin::{Handin, Untimed};
use super::origin::Layout;
use crate::points::Points;
use crate::results::FlagKind;
use crate::results::{Flag, Lateness};
use crate::rubric::{LatePolicy, Penalty, Rubric};
use crate::text::count;
use jiff::Timestamp;

const DAY: u64 = 24 * 60 * 60;
const FIX: &str = "Give the time in the roster's `submitted` column, or settle this flag";

/// The penalty, if any. Lateness that cannot be measured is flagged and costs nothing.
pub fn assess(handin: &mut Handin, rubric: &Rubric, layout: Layout) -> Option<Lateness> {
    if !has_work(handin) {
        return None;
    }
    let source = layout.name();
    let Some(policy) = &rubric.late else {
        let reason = format!("{source} marks it late; the rubric has no late policy");
        return (handin.untimed == Untimed::SaidLate)
            .then_some(Lateness { penalty: Points::ZERO, reason });
    };
    let doubt = match (handin.student.submitted_at, handin.untimed) {
        (Some(submitted), _) => {
            let late = charge(policy, rubric.total, submitted, handin.due);
            handin.flags.extend(date_only_doubt(handin, policy, rubric.total, late.as_ref()));
            return late;
        }
        (None, Untimed::SaidLate) => format!("{source} marks it late but gives no time"),
        (None, Untimed::Lost) => format!("{source} gives no time for it"),
        (None, Untimed::SaidOnTime | Untimed::Unknown) => return None,
    };
    let extended = handin.due.map(|due| format!(" It was due {}.", show(policy, due)));
    let extended = extended.unwrap_or_default();
    handin.flags.push(Flag::new(
        FlagKind::Late,
        format!("{doubt}, so nothing was charged.{extended} {FIX}."),
    ));
    None
}

/// A date alone is charged as the end of that day, which is in doubt if its start costs less.
fn date_only_doubt(
    handin: &Handin,
    policy: &LatePolicy,
    total: Points,
    charged: Option<&Lateness>,
) -> Option<Flag> {
    let most = charged?.penalty;
    let least = charge(policy, total, handin.earliest?, handin.due);
    let least = least.map_or(Points::ZERO, |late| late.penalty);
    (least != most).then(|| {
        let reason = format!(
            "the roster gives a date but no time. The end of that day was charged, at {most}; \
             its start would cost {least}. {FIX}."
        );
        Flag::new(FlagKind::Late, reason)
    })
}

/// The penalty for one submission made at this time, with no extension.
pub fn lateness_at(rubric: &Rubric, submitted: Timestamp) -> Option<Lateness> {
    charge(rubric.late.as_ref()?, rubric.total, submitted, None)
}

/// Says so when there is a policy and nothing to apply it to.
pub fn untimed_notice(handins: &[Handin], rubric: &Rubric) -> Option<String> {
    rubric.late.as_ref()?;
    let is_untimed =
        |h: &&Handin| h.student.submitted_at.is_none() && h.untimed == Untimed::Unknown;
    let untimed = handins.iter().filter(|handin| has_work(handin)).filter(is_untimed).count();
    (untimed > 0).then(|| {
        format!(
            "The late policy was not applied to {} with no known time. Give times in the \
             `submitted` column of a --roster, or give Moodle's grading worksheet as the roster.",
            count(untimed, "submission")
        )
    })
}

fn has_work(handin: &Handin) -> bool {
    !handin.parcel.is_empty() || handin.student.submitted_by.is_some()
}

fn charge(
    policy: &LatePolicy,
    total: Points,
    submitted: Timestamp,
    own_due: Option<Timestamp>,
) -> Option<Lateness> {
    let due = own_due.unwrap_or(policy.due);
    let seconds = u64::try_from(submitted.as_second() - due.as_second()).ok()?;
    if seconds <= u64::from(policy.grace_minutes) * 60 {
        return None;
    }
    let days = seconds.div_ceil(DAY);
    let (hundredths, rate) = match policy.per_day {
        Penalty::Points(points) => (i128::from(points.hundredths()) * 10_000, points.to_string()),
        Penalty::Percent(share) => {
            (i128::from(share.hundredths()) * i128::from(total.hundredths()), format!("{share}%"))
        }
    };
    let owed = ((hundredths * i128::from(days) + 5_000) / 10_000).min(total.hundredths().into());
    let (penalty, rule) = match policy.max_days {
        Some(most) if days > u64::from(most) => {
            (total, format!("past the limit of {}", count(most as usize, "day")))
        }
        _ => {
            let days = count(days as usize, "day");
            (Points::from_hundredths(owed as i64), format!("{days} begun, at {rate} a day"))
        }
    };
    let deadline = if due > policy.due { "the extended deadline" } else { "the deadline" };
    let (submitted, gap, due) = (show(policy, submitted), duration(seconds), show(policy, due));
    let reason = format!("handed in {submitted}, {gap} after {deadline} of {due}: {rule}");
    Some(Lateness { penalty, reason })
}

fn show(policy: &LatePolicy, time: Timestamp) -> String {
    time.to_zoned_datetime(policy.zone.clone()).strftime("%Y-%m-%d %H:%M %Z").to_string()
}

/// Its two largest units.
fn duration(seconds: u64) -> String {
    let (hours, minutes) = (seconds % DAY / 3600, seconds % 3600 / 60);
    let units =
        [(seconds / DAY, "day"), (hours, "hour"), (minutes, "minute"), (seconds % 60, "second")];
    let named = units.iter().filter(|(number, _)| *number > 0).take(2);
    named.map(|(number, unit)| count(*number as usize, unit)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn penalty(per_day: Penalty, seconds_late: i64) -> Option<String> {
        let due: Timestamp = "2026-03-06T22:00:00Z".parse().unwrap();
        let zone = jiff::tz::TimeZone::UTC;
        let policy = LatePolicy { due, zone, grace_minutes: 10, per_day, max_days: Some(3) };
        let submitted = Timestamp::from_second(due.as_second() + seconds_late).unwrap();
        charge(&policy, "20".parse().unwrap(), submitted, None).map(|late| late.penalty.to_string())
    }

    #[test]
    fn each_day_begun_is_charged_from_the_deadline_until_the_limit() {
        let two = Penalty::Points("2".parse().unwrap());
        let day = DAY as i64;
        let expected =
            [(-5, None), (600, None), (601, Some("2")), (day, Some("2")), (day + 1, Some("4"))];
        for (seconds, want) in
            expected.into_iter().chain([(3 * day, Some("6")), (3 * day + 1, Some("20"))])
        {
            assert_eq!(penalty(two, seconds).as_deref(), want, "{seconds} s late");
        }
    }

    #[test]
    fn a_percentage_is_of_the_total_and_never_exceeds_it() {
        let percent = |text: &str| Penalty::Percent(text.parse().unwrap());
        assert_eq!(penalty(percent("12.5"), 3600).unwrap(), "2.5");
        assert_eq!(penalty(percent("40"), 3 * DAY as i64).unwrap(), "20");
    }
}

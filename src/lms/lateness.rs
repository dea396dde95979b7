//! Applies the rubric's late policy to when the work came in. Lateness that cannot be measured is
//! flagged and costs nothing, since a guess would be a silent wrong mark.

use super::draft::{DraftEntry, Untimed};
use crate::points::Points;
use crate::results::{Flag, FlagKind, Lateness};
use crate::rubric::{LatePolicy, Penalty, Rubric};
use crate::text::count;
use jiff::Timestamp;
use std::time::Duration;

const DAY: u64 = 24 * 60 * 60;
/// A hundred percent, in hundredths of a percent.
const WHOLE: i128 = 10_000;
const ADVICE: &str = "Give the time in the roster's `submitted` column, or settle this flag";

/// The penalty, if any. A doubt is added to the entry's flags.
pub fn assess(entry: &mut DraftEntry, rubric: &Rubric, service_name: &str) -> Option<Lateness> {
    if !has_work(entry) {
        return None;
    }
    let Some(policy) = &rubric.late else {
        if entry.untimed != Untimed::SaidLate {
            return None;
        }
        let reason = format!("{service_name} marks it late; the rubric has no late policy");
        return Some(Lateness { penalty: Points::ZERO, reason });
    };
    let Some(submitted) = entry.student.submitted_at else {
        entry.flags.extend(no_time_flag(entry, policy, service_name));
        return None;
    };
    let late = charge(policy, rubric.total, submitted, entry.due)?;
    entry.flags.extend(date_only_flag(entry, policy, rubric.total, late.penalty));
    Some(late)
}

fn no_time_flag(entry: &DraftEntry, policy: &LatePolicy, service_name: &str) -> Option<Flag> {
    let doubt = match entry.untimed {
        Untimed::SaidLate => "marks it late but gives no time",
        Untimed::Lost => "gives no time for it",
        Untimed::SaidOnTime | Untimed::Unknown => return None,
    };
    let extension = match entry.due {
        Some(due) => format!(" It was due {}.", show_time(policy, due)),
        None => String::new(),
    };
    let reason = format!("{service_name} {doubt}, so nothing was charged.{extension} {ADVICE}.");
    Some(Flag::new(FlagKind::Late, reason))
}

/// A date alone is charged as the end of that day, which is in doubt if its start costs less.
fn date_only_flag(
    entry: &DraftEntry,
    policy: &LatePolicy,
    total: Points,
    charged: Points,
) -> Option<Flag> {
    let at_start_of_day = charge(policy, total, entry.earliest?, entry.due);
    let least = at_start_of_day.map_or(Points::ZERO, |late| late.penalty);
    if least == charged {
        return None;
    }
    let reason = format!(
        "it came in on a known date, but at no known time. The end of that day was charged, at {charged}; \
         its start would cost {least}. {ADVICE}."
    );
    Some(Flag::new(FlagKind::Late, reason))
}

/// The penalty for one submission. An `extension` that ends before the deadline is passed over.
pub fn lateness_at(
    rubric: &Rubric,
    submitted: Timestamp,
    extension: Option<Timestamp>,
) -> Option<Lateness> {
    let policy = rubric.late.as_ref()?;
    charge(policy, rubric.total, submitted, extension.max(Some(policy.due)))
}

/// Says so when there is a policy and nothing to apply it to.
pub fn untimed_notice(entries: &[DraftEntry], rubric: &Rubric) -> Option<String> {
    let untimed = entries.iter().filter(|entry| has_work(entry) && has_no_time(entry)).count();
    if rubric.late.is_none() || untimed == 0 {
        return None;
    }
    Some(format!(
        "The late policy was not applied to {} with no known time. Give times in the \
         `submitted` column of a --roster, or give Moodle's grading worksheet as the roster.",
        count(untimed, "submission")
    ))
}

fn has_work(entry: &DraftEntry) -> bool {
    !entry.files.is_empty() || entry.student.submitted_by.is_some()
}

fn has_no_time(entry: &DraftEntry) -> bool {
    entry.student.submitted_at.is_none() && entry.untimed == Untimed::Unknown
}

fn charge(
    policy: &LatePolicy,
    total: Points,
    submitted: Timestamp,
    own_due: Option<Timestamp>,
) -> Option<Lateness> {
    let due = own_due.unwrap_or(policy.due);
    let mut seconds_late = u64::try_from(submitted.as_second() - due.as_second()).unwrap_or(0);
    // To most people, "due at 23:59" takes in the whole of that minute.
    if due.as_second() % 60 == 0 {
        seconds_late -= seconds_late % 60;
    }
    if seconds_late <= u64::from(policy.grace_minutes) * 60 {
        return None;
    }
    let days = days_begun(policy, due, seconds_late);
    let deadline = if due > policy.due { "the extended deadline" } else { "the deadline" };
    let when = format!(
        "handed in {}, {} after {deadline} of {}",
        show_time(policy, submitted),
        show_duration(seconds_late),
        show_time(policy, due)
    );
    if let Some(most) = policy.max_days
        && days > u64::from(most)
    {
        let reason = format!("{when}: past the limit of {}", count(most as usize, "day"));
        return Some(Lateness { penalty: total, reason });
    }
    let rate = match policy.per_day {
        Penalty::Points(points) => points.to_string(),
        Penalty::Percent(share) => format!("{share}%"),
    };
    let reason = format!("{when}: {} begun, at {rate} a day", count(days as usize, "day"));
    Some(Lateness { penalty: penalty_for_days(policy, total, days), reason })
}

/// Of 24 hours, or by the clock where that is fewer, as it is when the clocks have gone back.
fn days_begun(policy: &LatePolicy, due: Timestamp, seconds_late: u64) -> u64 {
    let submitted = due.checked_add(Duration::from_secs(seconds_late)).unwrap_or(due);
    let [at_due, at_submission] =
        [due, submitted].map(|time| policy.zone.to_offset(time).seconds());
    let repeated = u64::try_from(at_due - at_submission).unwrap_or(0);
    seconds_late.saturating_sub(repeated).div_ceil(DAY).max(1)
}

/// Rounded once, after the days are added up, and never more than the total.
fn penalty_for_days(policy: &LatePolicy, total: Points, days: u64) -> Points {
    let total = i128::from(total.hundredths());
    let days = i128::from(days);
    let hundredths = match policy.per_day {
        Penalty::Points(points) => i128::from(points.hundredths()) * days,
        Penalty::Percent(share) => {
            (i128::from(share.hundredths()) * total * days + WHOLE / 2) / WHOLE
        }
    };
    Points::from_hundredths(hundredths.min(total) as i64)
}

fn show_time(policy: &LatePolicy, time: Timestamp) -> String {
    time.to_zoned_datetime(policy.zone.clone()).strftime("%Y-%m-%d %H:%M %Z").to_string()
}

/// Its two largest units.
fn show_duration(seconds: u64) -> String {
    let mut parts = Vec::new();
    let mut rest = seconds;
    for (length, unit) in [(DAY, "day"), (3600, "hour"), (60, "minute"), (1, "second")] {
        if rest >= length {
            parts.push(count((rest / length) as usize, unit));
        }
        rest %= length;
    }
    parts.truncate(2);
    parts.join(" ")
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
        let expected = [
            (-5, None),
            (659, None),
            (660, Some("2")),
            (day + 59, Some("2")),
            (day + 60, Some("4")),
        ];
        for (seconds, want) in
            expected.into_iter().chain([(3 * day, Some("6")), (3 * day + 60, Some("20"))])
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

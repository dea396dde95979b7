//! Deadlines as people read them.

use crate::*;

fn scores(due: &str, times: &[&str]) -> Vec<i64> {
    let course = Course::new(&LATE.replace("2026-03-06T17:00:00", due));
    let mut roster = "id,submitted\n".to_owned();
    for (index, time) in times.iter().enumerate() {
        course.write(&format!("class/s{index}/double.py"), RIGHT);
        roster += &format!("s{index},{time}\n");
    }
    course.write("roster.csv", roster);
    course.run("grade class --out out --roster roster.csv");
    (0..times.len())
        .map(|index| course.student(&format!("s{index}"))["score"].as_i64().unwrap())
        .collect()
}

#[test]
fn a_deadline_takes_in_its_minute_unless_it_names_a_second() {
    let times =
        ["2026-02-06 23:59:59", "2026-02-07 00:00:00", "2026-02-07 23:59:40", "2026-02-08 00:00"];
    assert_eq!(scores("2026-02-06T23:59:00", &times), [10, 9, 9, 8]);
    assert_eq!(scores("2026-02-06T23:59:30", &times), [9, 9, 8, 8]);
}

#[test]
fn a_change_of_the_clocks_never_costs_a_day() {
    assert_eq!(scores("2026-10-31T20:00:00", &["2026-11-01 20:00", "2026-11-01 20:01"]), [9, 8]);
    assert_eq!(scores("2026-03-07T20:00:00", &["2026-03-08 21:00", "2026-03-08 21:01"]), [9, 8]);
}

#[test]
fn a_typed_roster_loses_no_extension_and_gains_no_deadline_without_a_word() {
    let course = Course::new(LATE);
    course.write_all("class", &[("ann.py", RIGHT), ("bo.py", RIGHT)]);
    let line = "grade class --out out --roster roster.csv";
    let roster = "id,submitted,status\nann,2026-03-08 12:00,extension granted until: 2026-03-10\n\
                  bo,2026-03-06 12:00,Enrolled 2026-02-01\n";
    course.write("roster.csv", roster);
    assert_has(course.run(line), "the times under `status` were not understood");
    assert_eq!(course.marks(), ["ann graded 10", "bo graded 10"]);
    for heading in
        ["Extension total", "Extension days (2026)", "Due date [ET]", "Partner [required]"]
    {
        course.write("roster.csv", format!("id,{heading}\nann,3\n"));
        assert_has(course.refusal(line), "is not a known heading");
    }
}

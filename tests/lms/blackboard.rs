//! Blackboard.

use crate::*;

fn blackboard_attempt(
    name: &str,
    user: &str,
    time: &str,
    stored: Option<&str>,
    code: &str,
) -> Files {
    let start = format!("Lab_2_{user}_attempt_{time}");
    let stored = stored.map_or(format!("{start}_double.py"), str::to_owned);
    let receipt = format!(
        "Name: {name} ({user})\r\nAssignment: Lab_2\r\nDate Submitted: see above\r\nCurrent Grade: Needs Grading\r\n\r\n\
         Submission Field:\r\nThere is no student submission text data for this assignment.\r\n\r\n\
         Comments:\r\nThere are no student comments for this assignment.\r\n\r\n\
         Files:\r\n\tOriginal filename: double.py\r\n\tFilename: {stored}\r\n"
    );
    vec![(format!("{start}.txt"), receipt), (stored, code.to_owned())]
}

#[test]
fn blackboard() {
    let course = Course::new(LATE);
    let files = [
        blackboard_attempt("Jane Doe", "j_doe", "2026-03-06-16-10-21", None, HALF),
        blackboard_attempt("Jane Doe", "j_doe", "2026-03-05-09-00-00", None, RIGHT),
        blackboard_attempt("Zoë Müller", "zm", "2026-03-06-17-01-01", Some("Lab_2_d0c3.py"), RIGHT),
    ];
    let book = |jane: &str, zoe: &str| {
        let text = format!(
            "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 10 Score] |1\"\t\"Lab_2 [Total Pts: 10 Score] |88\"\n\
             \"Doe\"\t\"Jane\"\t\"j_doe\"\t\"\"\t\"{jane}\"\n\"Müller\"\t\"Zoë\"\t\"zm\"\t\"\"\t\"{zoe}\"\n\"Sent\"\t\"Abe\"\t\"abe\"\t\"\"\t\"\"\n"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    course.write("book.xls", book("Needs Grading", "Needs Grading"));
    assert_has(
        grade(&course, &files.concat(), "--roster book.xls"),
        "Read as a Blackboard download",
    );
    assert_eq!(course.marks(), ["abe missing null", "j_doe graded 5", "zm graded 9"]);
    assert_eq!(
        course.student("j_doe")["student"]["attempt"],
        "attempt 2 of 2, made 2026-03-06 16:10:21"
    );
    assert_has(&course.student("j_doe")["repairs"], "left out attempt 1: double.py");
    assert!(course.results()["unassigned"].is_null());
    course.run("export out --to csv --gradebook book.xls --out up.xls");
    assert_eq!(course.bytes("up.xls"), book("5", "9"));
}

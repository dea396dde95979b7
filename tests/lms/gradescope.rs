//! Gradescope.

use crate::*;

const GRADESCOPE: &str = "---
submission_1001:
  :submitters:
  - :name: Jane Doe
    :sid: '042'
    :email: jdoe@example.edu
  - :name: Rick Roe
    :sid:
    :email: rroe@example.edu
  :created_at: 2026-03-06 13:10:21.000000000 -08:00
  :results:
    output: |
      :created_at: 2030-01-01 00:00:00 Z
    tests:
    - name: x
  :history:
  - :created_at: 2026-03-01 10:00:00.000000000 Z
    :submitters:
    - :name: Nobody
  - :created_at: 2026-03-02 10:00:00.000000000 Z
submission_900:
  :submitters:
  - :name: Rick Roe
    :email: rroe@example.edu
  :created_at: 2026-03-01 10:00:00.000000000 Z
submission_1002:
  :submitters:
  - :name: \"Zo\\xEB Müller\"
    :sid: 43
    :email: zm@example.edu
  :created_at: 2026-03-07 10:00:00.000000000 Z
  :history: []
";

#[test]
fn gradescope() {
    let course = Course::new(LATE);
    let files = [
        ("submission_metadata.yml", GRADESCOPE),
        ("submission_1001/double.py", RIGHT),
        ("submission_900/double.py", POOR),
        ("submission_1002/double.py", HALF),
    ];
    let files =
        files.map(|(name, text)| (format!("assignment_777_export/{name}"), text.to_owned()));
    course.write("roster.csv", "SID,Email\n42,JDoe@example.edu\n44,rroe@example.edu\n43,zm@example.edu\n45,abe@example.edu\n");
    grade(&course, &files.to_vec(), "--roster roster.csv");
    assert_eq!(
        course.student("jdoe@example.edu")["student"]["attempt"],
        "attempt 3 of 3, submission_1001"
    );
    let saved_on_windows = format!("\u{feff}{}", GRADESCOPE.replace('\n', "\r\n"));
    course.write("unpacked/assignment_777_export/submission_metadata.yml", saved_on_windows);
    course.run("grade unpacked --out other --roster roster.csv");
    assert_eq!(course.text("out/results.json"), course.text("other/results.json"));
    course.run("export out --to csv --out marks.csv");
    let expected = "id,name,email,status,score,max,late_penalty,submitted_by,double
abe@example.edu,,abe@example.edu,missing,,10,,,
jdoe@example.edu,Jane Doe,jdoe@example.edu,graded,10,10,,,10
rroe@example.edu,Rick Roe,rroe@example.edu,graded,10,10,,jdoe@example.edu,10
zm@example.edu,Zoë Müller,zm@example.edu,graded,4,10,1,,5
";
    assert_eq!(course.text("marks.csv"), expected);
}

#[test]
fn a_students_own_due_date_is_an_extension() {
    let course = Course::new(LATE);
    course.write("work/double.py", RIGHT);
    // Gradescope's date for everyone is not the rubric's, and extends nothing.
    let usual = "2026-03-07T17:00:00.000000-05:00";
    for (own, score) in
        [(json!(usual), 7), (json!(null), 7), (json!("2026-03-08T17:00:00-04:00"), 9)]
    {
        let users = json!([{ "assignment": { "due_date": usual } }, { "assignment": { "due_date": own } }, {}]);
        let metadata = json!({ "created_at": "2026-03-09T12:00:00Z", "assignment": { "due_date": usual }, "users": users });
        course.write("metadata.json", metadata.to_string());
        let printed =
            course.expect(0, "check work --format gradescope --gradescope-metadata metadata.json");
        assert_has(printed, &format!("{score} of 10 points"));
    }
}

#[test]
fn hidden_cases_are_only_in_a_test_that_gradescope_holds_back() {
    let course = Course::new("");
    course.write("work/double.py", HALF);
    let printed = course.expect(1, "check work --format gradescope --reveal-hidden after-due-date");
    let mut report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let revealed = report["tests"].as_array_mut().unwrap().pop().unwrap();
    assert_eq!(
        (&revealed["visibility"], &revealed["score"]),
        (&json!("after_due_date"), &json!(null))
    );
    assert_has(&revealed["output"], "double(4321)");
    let plain = course.expect(1, "check work --format gradescope");
    assert_eq!(report, serde_json::from_str::<serde_json::Value>(&plain).unwrap());
    assert!(!plain.contains("4321"));
    assert_has(course.refusal("check work --reveal-hidden after-published"), "goes with --format");
}

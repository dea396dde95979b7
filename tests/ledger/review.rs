//! `review`, answered through a pipe.

use crate::course::*;

#[test]
fn shows_the_evidence_and_spreads_a_ruling_only_to_the_same_failure() {
    let other_answer = RIGHT.replace("no loop", "one step");
    let course = Course::graded(&[
        ("ann", RIGHT, GREET_FLAGGED),
        ("bob", &other_answer, &format!("# mine\n{GREET_FLAGGED}")),
        ("cy", OFF_BY_ONE, GREET),
    ]);
    let answers = "a\nHarmless\ny\n2\nClear\n1.5\nThin\nv\ns\n";
    assert_has(
        &course.answer("review out", answers, 0),
        &[
            "[1/5] ann",
            "exit code",
            "The same evidence: bob",
            "[3/5] ann",
            "SECRET_GUIDE",
            "because there is no loop",
            "[4/5] bob",
            "[5/5] cy",
            "2 |     return sum(range(n))",
            "1 item left",
        ],
    );
    assert_eq!(
        ["ann", "bob", "cy"].map(|id| course.standing(id)),
        ["10 graded", "9.5 graded", "3 review"]
    );
    assert_eq!(course.run("review out --list"), "cy\tessay\tno mark yet\n1 item left to review.\n");
}

#[test]
fn keeps_what_was_answered_when_the_input_ends_or_goes_wrong() {
    let course = Course::graded(&["ann", "bob", "cy"].map(|id| (id, RIGHT, GREET)));
    course.answer("review out", "", 0);
    course.answer("review out --student bob", "2\r\nGood\r\n", 0);
    assert_has(
        &course.answer("review out", "1\nHalf\nn\n7\na\n", 2),
        &["line 4", "more than the 2"],
    );
    assert_has(&course.answer("review out", "1\n", 2), &["before the reason"]);
    assert_eq!(
        ["ann", "bob", "cy"].map(|id| course.standing(id)),
        ["9 graded", "10 graded", "8 review"]
    );
    course.refuses("review out --problem esay", "Did you mean `essay`");
    assert_has(&course.run("review out --problem greet"), &["Nothing is left"]);
}

#[test]
fn answers_that_were_not_found_are_not_taken_to_be_the_same() {
    let course = Course::graded(&[("ann", OFF_BY_ONE, GREET), ("bob", SMALL_ONLY, GREET)]);
    course.run("mark out ann essay 0 --reason Absent --same-failure");
    assert_eq!([course.standing("ann"), course.standing("bob")], ["3 graded", "6 review"]);
}

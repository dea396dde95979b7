//! Hidden cases and marking guides, followed through everything that a student is given.

use crate::course::*;
use crate::support::read_json;

/// An input of the hidden group, its answer, the group's hint, and the marking guide.
const SECRETS: [&str; 4] = ["(7351", "27022276", "SECRET_HINT", "SECRET_GUIDE"];

/// Right for small numbers. For the hidden ones it prints and throws what it was given.
const TELLS_ITS_INPUT: &str = "\
def triangle(n):
    if n > 99:
        print(f'({n})')
        raise ValueError(f'({n})')
    return n * (n + 1) // 2
";

#[test]
fn check_shows_the_secrets_in_no_format_unless_it_is_asked_to() {
    let course = Course::new(&[("ann", SMALL_ONLY, GREET), ("bob", TELLS_ITS_INPUT, GREET)]);
    let whole = course.answer("check class/ann --format json --show-hidden", "", 1);
    for secret in SECRETS {
        assert_has(&whole, &[secret]);
    }
    for id in ["ann", "bob"] {
        for format in ["text", "json", "junit"] {
            let line = format!("check class/{id} --format {format}");
            assert_has(&course.answer(&format!("{line} --show-hidden"), "", 1), &["(7351"]);
            let shown = course.answer(&line, "", 1);
            assert_has(&shown, &["large n"]);
            assert_keeps_secrets(&shown);
        }
        // Gradescope shows its report to the student, so there is no asking.
        let line = format!("check class/{id} --format gradescope --show-hidden");
        assert_keeps_secrets(&course.answer(&line, "", 1));
    }
}

#[test]
fn pages_and_exported_feedback_keep_the_secrets_even_from_a_flag() {
    let course = Course::graded(&[("ann", SMALL_ONLY, GREET)]);
    // No Python case ends undecided on demand, so the stored result is given such a flag.
    let mut results = read_json(&course.path("out/results.json"));
    results["submissions"][0]["problems"][0]["flags"] =
        serde_json::json!([{ "rule": "undecided", "reason": "SECRET_FLAG: triangle(9173) hung" }]);
    course.write("out/results.json", results.to_string());
    course.run("mark out ann triangle --accept --reason 'Looked at'");
    course.run("mark out ann essay 1 --reason 'Half of it'");
    let staff_page = course.read("out/staff/ann.html");
    for secret in SECRETS.into_iter().chain(["SECRET_FLAG"]) {
        assert_has(&staff_page, &[secret]);
    }

    course.write("book.csv", "id,Warm-up,Remarks\nann,,\n");
    course.run(
        "export out --to csv --gradebook book.csv --column Warm-up --feedback-column Remarks \
         --out filled.csv",
    );
    for name in ["out/students/ann.html", "filled.csv"] {
        let shown = course.read(name);
        assert_has(&shown, &["large n", "Half of it"]);
        assert_has(&shown, &["A person will look at this."]);
        assert_keeps_secrets(&shown);
        assert!(!shown.contains("Tess"), "{name} names the marker");
    }
}

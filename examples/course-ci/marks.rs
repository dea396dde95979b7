//! A course's own snapshot test. Copy it to `tests/` in a crate that has `fairmark` and `insta` as
//! dev-dependencies, and point it at your rubric and at submissions whose marks must not drift.

use fairmark::{Grader, Rubric};

#[test]
fn marks_and_feedback_stay_as_they_were() -> Result<(), fairmark::Error> {
    let rubric = Rubric::load("rubric.toml")?;
    let grader = Grader::unconfined(&rubric)?;

    let reference = grader.grade("reference/hw3/java")?;
    assert_eq!(reference.score(), Some(reference.max()));
    assert!(!reference.needs_review());

    let iterative = grader.grade("examples/class/loops-and-overflow")?;
    assert_eq!(iterative.problem_score("catalan"), Some(0.58));
    insta::assert_snapshot!(iterative);
    Ok(())
}

//! The test frameworks that a rubric needs installed.

use super::model::assignment::Rubric;
use super::model::problem::Problem;
use crate::language::TestSuite;
use std::collections::BTreeSet;

/// By the names of their Debian packages. A student may write tests for any of a language's.
pub fn framework_packages(rubric: &Rubric) -> BTreeSet<&'static str> {
    let students = TestSuite { is_students: true, ..TestSuite::default() };
    let mut packages = BTreeSet::new();
    for group in rubric.problems.iter().flat_map(Problem::groups) {
        for language in &rubric.languages {
            let Some(rules) = language.spec.suites else { continue };
            let own = group.suite().filter(|suite| suite.languages.contains(&language.name));
            let own = own.map(|suite| &*suite.code).filter(|code| code.commands.is_none());
            let tests = own.or(group.student_tests().map(|_| &students));
            packages.extend(tests.map(rules.packages_for).unwrap_or_default());
        }
    }
    packages
}

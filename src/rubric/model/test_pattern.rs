//! The patterns of `only` and `weights`.

use crate::observation::TestHeading;
use regex::Regex;
use std::fmt::{self, Display};

/// `*` stands for any text and `?` for any one character.
#[derive(Debug, Clone)]
pub struct TestPattern {
    written: String,
    whole_name: Regex,
}

impl TestPattern {
    pub fn new(written: &str) -> Result<Self, regex::Error> {
        let escaped = regex::escape(written).replace(r"\*", ".*").replace(r"\?", ".");
        let whole_name = Regex::new(&format!(r"(?s)\A{escaped}\z"))?;
        Ok(Self { written: written.to_owned(), whole_name })
    }

    /// Of two patterns that match a test, the one with more says more.
    pub fn letters(&self) -> usize {
        self.written.chars().filter(|c| !"*?".contains(*c)).count()
    }

    /// The tests that it names. If it is no test's whole name, those whose names hold it.
    pub fn positions_in(&self, tests: &[TestHeading]) -> Vec<usize> {
        let matching = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..tests.len())
                .filter(|at| names_of(&tests[*at]).iter().any(|own| fits(own)))
                .collect()
        };
        let named = matching(&|name| self.whole_name.is_match(name));
        if named.is_empty() { matching(&|name| name.contains(&self.written)) } else { named }
    }
}

/// Its display name, and any run of the parts of its key, as each framework would join them.
fn names_of(test: &TestHeading) -> Vec<String> {
    let (path, arguments) = test.key.split_at(test.key.find(['[', '(']).unwrap_or(test.key.len()));
    let parts: Vec<&str> = path.split("::").take(8).collect();
    let mut names = vec![test.name.clone()];
    for start in 0..parts.len() {
        for joint in ["::", ".", "#"] {
            names.extend((start + 1..=parts.len()).map(|end| parts[start..end].join(joint)));
            names.push(parts[start..].join(joint) + arguments);
        }
    }
    names
}

impl Display for TestPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_names_tests_as_any_framework_would() {
        let keys =
            ["t.py::Bank::test_add", "t.py::Bank::test_add_twice[1]", "t.py::Card::test_pay"];
        let heading = |key: &str| TestHeading {
            key: key.into(),
            name: "Shown".into(),
            ..TestHeading::default()
        };
        let tests = keys.map(heading);
        for (pattern, positions) in [
            ("test_add", &[0][..]),
            ("test_add*", &[0, 1]),
            ("add", &[0, 1]),
            ("Bank", &[0, 1]),
            ("Card.test_pay", &[2]),
            ("Card#test_p?y", &[2]),
            ("test_add_twice[1]", &[1]),
            ("Shown", &[0, 1, 2]),
            ("test_a.d", &[]),
        ] {
            assert_eq!(
                TestPattern::new(pattern).unwrap().positions_in(&tests),
                positions,
                "{pattern}"
            );
        }
    }
}

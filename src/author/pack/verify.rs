//! Loads a pack's rubric and holds it against the original.
//!
//! Packing chooses files by rules of its own. If it ever missed one that loading reads, such as a
//! case's `.args`, the pack would still load and would give wrong marks.

use super::contents::{PackContents, RUBRIC};
use crate::error::{Context, Error, Result};
use crate::rubric::{Compare, Group, Problem, Rubric, Target};

pub fn check_tests_the_same(original: &Rubric, contents: &PackContents) -> Result<()> {
    let folder = tempfile::tempdir().or_fault("cannot make a temporary folder")?;
    contents.save_as_folder(folder.path())?;
    let packed = Rubric::load(folder.path().join(RUBRIC)).or_fault("the pack would not load")?;
    for (group, packed_group) in all_groups(original).zip(all_groups(&packed)) {
        if !packed_group.is_withheld() && !tests_the_same(group, packed_group) {
            return Err(Error::fault(format_args!(
                "the packed cases of `{}` would differ from the rubric's",
                group.id
            )));
        }
    }
    Ok(())
}

fn all_groups(rubric: &Rubric) -> impl Iterator<Item = &Group> {
    rubric.problems.iter().flat_map(Problem::groups)
}

fn tests_the_same(original: &Group, packed: &Group) -> bool {
    let compares_alike = match original.comparison.output {
        // Its command has been pointed at the packed files.
        Compare::Checker(_) => matches!(packed.comparison.output, Compare::Checker(_)),
        _ => original.comparison.output == packed.comparison.output,
    };
    let tests = |group: &Group| group.suite().map(|suite| suite.fingerprint());
    compares_alike
        && original.comparison.checker_flags == packed.comparison.checker_flags
        && tests(original) == tests(packed)
        && anywhere(&original.target).names_same_code(&anywhere(&packed.target))
        && tolerance_and_cases(original) == tolerance_and_cases(packed)
}

/// The target without the places where its files lie.
fn anywhere(target: &Target) -> Target {
    let mut target = target.clone();
    target.provided.iter_mut().for_each(|provided| provided.path.clear());
    target
}

/// As text, since a case may expect `nan`, which equals nothing.
fn tolerance_and_cases(group: &Group) -> String {
    let others: Vec<_> = group.scenario_files().iter().skip(1).map(|file| &file.cases).collect();
    format!("{:?} {:?} {others:?}", group.comparison.tolerance, group.cases())
}

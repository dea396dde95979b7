//! What must not reach students. Every file of the instructor's is held against this on its way into
//! a pack, since `starter = "."` or a link can bring in a secret that no key names.

use super::disk::without_dots;
use crate::error::{Error, Result};
use crate::rubric::{Group, Problem, Rubric};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The default holds none, for a pack that no student sees.
#[derive(Default)]
pub struct PackSecrets(Vec<SecretPath>);

/// A file, or a folder and all that is in it.
struct SecretPath {
    /// With links followed.
    path: PathBuf,
    kind: SecretKind,
}

enum SecretKind {
    FullRubric,
    Reference,
    KnownSubmission,
    HintSolution,
    TestedSolution,
    HiddenCases {
        group_id: String,
    },
    /// One that its cases name with `from`.
    HiddenFile {
        group_id: String,
    },
}

impl PackSecrets {
    pub fn of(rubric: &Rubric) -> Self {
        let mut secrets = Self::default();
        secrets.add(&rubric.path, SecretKind::FullRubric);
        for reference in &rubric.reference {
            secrets.add(&reference.path, SecretKind::Reference);
        }
        for known in &rubric.known {
            secrets.add(&known.path, SecretKind::KnownSubmission);
        }
        // A file that a visible case names is no secret, whoever else reads it.
        let groups = rubric.problems.iter().flat_map(Problem::groups);
        let shown = groups.filter(|group| !group.hidden).flat_map(|group| &group.linked_files);
        let shown: BTreeSet<PathBuf> = shown.map(|file| real_path(file)).collect();
        for problem in &rubric.problems {
            for hint in problem.hints() {
                secrets.add(&hint.solution, SecretKind::HintSolution);
            }
            for solution in problem.groups().iter().flat_map(Group::solutions) {
                secrets.add(solution, SecretKind::TestedSolution);
            }
            for group in problem.groups().iter().filter(|group| group.hidden) {
                for source in group.sources().filter(|it| !is_shared_helper(rubric, group, it)) {
                    secrets.add(source, SecretKind::HiddenCases { group_id: group.id.clone() });
                }
                for file in group.linked_files.iter().filter(|it| !shown.contains(&real_path(it))) {
                    secrets.add(file, SecretKind::HiddenFile { group_id: group.id.clone() });
                }
            }
        }
        secrets
    }

    fn add(&mut self, path: &Path, kind: SecretKind) {
        self.0.push(SecretPath { path: real_path(path), kind });
    }

    /// Refuses a file that is a secret, or lies in one.
    pub fn check(&self, file: &Path) -> Result<()> {
        self.check_unless(file, |_| false)
    }

    /// As [`Self::check`], for a file among the cases at `source`, which a visible group names.
    pub fn check_visible_case(&self, file: &Path, source: &Path) -> Result<()> {
        let source = real_path(source);
        // A hidden group may take all of `data` while a visible one shows `data/sample`.
        self.check_unless(file, |secret| {
            matches!(secret.kind, SecretKind::HiddenCases { .. } | SecretKind::HiddenFile { .. })
                && source.starts_with(&secret.path)
        })
    }

    /// As [`Self::check`], for a file that is or lies in `listed`, an entry of `provided`.
    pub fn check_provided(&self, file: &Path, listed: &Path) -> Result<()> {
        let listed = real_path(listed);
        self.check_unless(file, |secret| match secret.kind {
            // An interface or header is often kept with the solution that uses it.
            SecretKind::Reference | SecretKind::TestedSolution => {
                listed != secret.path && listed.starts_with(&secret.path)
            }
            SecretKind::HiddenFile { .. } => listed == secret.path,
            _ => false,
        })
    }

    fn check_unless(
        &self,
        file: &Path,
        is_shown_on_purpose: impl Fn(&SecretPath) -> bool,
    ) -> Result<()> {
        let real_file = real_path(file);
        let mut holding = self.0.iter().filter(|secret| real_file.starts_with(&secret.path));
        match holding.find(|secret| !is_shown_on_purpose(secret)) {
            Some(secret) => Err(secret.refusal(file)),
            None => Ok(()),
        }
    }
}

impl SecretPath {
    fn refusal(&self, file: &Path) -> Error {
        let what = match &self.kind {
            SecretKind::FullRubric => "the full rubric",
            SecretKind::Reference => "the reference solution",
            SecretKind::KnownSubmission => "a known submission",
            SecretKind::TestedSolution => "a solution of `student_tests`",
            SecretKind::HintSolution => "a hint's solution",
            SecretKind::HiddenCases { group_id } | SecretKind::HiddenFile { group_id } => {
                &format!("the hidden group `{group_id}`")
            }
        };
        Error::usage(format_args!(
            "the pack would need {}, which is part of {what}. Keep what students may see apart \
             from it",
            file.display()
        ))
    }
}

/// A file such as `conftest.py`, which a visible suite lists too.
fn is_shared_helper(rubric: &Rubric, hidden: &Group, path: &Path) -> bool {
    let groups = rubric.problems.iter().flat_map(Problem::groups).filter(|group| !group.hidden);
    let mut shown = groups.filter_map(Group::suite).flat_map(|suite| &suite.paths);
    hidden.suite().is_some_and(|suite| suite.only.is_empty())
        && !rubric.shows_tests_of(hidden)
        && shown.any(|own| real_path(own) == real_path(path))
}

/// The path with links followed, if it exists.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| without_dots(path))
}

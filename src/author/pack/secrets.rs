//! What must not reach students. Every file of the instructor's is held against this on its way into
//! a pack, since `starter = "."` or a link can bring in a secret that no key names.

use super::disk::without_dots;
use crate::error::{Error, Result};
use crate::rubric::Rubric;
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
    HiddenCases { group_id: String },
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
        for problem in &rubric.problems {
            for hint in problem.hints() {
                secrets.add(&hint.solution, SecretKind::HintSolution);
            }
            for group in problem.groups().iter().filter(|group| group.hidden) {
                if let Some(source) = group.source() {
                    secrets.add(source, SecretKind::HiddenCases { group_id: group.id.clone() });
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
        let real_file = real_path(file);
        for secret in &self.0 {
            if real_file.starts_with(&secret.path) {
                return Err(secret.refusal(file));
            }
        }
        Ok(())
    }

    /// As [`Self::check`], for a file among the cases at `source`, which a visible group names.
    pub fn check_visible_case(&self, file: &Path, source: &Path) -> Result<()> {
        let real_file = real_path(file);
        let real_source = real_path(source);
        for secret in &self.0 {
            // A hidden group may take all of `data` while a visible one shows `data/sample`.
            let is_shown_on_purpose = matches!(secret.kind, SecretKind::HiddenCases { .. })
                && real_source.starts_with(&secret.path);
            if real_file.starts_with(&secret.path) && !is_shown_on_purpose {
                return Err(secret.refusal(file));
            }
        }
        Ok(())
    }
}

impl SecretPath {
    fn refusal(&self, file: &Path) -> Error {
        let what = match &self.kind {
            SecretKind::FullRubric => "the full rubric",
            SecretKind::Reference => "the reference solution",
            SecretKind::KnownSubmission => "a known submission",
            SecretKind::HintSolution => "a hint's solution",
            SecretKind::HiddenCases { group_id } => &format!("the hidden group `{group_id}`"),
        };
        Error::usage(format_args!(
            "the pack would need {}, which is part of {what}. Keep what students may see apart \
             from it",
            file.display()
        ))
    }
}

/// The path with links followed, if it exists.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| without_dots(path))
}

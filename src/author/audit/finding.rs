//! What each check of an audit gives, other than the mutants.

/// One item of the report, shown after `ok` or `FAIL`.
pub struct AuditFinding {
    pub passed: bool,
    pub text: String,
}

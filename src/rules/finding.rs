//! What a rule can say.

use crate::points::Points;
use crate::results::Location;
use crate::text::SafeText;

#[derive(Clone)]
pub enum RuleFinding {
    /// There is nothing to say: the code never ran, or does nothing that is forbidden.
    Silent,
    /// The student is told how the rule was met.
    Kept(Remark),
    /// A person is asked, and nothing is deducted.
    Doubtful(Remark),
    /// The rule's points are deducted.
    Broken(Remark),
    /// These points are deducted, which may be fewer.
    Charged(Points, Remark),
    /// A person is asked, and until then the problem has no score.
    Undecided(Remark),
}

/// A sentence, and the places that it names.
#[derive(Clone)]
pub struct Remark {
    pub reason: SafeText,
    pub at: Vec<Location>,
}

impl RuleFinding {
    /// Orders them from the worst for a student.
    pub fn mildness(&self) -> u8 {
        match self {
            Self::Broken(_) | Self::Charged(..) => 0,
            Self::Doubtful(_) | Self::Undecided(_) => 1,
            Self::Kept(_) => 2,
            Self::Silent => 3,
        }
    }
}

impl Remark {
    pub fn new(reason: impl Into<SafeText>) -> Self {
        Self { reason: reason.into(), at: Vec::new() }
    }
}

//! The answers that a rubric gives to kinds of flags, so that nobody is asked.

use crate::points::Points;
use crate::results::FlagKind;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Settlement {
    /// The automatic score stands.
    Accept,
    /// The suggested score counts, less this.
    Forgive { cost: Points },
}

#[derive(Debug, Clone, Default)]
pub struct Settlements(pub BTreeMap<FlagKind, Settlement>);

impl Settlements {
    /// The key that answers this kind. Extra prompts are a matter of presentation too.
    pub fn key_for(&self, kind: FlagKind) -> FlagKind {
        match kind {
            FlagKind::ExtraPrompts if !self.0.contains_key(&kind) => FlagKind::Presentation,
            _ => kind,
        }
    }

    pub fn of(&self, kind: FlagKind) -> Option<Settlement> {
        self.0.get(&self.key_for(kind)).copied()
    }
}

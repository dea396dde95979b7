//! The bless command.

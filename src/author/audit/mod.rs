//! The audit command.

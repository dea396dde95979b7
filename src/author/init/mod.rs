//! The init command.

//! The pack command.

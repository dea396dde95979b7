//! The driver protocol.

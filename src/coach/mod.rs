//! Advice that never changes a mark.

//! Syntax trees.

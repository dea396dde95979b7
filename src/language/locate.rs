//! Finds code by what it declares.

//! Rules that forbid something.

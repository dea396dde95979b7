//! A running driver.

//! The marking desk: the real server, asked over HTTP and from the keyboard of a real browser.

#![cfg(target_os = "linux")]

mod driver;
mod files;
mod guard;
mod keyboard;
mod mending;
mod saving;
mod served;
mod sharing;

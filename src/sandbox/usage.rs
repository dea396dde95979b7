//! What can be seen of a running process from outside. Each system's sampler reports in these
//! terms, so the rules that stop a process are written once.

// Only Linux has a sampler that sees anything.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use super::disk::DiskUsage;
use std::time::Duration;

/// A process and its descendants at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct ResourceUsage {
    /// Since it started.
    pub cpu: Duration,
    /// No thread is running, or waiting for a core or a disk.
    pub asleep: bool,
    pub memory_bytes: u64,
    /// Processes and threads together.
    pub tasks: u32,
    pub scratch: DiskUsage,
}

/// Whether a program is ready for its next line of input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputDemand {
    /// It has read all that was sent, and is blocked reading more.
    Waiting,
    /// It is working, or has yet to read what was sent.
    Busy,
    /// It sleeps in some other way, such as `poll`, or the system does not show it.
    Unclear,
}

//! What the rest of the sandbox asks of an operating system. `linux` and `portable` each supply
//! this whole list, so the callers need no conditions.

#[cfg(target_os = "linux")]
use super::linux as system;
#[cfg(not(target_os = "linux"))]
use super::portable as system;

pub use system::{
    CAN_KEEP_SANDBOX, ChildRestrictions, HeldCore, NamedPipes, Sampler, confine, is_root,
    is_setup_failure, landlock_allows_moves, machine_cache, make_executable, open_scratch_mount,
    seal, share, spawn, trivial_launch,
};

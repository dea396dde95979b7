//! What `os` needs on Linux. `confine` puts the parts together:
//!
//! | | Bubblewrap | Landlock | None |
//! |---|---|---|---|
//! | Files, as `visible` lists them | Mounts | `landlock`'s rules | |
//! | Network and other processes | Namespaces and `seccomp` | `seccomp` | |
//! | Root becomes a `guest` | In `child`, or else inside the sandbox | In `child` | In `child` |
//! | Limits | `child` and `sampler` | The same | The same |

mod bubblewrap;
mod census;
mod child;
mod confine;
mod empty_network;
mod guest;
mod held_core;
mod landlock;
mod named_pipes;
mod narrow_calls;
mod permissions;
mod procfs;
mod sampler;
mod scratch_mount;
mod seccomp;
mod spawn;
mod system_calls;
mod visible;

pub use bubblewrap::is_setup_failure;
pub use child::ChildRestrictions;
pub use confine::{confine, trivial_launch};
pub use held_core::HeldCore;
pub use landlock::allows_moves as landlock_allows_moves;
pub use named_pipes::NamedPipes;
pub use permissions::{is_root, machine_cache, make_executable, seal, share};
pub use sampler::Sampler;
pub use scratch_mount::open_scratch_mount;
pub use spawn::spawn;

pub const CAN_KEEP_SANDBOX: bool = true;

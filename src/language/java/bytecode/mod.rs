//! Reads and rewrites class files, as chapter 4 of the JVM specification lays them out.
//!
//! Class-file crates parse every attribute and refuse versions newer than themselves. This keeps
//! as raw bytes whatever it does not change, so it serves any JDK. Each function gives `None` for
//! bytes that it cannot follow.

mod class_file;
mod code;
mod descriptor;
mod frames;
mod opcodes;
mod probes;
mod reader;
mod results;
mod stand_ins;

pub use class_file::{ClassFile, ClassMember, MemberPattern};
pub use descriptor::MethodDescriptor;
pub use probes::ProbeConstants;
pub use stand_ins::{find_classes_anywhere, use_stand_ins};

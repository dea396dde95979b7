//! Reads and rewrites class files, as chapter 4 of the JVM specification lays them out.
//!
//! Class-file crates parse every attribute and refuse versions newer than themselves. This keeps
//! as raw bytes whatever it does not change, so it serves any JDK. Each function gives `None` for
//! bytes that it cannot follow.

mod class_file;
mod code;
mod frames;
mod probes;
mod reader;

pub use class_file::{ClassFile, Member, STATIC, SYNTHETIC};
pub use probes::{Placement, Probes};

/// The parameter and result descriptors within a method's, such as `([CC)C`.
pub fn split_descriptor(descriptor: &str) -> (Vec<&str>, &str) {
    let (mut rest, returns) =
        descriptor.trim_start_matches('(').split_once(')').unwrap_or_default();
    let mut parameters = Vec::new();
    while !rest.is_empty() {
        let item = rest.trim_start_matches('[');
        let item_length = if item.starts_with('L') {
            item.find(';').map_or(item.len(), |end| end + 1)
        } else {
            1
        };
        let Some((parameter, after)) = rest.split_at_checked(rest.len() - item.len() + item_length)
        else {
            break;
        };
        parameters.push(parameter);
        rest = after;
    }
    (parameters, returns)
}

//! One network with no interface up, for all the sandboxes that root starts. To make and remove one
//! for each is the largest part of what a sandbox costs.
//!
//! They cannot meet in it, since `system_calls` lets them neither name a socket nor connect one.

#![allow(unsafe_code)]

use rustix::thread::{LinkNameSpaceType, UnshareFlags, move_into_link_name_space, unshare_unsafe};
use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::LazyLock;
use std::thread;

/// `None` where fairmark may not make one, as an ordinary user may not.
pub fn namespace() -> Option<BorrowedFd<'static>> {
    // On a thread of its own, which is the only one to leave the machine's network.
    static NAMESPACE: LazyLock<Option<File>> =
        LazyLock::new(|| thread::Builder::new().spawn(enter_new_network).ok()?.join().ok()?);
    NAMESPACE.as_ref().map(File::as_fd)
}

fn enter_new_network() -> Option<File> {
    // SAFETY: only `UnshareFlags::FILES` can part a thread from the descriptors that others own.
    unsafe { unshare_unsafe(UnshareFlags::NEWNET) }.ok()?;
    let namespace = File::open("/proc/thread-self/ns/net").ok()?;
    // A container may allow the one call and not the other.
    enter(namespace.as_fd()).is_ok().then_some(namespace)
}

/// One system call, and so fit for a child that has yet to `exec`.
pub fn enter(namespace: BorrowedFd) -> rustix::io::Result<()> {
    move_into_link_name_space(namespace, Some(LinkNameSpaceType::Network))
}

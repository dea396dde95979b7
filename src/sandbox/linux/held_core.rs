//! Keeps a sandbox, and the thread that serves it, on one core. They only ever take turns, and each
//! turn that crossed to another core would interrupt it and find its caches cold.

use rustix::process::Pid;
use rustix::thread::{CpuSet, gettid, sched_getaffinity, sched_getcpu, sched_setaffinity};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

thread_local! {
    /// All of a thread's sandboxes share the one.
    static OWN: RefCell<Weak<HeldCore>> = const { RefCell::new(Weak::new()) };
}

/// While it lasts, its thread stays on one core, as do the processes which that starts.
pub struct HeldCore {
    core: usize,
    thread: Pid,
    /// Where the thread could run before.
    allowed: CpuSet,
}

impl HeldCore {
    /// `None` if other threads hold every core, or the system refuses.
    pub fn take() -> Option<Arc<Self>> {
        if let Some(own) = OWN.with_borrow(Weak::upgrade) {
            return Some(own);
        }
        let allowed = sched_getaffinity(None).ok()?;
        // The one that the kernel chose comes first, since it knows what else the machine is doing.
        let others = (0..CpuSet::MAX_CPU).filter(|core| allowed.is_set(*core));
        let present = Some(sched_getcpu()).filter(|core| *core < CpuSet::MAX_CPU);
        let core = present.into_iter().chain(others).find(|core| held_cores().insert(*core))?;
        let held = Arc::new(Self { core, thread: gettid(), allowed });
        let mut only = CpuSet::new();
        only.set(core);
        sched_setaffinity(None, &only).ok()?;
        OWN.set(Arc::downgrade(&held));
        Some(held)
    }

    /// For a process that is not to inherit this thread's hold, if it has one.
    pub fn cores_before() -> Option<CpuSet> {
        OWN.with_borrow(Weak::upgrade).map(|own| own.allowed)
    }
}

impl Drop for HeldCore {
    fn drop(&mut self) {
        // Another thread's id may have passed to some other program.
        if self.thread == gettid() {
            let _ = sched_setaffinity(None, &self.allowed);
        }
        held_cores().remove(&self.core);
    }
}

fn held_cores() -> MutexGuard<'static, BTreeSet<usize>> {
    static HELD: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;
    use crate::sandbox::{Feed, Launch, Sandbox};

    #[test]
    fn only_a_launch_that_asks_is_kept_to_one_core_and_only_while_it_lasts() {
        let own_cores = || sched_getaffinity(None).unwrap().count();
        let all = own_cores();
        let sandbox = Sandbox::choose(None).unwrap();
        let cores_seen = |launch: Launch| -> u32 {
            let finished = sandbox.run(&launch, &Limits::default(), &Feed::default()).unwrap();
            String::from_utf8(finished.stdout).unwrap().trim().parse().unwrap()
        };
        let on_one_core = || Launch { needs_one_core: true, ..Launch::new("/usr/bin/nproc") };

        assert_eq!(cores_seen(on_one_core()), 1);
        assert_eq!(own_cores(), all);
        let waiting = Launch { program: "/bin/cat".into(), ..on_one_core() };
        let waiting = sandbox.spawn(&waiting, &Limits::default()).unwrap();
        assert_eq!(cores_seen(on_one_core()), 1);
        assert_eq!(cores_seen(Launch::new("/usr/bin/nproc")), all);
        assert_eq!(own_cores(), 1);
        drop(waiting);
        assert_eq!(own_cores(), all);
    }
}

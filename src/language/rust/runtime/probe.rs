//! Watches for functions that are entered while they are already active, and counts steps.

use crate::report::{self, ReenteredFunction};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::OnceLock;

/// As in fairmark's `probes.rs`.
const MOST_PROBES: usize = 1024;

struct Counts {
    steps: Cell<u64>,
    depth: Cell<u64>,
    active: [Cell<u32>; MOST_PROBES],
}

// Before Rust 1.79, only a named constant can fill an array of cells.
#[allow(clippy::declare_interior_mutable_const)]
const IDLE: Cell<u32> = Cell::new(0);

thread_local! {
    static COUNTS: Counts = const {
        Counts { steps: Cell::new(0), depth: Cell::new(0), active: [IDLE; MOST_PROBES] }
    };
}
static MOST_STEPS: AtomicU64 = AtomicU64::new(u64::MAX);
static MOST_DEPTH: AtomicU64 = AtomicU64::new(u64::MAX);
static CUT: OnceLock<String> = OnceLock::new();

/// `cut` is any text that holds the keys of the functions to cut short.
pub fn begin(steps: u64, depth: u64, cut: String) {
    MOST_STEPS.store(steps, Relaxed);
    MOST_DEPTH.store(depth, Relaxed);
    let _ = CUT.set(cut);
}

/// Ends a case whose re-entry is to be cut short, where the result has no default value.
pub fn abandon() -> ! {
    report::finish(r#""outcome":"crashed","message":"its recursion was cut short""#)
}

/// One for each function.
pub struct Probe {
    index: usize,
    name: &'static str,
    /// As JSON.
    at: &'static str,
    seen: AtomicBool,
    cut: AtomicBool,
}

/// One unfinished call.
pub struct ActiveCall {
    index: usize,
    is_cut: bool,
}

#[inline]
pub fn step() {
    if COUNTS.with(|counts| counts.steps.replace(counts.steps.get() + 1))
        >= MOST_STEPS.load(Relaxed)
    {
        report::finish(r#""outcome":"slow""#);
    }
}

impl Probe {
    pub const fn new(index: usize, name: &'static str, at: &'static str) -> Self {
        Self { index, name, at, seen: AtomicBool::new(false), cut: AtomicBool::new(false) }
    }

    #[inline]
    pub fn enter(&self) -> ActiveCall {
        step();
        let index = self.index % MOST_PROBES;
        let is_reentry = COUNTS.with(|Counts { depth, active, .. }| {
            if depth.replace(depth.get() + 1) >= MOST_DEPTH.load(Relaxed) {
                self.too_deep();
            }
            active[index].replace(active[index].get() + 1) > 0
        });
        if is_reentry && !self.seen.load(Relaxed) {
            self.first_reentry();
        }
        ActiveCall { index, is_cut: is_reentry && self.cut.load(Relaxed) }
    }

    #[cold]
    fn too_deep(&self) -> ! {
        report::finish(&format!(r#""outcome":"deep","at":{}"#, self.at))
    }

    #[cold]
    fn first_reentry(&self) {
        if !self.seen.swap(true, Relaxed) {
            let Self { index, name, at, .. } = *self;
            let key = report::key_of(index);
            self.cut.store(CUT.get().is_some_and(|keys| keys.contains(&key)), Relaxed);
            report::reentered().push(ReenteredFunction { index, name, at });
            report::send(report::UNFINISHED);
        }
    }
}

impl ActiveCall {
    #[inline]
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }
}

impl Drop for ActiveCall {
    #[inline]
    fn drop(&mut self) {
        COUNTS.with(|Counts { depth, active, .. }| {
            depth.set(depth.get() - 1);
            active[self.index].set(active[self.index].get() - 1);
        });
    }
}

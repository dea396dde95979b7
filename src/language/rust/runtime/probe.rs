//! Watches for functions that are entered while they are already active, and counts calls.

use crate::report::{self, ReenteredFunction};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::OnceLock;

/// As in fairmark's `glue.rs`.
const MOST_PROBES: usize = 1024;
const MOST_SAMPLES: usize = 4;

struct Counts {
    steps: Cell<u64>,
    depth: Cell<u64>,
    active: [Cell<u32>; MOST_PROBES],
}

thread_local! {
    static COUNTS: Counts = const {
        let active = [const { Cell::new(0) }; MOST_PROBES];
        Counts { steps: Cell::new(0), depth: Cell::new(0), active }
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
    /// Whether the outermost call that is under way has been re-entered.
    hit: AtomicBool,
}

/// One unfinished call.
pub struct ActiveCall<const N: usize> {
    probe: &'static Probe,
    index: usize,
    is_outermost: bool,
    arguments: [f64; N],
}

impl Probe {
    pub const fn new(index: usize, name: &'static str, at: &'static str) -> Self {
        let [seen, cut, hit] = [const { AtomicBool::new(false) }; 3];
        Self { index, name, at, seen, cut, hit }
    }

    #[inline]
    pub fn enter<const N: usize>(&'static self, arguments: [f64; N]) -> ActiveCall<N> {
        let index = self.index % MOST_PROBES;
        let is_outermost = COUNTS.with(|Counts { steps, depth, active }| {
            steps.set(steps.get() + 1);
            depth.set(depth.get() + 1);
            if steps.get() > MOST_STEPS.load(Relaxed) || depth.get() > MOST_DEPTH.load(Relaxed) {
                self.over_limit(steps.get());
            }
            active[index].replace(active[index].get() + 1) == 0
        });
        if !is_outermost && !self.hit.load(Relaxed) {
            self.reenter();
        }
        ActiveCall { probe: self, index, is_outermost, arguments }
    }

    #[cold]
    fn over_limit(&self, steps: u64) -> ! {
        if steps > MOST_STEPS.load(Relaxed) {
            report::finish(r#""outcome":"slow""#);
        }
        report::finish(&format!(r#""outcome":"deep","at":{}"#, self.at))
    }

    #[cold]
    fn reenter(&'static self) {
        self.hit.store(true, Relaxed);
        if !self.seen.swap(true, Relaxed) {
            let Self { index, name, at, .. } = *self;
            let key = report::key_of(index);
            self.cut.store(CUT.get().is_some_and(|keys| keys.contains(&key)), Relaxed);
            report::reentered().push(ReenteredFunction { index, name, at, samples: Vec::new() });
            report::send(report::UNFINISHED);
        }
    }

    #[cold]
    fn sample(&self, arguments: &[f64], result: f64) {
        let mut all = report::reentered();
        let Some(own) = all.iter_mut().find(|found| found.index == self.index) else { return };
        // `hit` then stays set, which spares every later call the slow path.
        if own.samples.len() >= MOST_SAMPLES {
            return;
        }
        self.hit.store(false, Relaxed);
        let sample = [arguments, &[result]].concat();
        if sample.iter().all(|number| number.is_finite()) {
            own.samples.push(sample);
            // Sending takes the same lock.
            drop(all);
            report::send(report::UNFINISHED);
        }
    }
}

impl<const N: usize> ActiveCall<N> {
    #[inline]
    pub fn is_cut(&self) -> bool {
        !self.is_outermost && self.probe.cut.load(Relaxed)
    }

    #[inline]
    pub fn leave(self, result: f64) {
        if self.is_outermost && self.probe.hit.load(Relaxed) {
            self.probe.sample(&self.arguments, result);
        }
    }
}

impl<const N: usize> Drop for ActiveCall<N> {
    #[inline]
    fn drop(&mut self) {
        COUNTS.with(|Counts { depth, active, .. }| {
            depth.set(depth.get() - 1);
            active[self.index].set(active[self.index].get() - 1);
        });
    }
}

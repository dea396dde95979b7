//! Linked with every student's Rust. One binary serves as their program, as the driver, and as the
//! process that the driver starts for each case. `docs/drivers.md` has the protocol.

mod call;
mod convert;
mod driver;
mod input;
mod printing;
mod probe;
mod report;
pub mod show;
mod steps;
mod value;

pub use call::{Call, Caller};
pub use convert::ToValue;
pub use probe::{abandon, step, Probe};
pub use steps::{Scripts, Steps};
pub use value::WireValue;

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, io, thread};

static IS_TYPED: AtomicBool = AtomicBool::new(false);

/// Lives as long as `main`, and reports a panic that ends it.
pub struct MainGuard(());

/// The first thing that `main` does. It returns only where the program itself is to run.
pub fn start(caller: Option<Caller>) -> MainGuard {
    let setting = |name: &str| env::var(name).unwrap_or_default();
    report::note_panics();
    match (setting("FAIRMARK_ROLE").as_str(), caller) {
        ("driver", _) => driver::serve(),
        ("case", Some(caller)) => call::answer(caller),
        _ => {}
    }
    IS_TYPED.store(setting("FAIRMARK_TYPED") == "1", Relaxed);
    let limit = |name: &str| setting(name).parse().unwrap_or(u64::MAX);
    probe::begin(limit("FAIRMARK_STEPS"), limit("FAIRMARK_DEPTH"), setting("FAIRMARK_CUT"));
    if report::is_untraced() {
        report::send(report::UNFINISHED);
    }
    MainGuard(())
}

/// Stands in for [`start`] in a binary that holds scenarios.
pub fn start_scripts(scripts: Scripts) -> MainGuard {
    if env::var("FAIRMARK_ROLE").is_ok_and(|role| role == "case") {
        report::note_panics();
        steps::answer(scripts);
    }
    start(None)
}

impl Drop for MainGuard {
    fn drop(&mut self) {
        if thread::panicking() {
            report::send(&report::panic_outcome());
        }
    }
}

/// Shows a prompt that has no line end, where a transcript needs its place.
pub fn show_prompt() {
    if IS_TYPED.load(Relaxed) {
        let _ = io::stdout().flush();
    }
}

/// Stands in for the standard macro.
#[macro_export]
macro_rules! print {
    ($($argument:tt)*) => {{
        ::std::print!($($argument)*);
        $crate::show_prompt()
    }};
}

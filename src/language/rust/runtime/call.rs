//! Makes one request's calls of the student's function, in the process that the driver started for it.

use crate::convert::{as_kind, FromValue, ToValue};
use crate::input::CaseInput;
use crate::value::{quoted, WireValue};
use crate::{driver, printing, probe, report};
use std::time::Duration;
use std::{fs, panic, thread};

const WATCH_EVERY: Duration = Duration::from_millis(10);

/// The generated function that calls the student's. `None` means that an argument did not fit.
pub type Caller = fn(&mut Call) -> Option<()>;

pub struct Call {
    arguments: Vec<WireValue>,
    result: WireValue,
    /// Why an argument could not be passed.
    misfit: String,
}

impl Call {
    /// `operation` is a request, or one of those that it is to follow.
    fn of(operation: &WireValue) -> Self {
        let arguments = operation.field("args").items().to_vec();
        Self { arguments, result: WireValue::Null, misfit: String::new() }
    }

    /// `complaint` says what is wrong if the parameter's type cannot hold the argument.
    pub fn take<T: FromValue>(&mut self, index: usize, complaint: &str) -> Option<T> {
        complaint.clone_into(&mut self.misfit);
        T::from_value(self.arguments.get(index)?)
    }

    /// `kind` is the rubric's type.
    pub fn give<T: ToValue>(&mut self, result: T, kind: &str) {
        self.result = as_kind(result.to_value(), kind);
    }

    pub fn changed<T: ToValue>(&mut self, index: usize, argument: &T, kind: &str) {
        self.arguments[index] = as_kind(argument.to_value(), kind);
    }

    fn outcome(mut self, caller: Caller, watch: bool) -> String {
        if caller(&mut self).is_none() {
            let message = quoted(&self.misfit);
            return format!(r#""outcome":"blocked","kind":"near-miss","message":{message}"#);
        }
        let arguments = WireValue::List(self.arguments);
        let after = if watch { format!(r#","args":{arguments}"#) } else { String::new() };
        result_fields(self.result) + &after
    }
}

/// A reply's fields for a value, or for an `Err`.
pub fn result_fields(result: WireValue) -> String {
    match result {
        WireValue::Failed { names, message } => {
            let names = WireValue::List(names);
            format!(r#""outcome":"threw","types":{names},"message":{}"#, quoted(&message))
        }
        value => format!(r#""outcome":"returned","value":{value}"#),
    }
}

pub fn answer(caller: Caller) -> ! {
    within_limits(move |request, mut input| {
        for earlier in request.field("before").items() {
            offer(&mut input, request.field("input"));
            let _ = panic::catch_unwind(|| caller(&mut Call::of(earlier)));
            report::forget_panic();
            printing::send(request, "");
        }
        offer(&mut input, request.field("input"));
        let watch = *request.field("watch") == WireValue::Bool(true);
        let outcome = panic::catch_unwind(|| Call::of(request).outcome(caller, watch));
        outcome.unwrap_or_else(|_| report::panic_outcome())
    })
}

/// `text` is null where there is to be no reading.
pub fn offer(input: &mut CaseInput, text: &WireValue) {
    if let Err(cause) = input.offer((*text != WireValue::Null).then(|| text.text())) {
        report::finish(&driver::fault(&cause));
    }
}

/// Has `work` answer the request with a reply's last fields, and ends the process.
pub fn within_limits(work: impl FnOnce(&WireValue, CaseInput) -> String + Send + 'static) -> ! {
    let request = WireValue::parse(&fs::read_to_string(driver::REQUEST).unwrap_or_default());
    let limit = |name| request.field(name).text().parse().unwrap_or(u64::MAX);
    probe::begin(limit("steps"), limit("depth"), request.field("cut").to_string());
    let milliseconds = limit("cpu_ms");
    // Half of the memory limit, so that endless recursion overflows before it passes that.
    let stack = (limit("memory_mb").min(1024) as usize) << 19;
    let worker = CaseInput::open().and_then(|input| {
        let builder = thread::Builder::new().stack_size(stack);
        builder.spawn(move || report::finish(&work(&request, input)))
    });
    if let Err(cause) = worker {
        report::finish(&driver::fault(&cause));
    }
    // Stopping here keeps what has been seen so far, and spares the driver a restart.
    while processor_milliseconds() <= milliseconds {
        thread::sleep(WATCH_EVERY);
    }
    report::finish(r#""outcome":"slow""#)
}

#[cfg(unix)]
fn processor_milliseconds() -> u64 {
    extern "C" {
        /// Microseconds, as POSIX requires.
        fn clock() -> std::ffi::c_long;
    }
    // SAFETY: it takes nothing and gives a number.
    unsafe { clock() as u64 / 1000 }
}

/// Elsewhere the limit is left to fairmark.
#[cfg(not(unix))]
fn processor_milliseconds() -> u64 {
    0
}

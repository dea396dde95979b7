//! Takes a scenario's steps, in the process that the driver started for it.

use crate::call::{self, result_fields};
use crate::input::CaseInput;
use crate::value::WireValue;
use crate::{printing, report};
use std::panic::{self, AssertUnwindSafe};

const VOID: &str = r#""outcome":"returned","void":true"#;

/// The generated function that takes the steps of the script at this position.
pub type Scripts = fn(usize, &mut Steps);

pub struct Steps {
    request: WireValue,
    input: CaseInput,
    begun: usize,
    is_in_step: bool,
}

pub fn answer(scripts: Scripts) -> ! {
    call::within_limits(move |request, input| {
        let mut steps = Steps { request: request.clone(), input, begun: 0, is_in_step: false };
        let script = request.field("script").text().parse().unwrap_or_default();
        match panic::catch_unwind(AssertUnwindSafe(|| scripts(script, &mut steps))) {
            Ok(()) => {}
            // It was a declaration, and later steps cannot do without its names.
            Err(_) if steps.is_in_step => steps.report(&report::panic_outcome()),
            Err(_) => return report::panic_outcome(),
        }
        result_fields(WireValue::Null)
    })
}

impl Steps {
    pub fn begin(&mut self) {
        let step = &self.request.field("script_steps").items()[self.begun];
        self.begun += 1;
        call::offer(&mut self.input, step.field("stdin"));
        report::forget_panic();
        self.is_in_step = true;
    }

    /// Ends a step whose code was not run through [`Self::end_with`].
    pub fn end(&mut self) {
        self.report(VOID);
    }

    /// Ends the step with code that may panic. That gives `None` if it has no value.
    pub fn end_with(&mut self, code: impl FnOnce() -> Option<WireValue>) {
        let mut code = Some(code);
        self.catching(&mut || code.take().and_then(|code| code()));
    }

    /// It is not generic, so that it is compiled only once.
    fn catching(&mut self, code: &mut dyn FnMut() -> Option<WireValue>) {
        match panic::catch_unwind(AssertUnwindSafe(code)) {
            Ok(Some(value)) => self.report(&result_fields(value)),
            Ok(None) => self.report(VOID),
            Err(_) => self.report(&report::panic_outcome()),
        }
    }

    fn report(&mut self, fields: &str) {
        self.is_in_step = false;
        if self.input.has_taken_bait() {
            report::finish(r#""outcome":"input""#);
        }
        printing::send(&self.request, fields);
    }
}

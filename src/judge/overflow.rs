//! Recognises wrong whole numbers that come from the machine's arithmetic and not from the method.

/// Below this, a wrong sign is more likely a slip in the method than an overflow.
const LARGE: u64 = 1 << 20;
/// A `double` holds 53 bits, so a few roundings leave about the first 40 right.
const BITS_LEFT_BY_ROUNDING: u32 = 40;

#[derive(Debug, Clone, Copy)]
pub struct WrongNumber {
    pub expected: i64,
    pub actual: i64,
}

impl WrongNumber {
    fn is_wrapped_to_32_bits(&self) -> bool {
        i64::from(self.expected as i32) == self.actual
    }

    fn has_wrong_sign(&self) -> bool {
        self.expected.signum() * self.actual.signum() < 0
    }

    fn is_off_by_rounding(&self) -> bool {
        let slack = self.expected.unsigned_abs() >> BITS_LEFT_BY_ROUNDING;
        slack > 0 && self.expected.abs_diff(self.actual) <= slack
    }
}

/// It takes every wrong answer to a problem, since one alone rarely shows a pattern.
pub fn likely_arithmetic_cause(wrong: &[WrongNumber]) -> Option<&'static str> {
    let smallest = wrong.iter().map(|number| number.expected.unsigned_abs()).min()?;
    let overflows = smallest >= LARGE && wrong.iter().any(WrongNumber::has_wrong_sign);
    let fits_32_bits = wrong.iter().all(|number| i32::try_from(number.actual).is_ok());
    if wrong.iter().all(WrongNumber::is_wrapped_to_32_bits) || (overflows && fits_32_bits) {
        Some("The values look like 32-bit overflow.")
    } else if wrong.iter().all(WrongNumber::is_off_by_rounding) {
        Some("Only the last digits are wrong, which looks like floating-point rounding.")
    } else if overflows {
        Some("The values look like overflow: a step on the way is too large for its type.")
    } else {
        None
    }
}

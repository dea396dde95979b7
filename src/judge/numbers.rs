//! Recognises wrong whole numbers that come from the machine's arithmetic and not from the method.

/// `wrong` holds the expected and actual value of every wrong answer to a problem.
pub fn likely_cause(wrong: &[(i64, i64)]) -> Option<&'static str> {
    let smallest = wrong.iter().map(|(expected, _)| expected.unsigned_abs()).min()?;
    let changes_sign =
        wrong.iter().any(|(expected, actual)| expected.signum() * actual.signum() < 0);
    let all = |test: fn(i64, i64) -> bool| {
        wrong.iter().all(|(expected, actual)| test(*expected, *actual))
    };
    let fits_32_bits = all(|_, actual| i32::try_from(actual).is_ok());
    if all(|expected, actual| i64::from(expected as i32) == actual)
        || (smallest >= 1 << 20 && changes_sign && fits_32_bits)
    {
        Some("The values look like 32-bit overflow.")
    } else if smallest >= 1 << 40
        && all(|expected, actual| expected.abs_diff(actual) <= expected.unsigned_abs() >> 40)
    {
        Some("Only the last digits are wrong, which looks like floating-point rounding.")
    } else if smallest >= 1 << 20 && changes_sign {
        Some("The values look like overflow: a step on the way is too large for its type.")
    } else {
        None
    }
}

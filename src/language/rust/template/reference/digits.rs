/// The sum of the decimal digits of `n`.
pub fn sum_digits(n: u32) -> u32 {
    if n < 10 { n } else { n % 10 + sum_digits(n / 10) }
}

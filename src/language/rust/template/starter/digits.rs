/// The sum of the decimal digits of `n`. Use recursion.
pub fn sum_digits(n: u32) -> u32 {
    todo!("sum the digits of {n}")
}

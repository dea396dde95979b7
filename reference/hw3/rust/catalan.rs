//! Catalan numbers, by Segner's recurrence: C(n) is the sum of C(i) C(n - 1 - i) for i below n.

pub fn c(n: i32) -> i64 {
    first_catalans(n as usize)[n as usize]
}

/// C(0) to C(n).
fn first_catalans(n: usize) -> Vec<i64> {
    if n == 0 {
        return vec![1];
    }
    let mut numbers = first_catalans(n - 1);
    let next = numbers.iter().zip(numbers.iter().rev()).map(|(left, right)| left * right).sum();
    numbers.push(next);
    numbers
}

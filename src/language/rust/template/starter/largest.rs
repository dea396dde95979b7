//! Read a count and then that many numbers. Print the largest.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    todo!("find the largest number in {input:?}")
}

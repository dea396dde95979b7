//! Counts the sequences of rolls from 2 to 6 that reach a turn total in Pig.

use std::collections::HashMap;

pub fn get_num_sequences(turn_total: i32) -> i32 {
    sequences(turn_total, &mut HashMap::from([(0, 1)]))
}

fn sequences(total: i32, counted: &mut HashMap<i32, i32>) -> i32 {
    if let Some(&count) = counted.get(&total) {
        return count;
    }
    let count = (2..=total.min(6)).map(|first_roll| sequences(total - first_roll, counted)).sum();
    counted.insert(total, count);
    count
}

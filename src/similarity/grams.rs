//! Hashes of runs of lexemes, which are the same on every machine.

/// The finishing step of SplitMix64.
pub fn mix(mut value: u64) -> u64 {
    value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

pub fn hash_of(run: &[u32]) -> u64 {
    let step = |hash: u64, &item| (hash.rotate_left(23) ^ u64::from(item)).wrapping_mul(ODD);
    mix(run.iter().fold(run.len() as u64, step))
}

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// A hash for each run of `length` items, in order. Fewer items than that are one run.
pub fn grams(items: &[u32], length: usize) -> impl Iterator<Item = u64> {
    items.windows(length.min(items.len()).max(1)).map(hash_of)
}

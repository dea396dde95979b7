//! What an older `rustc` lacks. It knows most of that already, as unstable.

use crate::language::newer::NewerFeature;
use lazy_regex::regex;

pub fn features() -> Vec<NewerFeature> {
    vec![
        NewerFeature::in_failure(
            "a feature that this `rustc` calls unstable",
            &[1, 95],
            regex!(r"error\[E0658\]"),
        ),
        NewerFeature::in_code("Rust 1.88's chains of `let`", &[1, 88], regex!(r"&&\s*let\s")),
        NewerFeature::in_failure(
            "a method that came in a later Rust",
            &[1, 90],
            regex!(r"named `(?:is_none_or|is_multiple_of|pop_if|cast_(?:un)?signed)`"),
        ),
    ]
}

//! What a language calls things. This is all that comparing and wording need to know of it.

use super::notation::{Notation, PlainNotation};

pub struct Conventions {
    pub notation: &'static dyn Notation,
    /// A rubric's function name in the language's style, such as `sum_digits` for `sumDigits`.
    /// The rubric's own spelling is accepted too.
    pub spell_function: fn(&str) -> String,
    /// What a student calls to end the process.
    pub exit_function: &'static str,
    /// Where a language has no tuples of its own, a list is as good as one.
    pub list_passes_for_tuple: bool,
    /// In a scenario, where a comparison gives a number, any but 0 is true.
    pub number_passes_for_truth: bool,
}

impl Conventions {
    pub const PLAIN: Self = Self {
        notation: &PlainNotation,
        spell_function: str::to_owned,
        exit_function: "exit",
        list_passes_for_tuple: true,
        number_passes_for_truth: false,
    };
}

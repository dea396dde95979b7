//! A rubric's names in Java's style.

use crate::value::Conventions;
use heck::ToLowerCamelCase;

pub const CONVENTIONS: Conventions =
    Conventions { spell_function: camel_case, exit_function: "System.exit", ..Conventions::PLAIN };

/// `getSum` for `get_sum`. A name with no word breaks is left alone.
fn camel_case(function: &str) -> String {
    if function.contains(['_', '-', '?']) {
        function.to_lower_camel_case()
    } else {
        function.to_owned()
    }
}

//! A rubric's names in Java's style.

use heck::ToLowerCamelCase;

/// `getSum` for `get_sum`. A name with no word breaks is left alone.
pub fn camel_case(function: &str) -> String {
    if function.contains(['_', '-', '?']) {
        function.to_lower_camel_case()
    } else {
        function.to_owned()
    }
}

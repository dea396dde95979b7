//! A rubric's names in Racket's style.

use heck::ToKebabCase;

/// `get-sum` for `getSum`. A name with a mark such as `?` or `-` in it is Racket's already.
pub fn kebab_case(function: &str) -> String {
    let is_foreign = function.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_foreign { function.to_kebab_case() } else { function.to_owned() }
}

//! What later versions have, and Python 3.9 lacks.

use crate::language::newer::NewerFeature;
use lazy_regex::regex;

pub fn features() -> Vec<NewerFeature> {
    vec![
        NewerFeature::in_code(
            "Python 3.10's `match`",
            &[3, 10],
            regex!(r"(?m)^[ \t]*match\b.*:\s+case\b"),
        ),
        NewerFeature::in_failure(
            "Python 3.10's `A | B` for types",
            &[3, 10],
            regex!(r"for \|: '(?:type|types\.GenericAlias)'"),
        ),
        NewerFeature::in_failure(
            "a part of the library that came in Python 3.10",
            &[3, 10],
            regex!(
                r"(?:attribute|import name) '(?:pairwise|bit_count|TypeAlias)'|zip\(\) takes no keyword|argument '(?:slots|kw_only)'"
            ),
        ),
        NewerFeature::in_failure(
            "a part of the library that came in Python 3.11",
            &[3, 11],
            regex!(
                r"(?:attribute|import name) '(?:Self|StrEnum|Never|cbrt|exp2|UTC)'|named 'tomllib'"
            ),
        ),
        NewerFeature::in_code(
            "Python 3.12's quotes within an f-string",
            &[3, 12],
            regex!(
                r#"\bf"[^"\n]*\{[^}"\n]*"[^"\n]*"[^\n]*\}|\bf'[^'\n]*\{[^}'\n]*'[^'\n]*'[^\n]*\}"#
            ),
        ),
        NewerFeature::in_failure(
            "Python 3.12's backslashes within an f-string",
            &[3, 12],
            regex!(r"f-string expression part cannot include"),
        ),
        NewerFeature::in_code(
            "Python 3.12's type parameters",
            &[3, 12],
            regex!(r"(?m)^[ \t]*(?:(?:def|class) +\w+\[[A-Z*]|type +[A-Z]\w*(?:\[.*\])? *=)"),
        ),
        NewerFeature::in_failure(
            "a part of the library that came in Python 3.12",
            &[3, 12],
            regex!(
                r"(?:attribute|import name) '(?:batched|override|sumprod|binomialvariate)'|'int' object has no attribute 'is_integer'"
            ),
        ),
    ]
}

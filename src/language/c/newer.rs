//! What C23 has, and GCC lacks before version 13. A missing `<stdbool.h>` is a slip instead.

use crate::language::newer::NewerFeature;
use lazy_regex::regex;

pub fn features() -> Vec<NewerFeature> {
    vec![
        NewerFeature::in_failure(
            "C23's `nullptr`",
            &[13],
            regex!(r"'nullptr(?:_t)?' undeclared|type name 'nullptr_t'"),
        ),
        NewerFeature::in_code(
            "C23's `constexpr`, `typeof_unqual` or `auto`",
            &[13],
            regex!(r"\b(?:constexpr\s|typeof_unqual\s*\(|auto\s+\w+\s*=)"),
        ),
        NewerFeature::in_code(
            "C23's enumerations with a type",
            &[13],
            regex!(r"\benum\s*\w*\s*:\s*[\w ]+\{"),
        ),
        NewerFeature::in_failure(
            "one of C23's keywords",
            &[13],
            regex!(r"\b(?:alignof|alignas|static_assert|thread_local|unreachable)'"),
        ),
        NewerFeature::in_code(
            "a part of C23",
            &[14],
            regex!(r"<std(?:bit|ckdint)\.h>|\b_BitInt\s*\("),
        ),
        NewerFeature::in_code("C23's `#embed`", &[15], regex!(r"#\s*embed\b")),
    ]
}

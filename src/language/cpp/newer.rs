//! What C++20 and C++23 have, and older versions of GCC's library lack.

use crate::language::newer::NewerFeature;
use lazy_regex::regex;

pub fn features() -> Vec<NewerFeature> {
    vec![
        NewerFeature::in_code("C++20's `<format>`", &[13], regex!(r"<format>|\bstd::format\s*\(")),
        NewerFeature::in_code(
            "a part of C++23's ranges",
            &[13],
            regex!(r"\bviews::(?:zip|enumerate|chunk|stride)\b|\branges::(?:fold_left|contains)\b"),
        ),
        NewerFeature::in_code(
            "a part of C++23's library",
            &[14],
            regex!(r"<(?:print|generator)>|\bstd::print(?:ln)?\s*\(|\branges::to\b"),
        ),
        NewerFeature::in_code("C++23's `import std`", &[15], regex!(r"\bimport\s+std\s*;")),
    ]
}

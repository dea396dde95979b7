//! What Java 21 and 25 have, and JDK 17 lacks.

use crate::language::newer::NewerFeature;
use lazy_regex::regex;

pub fn features() -> Vec<NewerFeature> {
    vec![
        NewerFeature::in_code(
            "Java 21's record patterns",
            &[21],
            regex!(
                r"\b(?:instanceof\s+[A-Z][\w.]*|case\s+[A-Z][\w.]*)\s*\(\s*(?:[\w.<>\[\]]+\s+\w|[A-Z]\w*\(|\))"
            ),
        ),
        NewerFeature::in_code(
            "Java 21's patterns in a switch",
            &[21],
            regex!(r"\bcase\s+(?:null\b|[A-Z][\w.<>?\[\]]*\s+\w+\s*(?:->|:|when\b))"),
        ),
        NewerFeature::in_failure(
            "a method that came in Java 21",
            &[21],
            regex!(
                r"method (?:(?:get|add|remove)(?:First|Last)|reversed|clamp|ceilDiv|repeat)\(.*\s+location: .*(?:type|class|interface) java\.(?:util\.|lang\.(?:Math|StringBuilder))|(?:class|variable) Sequenced"
            ),
        ),
        NewerFeature::in_failure("Java 22's unnamed variables", &[22], regex!("'_' is a keyword")),
        NewerFeature::in_code(
            "Java 25's `void main()` or compact source files",
            &[25],
            regex!(r"\bvoid\s+main\s*\(\s*\)"),
        ),
        NewerFeature::in_code("Java 25's module imports", &[25], regex!(r"\bimport\s+module\s+\w")),
        NewerFeature::in_failure("Java 25's class IO", &[25], regex!(r"variable IO\b")),
        NewerFeature::in_failure(
            "a feature of a later Java",
            &[25],
            regex!(r"preview feature|not supported in -source"),
        ),
    ]
}

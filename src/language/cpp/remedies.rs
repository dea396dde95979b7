//! What a second opinion may put right in C++, and which header has which of the standard's names.

use super::declarator::{Declarator, specifier};
use crate::syntax::descendants;
use crate::syntax::remedies::RemedyRules;
use tree_sitter::Node;

pub const USING_STD: &str = "using namespace std;";

pub const RULES: RemedyRules = RemedyRules {
    terminator: Some(";"),
    terminator_signs: &["';'", "expected initializer before"],
    unknown_name: Some(
        r"'(\w+)' (?:was not declared|has not been declared|is not a member of 'std'|(?:in namespace 'std' )?does not name a)|'std::(\w+)[^']*' has (?:initializer but )?incomplete type|(?:undeclared identifier|unknown type name|named) '(\w+)'",
    ),
    imports: &[
        ("#include <iostream>", "cout|cin|cerr|endl|[io]stream"),
        ("#include <string>", "string|to_string|getline|sto[ildf]|stoll"),
        ("#include <vector>", "vector"),
        ("#include <sstream>", "[io]?stringstream"),
        ("#include <fstream>", "[io]?fstream"),
        ("#include <iomanip>", "setw|setprecision|setfill"),
        ("#include <stdexcept>", "exception|invalid_argument|out_of_range|[a-z]+_error"),
        ("#include <memory>", "(unique|shared|weak)_ptr|make_(unique|shared)"),
        ("#include <utility>", "pair|make_pair|move|swap|exchange"),
        ("#include <tuple>", "tuple|make_tuple|tie"),
        ("#include <optional>", "optional|nullopt"),
        ("#include <functional>", "function|greater|less|hash"),
        ("#include <array>", "array"),
        ("#include <list>", "list"),
        ("#include <deque>", "deque"),
        ("#include <stack>", "stack"),
        ("#include <queue>", "(priority_)?queue"),
        ("#include <map>", "(multi)?map"),
        ("#include <set>", "(multi)?set"),
        ("#include <unordered_map>", "unordered_map"),
        ("#include <unordered_set>", "unordered_set"),
        (
            "#include <algorithm>",
            "(stable_)?sort|reverse|(find|count|copy|remove)(_if)?|(min|max)(_element)?|transform|fill|equal|unique|for_each|(all|any|none)_of",
        ),
        ("#include <numeric>", "accumulate|iota|gcd|lcm"),
        ("#include <iterator>", "distance|advance|next|prev|back_inserter"),
        ("#include <limits>", "numeric_limits"),
        ("#include <climits>", "U?(INT|L?LONG|CHAR|SHRT)_M(IN|AX)"),
        ("#include <cstdint>", r"u?int\d+_t"),
        ("#include <cstdlib>", r"size_t|NULL|EXIT_\w+|RAND_MAX|exit|abs|ato[ilf]|s?rand"),
        ("#include <cstdio>", r"\w*(printf|scanf)"),
        ("#include <cstring>", r"str(len|n?cpy|n?cat|n?cmp|chr|str|tok)|mem(set|cpy|move)"),
        (
            "#include <cmath>",
            "M_PI|sqrt|pow|f?abs|fmod|floor|ceil|round|log(2|10)?|exp|a?(sin|cos|tan)",
        ),
        ("#include <cctype>", "is(alpha|alnum|digit|lower|upper|space|punct)|to(lower|upper)"),
        ("#include <ctime>", "time"),
        ("#include <cassert>", "assert"),
        (
            USING_STD,
            "cout|cin|cerr|endl|string|to_string|getline|vector|[io]?(f|string)?stream|set(w|precision|fill)|invalid_argument|out_of_range|[a-z]+_error|(unique|shared)_ptr|make_(unique|shared)",
        ),
    ],
    detach,
    ..RemedyRules::PLAIN
};

/// The text with the method made static.
fn detach(root: Node, text: &str, name: &str) -> Vec<String> {
    let mut made_static = text.to_owned();
    let is_method = |node: &Node| {
        let declarator = node.child_by_field_name("declarator");
        let declarator = declarator.map(|own| Declarator::read(own, text));
        matches!(node.kind(), "function_definition" | "field_declaration")
            && declarator.is_some_and(|own| own.path == [name] && own.parameters.is_some())
            && specifier(*node, "static", text).is_none()
    };
    let methods: Vec<Node> = descendants(root).filter(is_method).collect();
    for method in methods.iter().rev() {
        made_static.insert_str(method.start_byte(), "static ");
    }
    vec![made_static]
}

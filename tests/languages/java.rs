//! How Java's compile errors and near misses are told.

use crate::{Assignment, triangle};

#[test]
fn an_error_has_its_line_and_the_compilers_details() {
    let code = "package gone;\nclass Sum {\n  static int triangle(int n) { return m; }\n}";
    triangle("java", "").mark("Sum (1).java", code).scores(0.0).flags(0).says(
        "Sum (1).java does not compile:\nSum (1).java:3: cannot find symbol\n    \
         static int triangle(int n) { return m; }\n  symbol:   variable m",
    );
}

#[test]
fn an_error_only_in_a_helper_is_a_near_miss_that_quotes_none_of_it() {
    let problem = "function = 'twice(n: int) -> int'\nhelpers = 'Aid.java'";
    let helper = "class Aid { static int twice(int n) { return 2 * new Counter(n).value; } }";
    let assignment =
        Assignment::new("java", problem, "{ args = [4], returns = 8 }").with("Aid.java", helper);
    let right = "class Counter { int value; Counter(int n) { value = n; } }";
    assignment.mark("Counter.java", right).perfect();
    let marked = assignment
        .mark("Counter.java", right.replace("value", "count"))
        .scores(0.0)
        .flags(1)
        .says("In the instructor's test code (Aid.java:1): cannot find symbol");
    assert!(!marked.0.to_string().contains("2 * new"), "{:#}", marked.0);
}

#[test]
fn the_nearest_method_has_a_like_name_or_else_the_types() {
    let triangle = triangle("java", "");
    let fitting = "static int other(int n) { return n; }";
    triangle
        .mark("A.java", format!("class A {{ {fitting} static void triangel() {{}} }}"))
        .flags(1)
        .says("is named triangel, not triangle");
    triangle.mark("A.java", format!("class A {{ {fitting} }}")).flags(1).says("is named other");
}

#[test]
fn code_may_use_any_of_the_jdks_modules() {
    let code = "class A { static int triangle(int n) { \
        return new java.awt.Point(n, 0).x * (n + 1) / 2 * org.w3c.dom.Node.ELEMENT_NODE; } }";
    triangle("java", "").mark("A.java", code).perfect();
}

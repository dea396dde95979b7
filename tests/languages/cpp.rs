//! C++: calls, programs, rules and second opinions. Scenarios are in `scenarios/cpp.rs`.

use crate::support::{check, folder, problem};
use crate::{Assignment, RECURSION, adder, calling, triangle};

/// The rubric's function, a case of it, and a definition that passes.
const SIGNATURES: &[(&str, &str, &str)] = &[
    (
        "grow(xs: int[])",
        "args = [[1]], after = { xs = [1, 2] }",
        "void grow(vector<int> &xs) { xs.push_back(2); }",
    ),
    (
        "flip(xs: int[])",
        "args = [[1, 2]], after = { xs = [2, 1] }",
        "void flip(int xs[], int n) { swap(xs[0], xs[n - 1]); }",
    ),
    (
        "exchange(a: int, b: int)",
        "args = [1, 2], after = { a = 2, b = 1 }",
        "void exchange(int &a, int *b) { swap(a, *b); }",
    ),
    (
        "find(xs: int[], x: int) -> int",
        "args = [[5, 6, 7], 6], returns = 63",
        "int find(const int *xs, int x, size_t size) { return xs[1] == x ? x * 10 + size : 0; }",
    ),
    (
        "last(grid: int[][]) -> int",
        "args = [[[1, 2], [3, 4]]], returns = 4",
        "int last(int grid[][8], int rows, int columns) { return grid[rows - 1][columns - 1]; }",
    ),
    (
        "divide(a: int, b: int) -> (int, int)",
        "args = [7, 2], returns = [3, 1]",
        "void divide(int a, int b, int &q, int &r) { q = a / b, r = a % b; }",
    ),
    (
        "upto(n: int) -> int[]",
        "args = [2], returns = [0, 1]",
        "int *upto(int n, int &size) { size = n; return new int[2]{0, 1}; }",
    ),
    (
        "tally(words: string[]) -> map<string, int>",
        r#"args = [["é", "é"]], returns = { "é" = 2 }"#,
        "map<string, int> tally(const list<string> &words) { map<string, int> m; for (auto &w : words) m[w]++; return m; }",
    ),
    (
        "keys(m: map<string, int>) -> set<string>",
        r#"args = [{ a = 1 }], returns = ["a"]"#,
        "set<string> keys(unordered_map<string, long> m) { return {m.begin()->first}; }",
    ),
    (
        "turn(p: (int, string)) -> (string, int)",
        r#"args = [[1, "a"]], returns = ["a", 1]"#,
        "tuple<string, int> turn(pair<int, string> p) { return {p.second, p.first}; }",
    ),
    (
        "halve(n: int?) -> float?",
        "args = [3], returns = 1.5",
        "optional<float> halve(optional<int> n) { return *n / 2.0f; }",
    ),
    (
        "initial(s: string) -> char",
        r#"args = ["ab"], returns = "A""#,
        "int initial(const char *s, int at = 0) { return toupper(s[at]); }",
    ),
    (
        "twice(x: float) -> float",
        "args = [0.25], returns = 0.5",
        "int twice(int x) { return 0; }\ndouble twice(double x) { return 2 * x; }",
    ),
    (
        "largest(xs: string[]) -> string",
        r#"args = [["a", "b"]], returns = "b""#,
        "template <class T> T largest(const T xs[], int n) { return *max_element(xs, xs + n); }",
    ),
    (
        "count(n: int) -> int",
        "args = [3], returns = 3",
        "namespace hw { int count(int n, int so_far) { return n + so_far; } int count(int n) { return count(n, 0); } }",
    ),
    (
        "isOdd(n: long) -> bool",
        "args = [-3], returns = true",
        "struct Numbers { static int isOdd(long n); };\nint Numbers::isOdd(long n) { return n % 2; }",
    ),
    (
        "refuse(n: int) -> int",
        r#"args = [1], throws = "logic_error""#,
        "int refuse(int) { throw invalid_argument(\"no\"); }",
    ),
    (
        "copy(name: string) -> int",
        r#"args = ["in"], files = { in = "4" }, stdin = "3\n", stdout = "7", writes = { out = "7" }, returns = 7"#,
        "int copy(string_view name) { int a, b; cin >> a; ifstream(name.data()) >> b; static ofstream out(\"out\"); out << a + b; cout << a + b; return a + b; }",
    ),
];

#[test]
fn the_compiler_infers_the_types() {
    let headers = "iostream vector algorithm fstream list map optional set tuple unordered_map";
    let mut code: String = headers.split(' ').map(|name| format!("#include <{name}>\n")).collect();
    code += "using namespace std;\n#define Text 1\n";
    let mut rubric =
        format!("format = 1\ntitle = 'Types'\ntotal = {}\nlanguages = ['cpp']\n", SIGNATURES.len());
    let assignment = folder(&[]);
    for (at, (function, case, definition)) in SIGNATURES.iter().enumerate() {
        rubric += &format!(
            "[[problem]]\nid = 'p{at}'\npoints = 1\nfunction = '{function}'\n\
             group = [{{ id = 'all', points = 1, cases = '{at}.toml' }}]\n"
        );
        crate::support::write(
            assignment.path(),
            &format!("{at}.toml"),
            format!("cases = [{{ {case} }}]"),
        );
        code += &format!("{definition}\n");
    }
    crate::support::write(assignment.path(), "rubric.toml", rubric);
    let report = check(folder(&[("a.cpp", &code)]).path(), &assignment.path().join("rubric.toml"));
    for (at, (function, ..)) in SIGNATURES.iter().enumerate() {
        let found = problem(&report, &format!("p{at}"));
        assert!(found["score"] == 1 && found["flags"][0].is_null(), "{function}: {found:#}");
    }
}

#[test]
fn a_function_of_another_type_is_a_near_miss() {
    let half = calling("cpp", "half(x: float) -> float", "{ args = [3.0], returns = 1.5 }");
    for header in [
        "double half(int x)",
        "void half(double x)",
        "const char *half(double x)",
        "double half(double x, int y)",
    ] {
        half.mark("a.cpp", format!("{header} {{ throw 1; }}"))
            .scores(0.0)
            .flags(1)
            .says(&format!("a.cpp:1 defines {header}, but it must be double half(double x)."));
    }
    let method =
        half.mark("a.cpp", "class Solution { public: double half(double x) { return x / 2; } };");
    assert_eq!(method.scores(0.0).0["flags"][0]["suggested"], 10);
}

#[test]
fn a_function_that_a_macro_writes_is_called() {
    let code = "#define DEFINE(name) int name(int n) { return n * (n + 1) / 2; }\nDEFINE(triangle)";
    triangle("cpp", "").mark("a.cpp", code).perfect();
}

#[test]
fn a_name_of_the_students_meets_only_the_headers_that_they_include() {
    let uses = "int triangle(int n) { return n * (n + 1) / 2 + count + y1 + list; }";
    let own = format!("#include <iostream>\nusing namespace std;\nint count, y1, list;\n{uses}");
    triangle("cpp", "").mark("a.cpp", own).perfect();
    // The header comes too late to clash, and too late to serve.
    let late = "using namespace std;\nint size, data;\nint triangle(int n) { return n * (n + 1) / 2 + size + data; }\n#include <iostream>";
    let strict = triangle("cpp", "[language.cpp]\nflags = '-std=c++17'");
    strict.mark("a.cpp", late).perfect();
    strict
        .mark("a.cpp", "std::string s;\n#include <iostream>\nint triangle(int) { return 0; }")
        .scores(0.0)
        .says("a.cpp:1: error");
}

#[test]
fn code_of_another_standard_compiles() {
    let earlier = "#include <string>\nusing namespace std;\nint size;\nint triangle(int n) throw(int) { return n * (n + 1) / 2 + size; }";
    triangle("cpp", "").mark("a.cpp", earlier).perfect();
    let later = "#include <set>\nint triangle(int n) { return n * (n + 1) / 2 + std::set<int>().contains(n); }";
    triangle("cpp", "").mark("a.cpp", later).perfect();
}

#[test]
fn recursion_is_seen_in_templates_lambdas_and_constant_expressions() {
    let assignment = triangle("cpp", RECURSION);
    for code in [
        "template <class T> T triangle(T n) { return n ? n + triangle(n - 1) : 0; }",
        "constexpr int triangle(int n) { return n ? n + triangle(n - 1) : 0; }",
        "int triangle(int n) { auto go = [](auto self, int k) -> int { return k ? k + self(self, k - 1) : 0; }; return go(go, n); }",
        "int triangle(int n, int sum) { return n ? triangle(n - 1, sum + n) : sum; }\nint triangle(int n) { return triangle(n, 0); }",
    ] {
        assignment.mark("a.cpp", code).perfect();
    }
    let overload = "int triangle(int n, int m) { return n * m / 2; }\nint triangle(int n) { return triangle(n, n + 1); }";
    assignment.mark("a.cpp", overload).scores(7.0).flags(0);
}

#[test]
fn the_rules_that_forbid_follow_what_runs() {
    let rules = "require = [{ rule = 'no-loops', deduct = 1 }, \
        { rule = 'no-calls', names = ['accumulate', 'std::sort'], deduct = 2 }, \
        { rule = 'no-imports', names = ['numeric'], deduct = 4 }]";
    let assignment = triangle("cpp", rules);
    let sound = "int accumulate(int n) { return n * (n + 1) / 2; }\nint triangle(int n) { return accumulate(n); }\nint main() { for (;;) return 0; }";
    assignment.mark("a.cpp", sound).perfect();
    let broken = "#include <numeric>\n#include <vector>\n\
        struct Row { std::vector<int> all; Row(int n); };\nRow::Row(int n) { while (n) all.push_back(n--); }\n\
        int triangle(int n) { Row row(n); return accumulate(row.all.begin(), row.all.end(), 0); }";
    assignment.mark("a.cpp", broken).scores(3.0).flags(0);
}

#[test]
fn a_slip_has_a_suggested_score() {
    for code in [
        "struct Pair { int a; }\nint triangle(int n) { return n * (n + 1) / 2; }",
        "int triangle(int n) { return std::accumulate(&n, &n + 1, n * n) / 2; }",
        "#include <string>\nint triangle(int n) { string s; return n * (n + 1) / 2; }",
    ] {
        let flag = &triangle("cpp", "").mark("a.cpp", code).scores(0.0).0["flags"][0];
        assert_eq!((&flag["rule"], &flag["suggested"]), (&"slip".into(), &10.into()), "{code}");
    }
}

#[test]
fn a_program_reports_an_exception_and_a_missing_definition() {
    let assignment = adder("cpp", "");
    let throws = "#include <stdexcept>\nint main() { throw std::range_error(\"naïve\"); }";
    assignment.mark("a.cpp", throws).scores(0.0).says("range_error").says("naïve");
    assignment
        .mark("a.cpp", "int lost(int);\nint main() { return lost(1); }")
        .scores(0.0)
        .flags(0)
        .says("lost(int) is declared");
}

#[test]
fn provided_files_replace_a_students_copy() {
    let assignment = adder("cpp", "provided = ['course/console.h', 'course/console.cpp']")
        .with("course/console.h", "int read_number();")
        .with(
            "course/console.cpp",
            "#include <iostream>\nint read_number() { int n; std::cin >> n; return n; }",
        );
    let code = "#include <console.h>\n#include <iostream>\nint main() { std::cout << read_number() + read_number(); }";
    assignment.mark_all(&[("a.cpp", code), ("console.h", "not even C++")]).perfect();
}

#[test]
fn a_header_serves_either_language() {
    let header = ("sums.h", "int product(int n);");
    let both = |languages: &str| {
        let assignment = triangle("cpp", "");
        let rubric = std::fs::read_to_string(assignment.folder.path().join("rubric.toml")).unwrap();
        Assignment::with(assignment, "rubric.toml", &rubric.replace("['cpp']", languages))
    };
    let graded = "#include \"sums.h\"\nint triangle(int n) { return product(n) / 2; }";
    let product = "int product(int n) { return n * (n + 1); }";
    both("['c', 'cpp']").mark_all(&[header, ("a.cpp", graded), ("sums.cpp", product)]).perfect();
    both("['cpp', 'c']").mark_all(&[header, ("a.c", graded), ("sums.c", product)]).perfect();
    let template = "template <class T> T triangle(T n) { return n * (n + 1) / 2; }";
    both("['c', 'cpp']").mark("sums.h", template).perfect();
}

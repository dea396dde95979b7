//! Scenarios in C++: the shared suite, and the ways in which steps meet a student's files.

use super::suite::Dialect;
use crate::{Assignment, Marked, support};

const HEADER: &str = r#"#pragma once
#include <iostream>
#include <stdexcept>
#include <string>
struct Overdrawn : std::out_of_range { Overdrawn() : out_of_range("too much") {} };
enum class Standing { Owing = -1, Clear = 404 };
class Account {
public:
    static const int LIMIT = 9;
    explicit Account(int balance);
    virtual ~Account() {}
    virtual std::string kind() const { return "plain"; }
    void deposit(int sum);
    void withdraw(int sum);
    void statement() const;
    void ask();
    int interest() const;
    int balance() const { return held; }
    Standing standing() const { return held < 0 ? Standing::Owing : Standing::Clear; }
    static int opened() { return count; }
    friend std::ostream &operator<<(std::ostream &out, const Account &a) { return out << '$' << a.held; }
private:
    int held;
    static int count;
};
struct Savings : Account {
    Savings() : Account(1) {}
    ~Savings() { std::cout << "closed\n"; }
    std::string kind() const override { return "savings"; }
};
"#;

const BANK: &str = r#"#include "bank.h"
#include <ctime>
int Account::count = 0;
Account::Account(int balance) : held(balance) { count++; }
void Account::deposit(int sum) { held += sum; }
void Account::withdraw(int sum) { if (sum > held) throw Overdrawn(); held -= sum; }
void Account::statement() const { std::cout << "balance " << held << "\nend\n"; }
void Account::ask() { int sum; while (std::cin >> sum) deposit(sum); }
int Account::interest() const {
    return held / 50;
}
int main() { std::cout << "menu"; return std::cin.get(); }
"#;

const FEATURES: &str = r#"#include <map>
#include <memory>
#include <optional>
#include <vector>
case: inheritance and destructors
> std::unique_ptr<Account> a(new Savings);
> a->kind()
returns "savings"
> a.reset();
prints closed
> a
returns { null = true }
case: values
> Account::LIMIT
returns 9
> Account(5).standing()
returns "Clear"
> std::cout << Account(5)
prints $5
> std::map<std::string, std::vector<bool>>{{"a", {true}}}.at("a")
returns [true]
> std::make_pair('x', std::optional<double>(0.5))
returns ["x", 0.5]
case: exceptions by any of their names
> Account a(1);
> a.withdraw(2);
throws Overdrawn
> a.withdraw(2)
throws std::logic_error
> int never = std::vector<int>().at(0);
throws out_of_range
> throw 7;
throws int
> a.balance()
returns 1
"#;

scenario_suite!(Dialect {
    language: "cpp",
    files: &[("bank.h", HEADER), ("bank.cpp", BANK)],
    preamble: "#include \"bank.h\"",
    open: "Account a(100);",
    deposit: "a.deposit(50);",
    balance: "a.balance()",
    statement: "a.statement();",
    ask: "a.ask();",
    opened: "Account::opened()",
    overdraw: Some(("a.withdraw(500);", "out_of_range")),
    interest: "a.interest()",
    interest_body: "return held / 50;",
    wrong: "return 3;",
    crash: "return *(int *)nullptr;",
    exit: "exit(0);",
    slow: "for (auto start = time(0); time(0) < start + 20;) {} return 2;",
    mistyped: &[("interest() const", "interest(int) const")],
    features: FEATURES,
});

fn mark(keys: &str, scenario: &str, files: &[(&str, &str)]) -> Marked {
    Assignment::of_scenarios("cpp", keys, scenario).mark_all(files)
}

const COUNTER: &str = "#include <algorithm>\n#include \"counter.h\"\n\
    int twice(Counter &c) { c.tick(); return c.tick(); }\n\
    case: counts\n> Counter c;\n> twice(c)\nreturns 2\n\
    case: is named\n> std::stringstream out;\n> out << Counter().tick();\n> string(out.str())\nreturns \"1\"\n";

#[test]
fn a_class_is_found_whatever_its_file_and_namespace() {
    let class = "class Counter { int n = 0; public: int tick() { return ++n; } };\n";
    let beside_main = format!(
        "namespace hw {{ {class} }}\nint twice(hw::Counter &) {{ return 0; }}\nint main() {{}}"
    );
    mark("", COUNTER, &[("lab.cpp", &beside_main)]).perfect();
    // With no guard, a definition that is not inline, and a name that `<algorithm>` also has.
    let header = "using namespace std;\nint count;\nstruct Counter { int tick(); };\nint bump() { return ++count; }";
    let body = "#include \"counter.h\"\nint Counter::tick() { return bump(); }";
    mark("", COUNTER, &[("counter.h", header), ("counter.cpp", body)]).perfect();
}

const BOX: &str = "#include \"box.h\"\n\
    case: a\n> Box<int> b;\n> b.get()\nreturns 0\n\
    case: b\n> Box<int> b;\n> b.put(1);\n\
    case: c\n> Box<char> b;\n> b.get();\n> b.put('c');\n\
    case: d\n> Box<int> b;\n> b.clear();\n\
    case: e\n> Box<int> b;\n> b.check();\n";

#[test]
fn each_member_of_a_template_fails_alone_and_at_its_own_step() {
    let header = "#include <cassert>\ntemplate <class T> struct Box {\n    T item{};\n    T get();\n\
        void put(T more) { item.add(more); }\n    void clear();\n    void check() { assert(item); }\n};";
    let body = "#include \"box.h\"\ntemplate <class T> T Box<T>::get() { return item; }";
    mark("", BOX, &[("box.h", header), ("box.cpp", body)])
        .scores(2.0)
        .flags(0)
        .says("b.put(1);\nbox.h does not compile:\nbox.h:5: error: request for member 'add'")
        .says("b.clear();\nBox<int>::clear() is declared, but never defined")
        .says("box.h:7")
        .says("assert(item) failed");
}

#[test]
fn a_broken_class_costs_only_the_cases_that_use_it() {
    let scenario = "#include \"a.h\"\n#include \"b.h\"\n#include \"c.h\"\n\
        case: a\n> A().get()\nreturns 1\ncase: b\n> B().get()\nreturns 2\n\
        case: c\n> C().get()\nreturns 3\ncase: thrown\n> A().fail()\nreturns 1\n";
    let files = [
        (
            "a.h",
            "#include <vector>\nstruct A { int get() { return 1; }\nint fail() { return std::vector<int>().at(1); } };",
        ),
        ("b.h", "struct B { int get() { return 2 +; } };"),
        ("c.h", "struct C { int get(); };"),
        ("c.cpp", "#include \"c.h\"\n\nint C::get() { return 3 +; }"),
    ];
    mark("", scenario, &files).scores(2.5).says("b.h:1: error").says("a.h:3");
    mark("", scenario, &[files[0], files[2], files[3]]).scores(2.5).says("c.cpp:3: error");
}

#[test]
fn a_warning_in_a_step_is_not_the_students() {
    let flags = "[language.cpp]\nflags = '-std=c++11 -Wall -Wextra -Werror -pedantic'";
    let scenario =
        "#include \"a.h\"\ncase: a\n> int unused, one = 1;\n> size() == one\nreturns true\n";
    mark(flags, scenario, &[("a.h", "inline unsigned size() { return 1; }")]).perfect();
    mark(flags, scenario, &[("a.h", "inline unsigned size() { int x; return 1; }")])
        .scores(0.0)
        .says("a.h:1: error: unused variable");
}

#[test]
fn the_library_does_not_stand_in_for_the_students_class() {
    let scenario = "#include \"vector.h\"\ncase: a\n> vector<int> v;\n> v.size()\nreturns 0\n";
    let misnamed = "template <class T> struct Vec { int size() { return 0; } };";
    mark("", scenario, &[("vector.h", misnamed)]).scores(0.0).says("'vector' was not declared");
}

#[test]
fn classes_are_held_to_the_rules_of_design() {
    let rules = "require = [{ rule = 'private-fields', deduct = 1 }, \
        { rule = 'implements', names = ['Shape'], deduct = 2 }, { rule = 'no-loops', deduct = 4 }]";
    let scenario = "#include \"shapes.h\"\ncase: a\n> Square s(2);\n> s.area()\nreturns 4\n";
    let shapes = |opening: &str, start: &str| {
        let header = format!(
            "#pragma once\nstruct Shape {{ virtual int area() const = 0; }};\n\
             class Square {opening} struct Corner {{ int x; }}; int side;\n\
             public: static const int SIDES = 4; Square(int); int area() const; void unused(); }};"
        );
        let body = format!(
            "#include \"shapes.h\"\nSquare::Square(int s) {{ {start} }}\n\
             int Square::area() const {{ return side * side; }}\n\
             void Square::unused() {{ while (side) side--; }}"
        );
        mark(rules, scenario, &[("shapes.h", &header), ("shapes.cpp", &body)])
    };
    shapes(": public Shape {", "side = s;").perfect();
    shapes(": Shape { public:", "for (side = 0; side < s;) side++;")
        .scores(3.0)
        .says("Square.side")
        .says("Square does not implement or extend Shape");
}

#[test]
fn a_virtual_function_that_is_missing_is_named() {
    let scenario = "#include \"a.h\"\ncase: a\n> Square s;\n> s.area()\nreturns 4\n";
    let with = |member: &str| {
        let base = "struct Shape { virtual int area() const = 0; };";
        mark("", scenario, &[("a.h", &format!("{base} struct Square : Shape {{ {member} }};"))])
    };
    with("int area() const;").scores(0.0).flags(0).says("Square::area is declared, but never");
    with("int area() { return 4; }").says("does not override 'virtual int Shape::area() const'");
}

#[test]
fn flags_that_the_compiler_refuses_cost_no_marks() {
    let rubric = "format = 1\ntitle = 'Trial'\ntotal = 1\nlanguages = ['cpp']\n\
        language.cpp.flags = '-march=no-such-machine'\n[[problem]]\nid = 'p'\npoints = 1\n\
        group = [{ id = 'all', points = 1, cases = 'a.scenario' }]";
    let folder = support::folder(&[
        ("rubric.toml", rubric),
        ("a.scenario", "case: a\n> f()\nreturns 1\n"),
        ("work/a.cpp", "int f() { return 1; }"),
    ]);
    support::fairmark().current_dir(folder.path()).args(["check", "work"]).assert().code(2);
}

#[test]
fn one_operator_is_no_slip_for_another() {
    let header = "struct N { int n; };\nN operator+(N a, N b);\nbool operator==(N a, N b);\n";
    let code = "#include \"n.h\"\nN operator+(N a, N b) { return {a.n + b.n}; }\n";
    let cases = "#include \"n.h\"\ncase: a\n> (N{1} + N{2}).n\nreturns 3\n\
        case: b\n> (N{1} == N{1})\nreturns true\n";
    mark("", cases, &[("n.h", header), ("n.cpp", code)]).scores(5.0).flags(0);
}

//! The rules as scenarios meet them, from the rubric to the mark. `src/rules/object_tests.rs` has
//! the finer points.

use crate::{Assignment, support};

/// One class in one language.
struct Square {
    language: &'static str,
    provided: [&'static str; 2],
    steps: &'static str,
    work: [&'static str; 2],
    /// Each replaces some of the work's text.
    opening: [&'static str; 2],
    orphaning: [&'static str; 2],
}

const SQUARES: [Square; 4] = [
    Square {
        language: "java",
        provided: ["Shape.java", "abstract class Shape { public int uses; abstract int area(); }"],
        steps: "case: a\n> new Square(3).area()\nreturns 9",
        work: [
            "Square.java",
            "class Square extends Shape {\n private int side; Square(int s) { side = s; } int area() { return side * side; } }",
        ],
        opening: ["private", ""],
        orphaning: ["extends Shape", ""],
    },
    Square {
        language: "python",
        provided: ["shape.py", "class Shape:\n    uses = 0\n    def area(self): pass"],
        steps: "case: a\n> Square(3).area()\nreturns 9",
        work: [
            "square.py",
            "from shape import Shape\nclass Square(Shape):\n    def __init__(self, s): self._side = s\n    def area(self): return self._side ** 2",
        ],
        opening: ["_side", "side"],
        orphaning: ["(Shape)", ""],
    },
    Square {
        language: "cpp",
        provided: ["shape.h", "#pragma once\nstruct Shape { int uses; virtual int area() = 0; };"],
        steps: "#include \"square.h\"\ncase: a\n> Square(3).area()\nreturns 9",
        work: [
            "square.h",
            "#include \"shape.h\"\nclass Square : public Shape { private: int side; public: Square(int s) : side(s) {} int area() { return side * side; } };",
        ],
        opening: ["private", "public"],
        orphaning: [": public Shape", ""],
    },
    Square {
        language: "rust",
        provided: ["shape.rs", "pub trait Shape { fn area(&self) -> i32; }"],
        steps: "case: a\n> Square::new(3).area()\nreturns 9",
        work: [
            "square.rs",
            "use crate::shape::Shape;\npub struct Square { side: i32 }\nimpl Square { pub fn new(side: i32) -> Self { Self { side } } }\nimpl Shape for Square { fn area(&self) -> i32 { self.side * self.side } }",
        ],
        opening: ["{ side: i32 }", "{ pub side: i32 }"],
        orphaning: ["Shape for Square { fn", "Square { pub fn"],
    },
];

#[test]
fn a_public_field_and_a_missing_base_each_cost_their_deduction() {
    for Square { language, provided, steps, work: [name, work], opening, orphaning } in SQUARES {
        let rules = format!(
            "provided = ['{}']\nrequire = [{{ rule = 'private-fields', deduct = 1 }}, \
             {{ rule = 'implements', names = ['Shape'], deduct = 2 }}]",
            provided[0]
        );
        let assignment =
            Assignment::of_scenarios(language, &rules, steps).with(provided[0], provided[1]);
        assignment.mark(name, work).perfect();
        let wrong = work.replace(opening[0], opening[1]).replace(orphaning[0], orphaning[1]);
        let marked = assignment.mark(name, wrong).scores(7.0).flags(0);
        marked.says("Fields must be private: Square.side").says("Square does not implement");
    }
}

#[test]
fn a_doubt_or_a_name_that_is_not_there_costs_nothing() {
    let work = "import collections\nclass Bag(collections.UserList): pass";
    for (rule, words) in [
        ("'implements', names = ['Iterable']", "may implement Iterable through UserList"),
        ("'implements', names = ['Bog: Sized']", "there is no class Bog"),
        ("'private-fields', names = ['Bog']", "there is no class Bog"),
        ("'recursion', names = ['size']", "the cases reach no function of that name"),
    ] {
        let rules = format!("require = [{{ rule = {rule}, deduct = 2 }}]");
        let assignment =
            Assignment::of_scenarios("python", &rules, "case: a\n> len(Bag())\nreturns 0");
        assignment.mark("bag.py", work).scores(10.0).flags(1).says(words);
    }
}

#[test]
fn a_rule_that_cannot_apply_is_the_rubrics_error() {
    for (language, rule, words) in [
        ("c", "'private-fields'", "`private-fields` is about classes, and none is read in c"),
        ("racket", "'implements', names = ['a']", "none is read in racket"),
        ("java", "'implements'", "the rule requires nothing"),
        ("java", "'implements', names = ['A, B']", "`A, B` is not the name of a class"),
        ("java", "'no-loops', names = ['f']", "`no-loops` takes no `names`"),
    ] {
        let rules = format!("require = [{{ rule = {rule}, deduct = 2 }}]");
        let assignment = Assignment::of_scenarios(language, &rules, "case: a\n> f()\nreturns 0");
        let mut command = support::fairmark();
        let refusal = command.current_dir(assignment.folder.path()).args(["check", "."]).assert();
        let printed = String::from_utf8_lossy(&refusal.code(2).get_output().stderr).into_owned();
        assert!(printed.contains(words) && printed.contains("rubric.toml"), "{printed}");
    }
}

const CHAIN: &str = "from tools import depth
class Chain:
    def __init__(self, items):
        self._first = None
        for item in items:
            self._first = (item, self._first)
    def size(self):
        return SIZE
    def total(self):
        return TOTAL
    def _size(self, link):
        return 0 if link is None else 1 + self._size(link[1])
    def _total(self, link):
        return 0 if link is None else link[0] + self._total(link[1])
    def _items(self):
        link = self._first
        while link:
            yield link[0]
            link = link[1]
";

#[test]
fn recursion_is_watched_through_scenarios() {
    let steps = "case: a\n> chain = Chain([4, 5])\n> chain.size()\nreturns 2\n> chain.total()\nreturns 9\n\
        case: b\n> Chain([]).size()\nreturns 0";
    let requiring = |names: &str| {
        let rules = format!(
            "provided = ['tools.py']\nrequire = [{{ rule = 'recursion', deduct = 3{names} }}]"
        );
        let tools = "def depth(link): return 0 if link is None else 1 + depth(link[1])";
        Assignment::of_scenarios("python", &rules, steps).with("tools.py", tools)
    };
    let chain = |size: &str, total: &str| CHAIN.replace("SIZE", size).replace("TOTAL", total);
    let (size, total) = ("self._size(self._first)", "self._total(self._first)");
    let looping = "sum(self._items())";
    let (any, both) = (requiring(""), requiring(", names = ['size', 'Chain.total']"));
    any.mark("a.py", chain(size, looping)).perfect().says("Recursion ran in _size");
    any.mark("a.py", chain("depth(self._first)", looping)).scores(7.0).flags(0);
    any.mark("a.py", chain(&format!("0 * {size} + len(list(self._items()))"), looping))
        .scores(10.0)
        .flags(1);
    both.mark("a.py", chain(size, total))
        .perfect()
        .says("_size (a.py:11)")
        .says("_total (a.py:13)");
    both.mark("a.py", chain(size, looping)).scores(7.0).flags(0).says("total (a.py:9) never");
    // The only case that would recurse stops before it does.
    let stopping = chain(size, total).replace("(item, self._first)", "item.link");
    any.mark("a.py", stopping).scores(5.0).flags(1).says("may have stopped before it");
}

#[test]
fn a_named_method_may_recurse_in_an_overload_or_only_to_free_memory() {
    let rules =
        |name| format!("require = [{{ rule = 'recursion', names = ['{name}'], deduct = 3 }}]");
    let tree = "class Tree { int size(int n) { return size(n, 0); }\n\
        private int size(int n, int sum) { return n == 0 ? sum : size(n - 1, sum + 1); } }";
    let java = Assignment::of_scenarios(
        "java",
        &rules("size"),
        "case: a\n> new Tree().size(3)\nreturns 3",
    );
    java.mark("Tree.java", tree).perfect().says("Recursion ran in size (Tree.java:2)");
    java.mark("Tree.java", tree.replace("size(n, 0)", "n")).scores(7.0).flags(0);

    let steps = "struct link *make(int n);\nvoid clear(struct link *link);\n\
        case: a\n> struct link *chain = make(3);\n> chain != 0\nreturns 1\n> clear(chain);";
    let chain = "#include <stdlib.h>\nstruct link { struct link *next; };\n\
        struct link *make(int n) { if (!n) return 0; struct link *l = malloc(sizeof *l); l->next = make(n - 1); return l; }\n\
        void clear(struct link *l) { if (l) { clear(l->next); free(l); } }";
    let c = Assignment::of_scenarios("c", &rules("clear"), steps);
    c.mark("chain.c", chain).perfect();
    c.mark("chain.c", chain.replace("clear(l->next);", "")).scores(7.0).flags(0);
}

#[test]
fn a_loop_counts_only_where_the_scenarios_reach_it() {
    let rules = "provided = ['tools.py']\nrequire = [{ rule = 'no-loops', deduct = 3 }]";
    let assignment = Assignment::of_scenarios(
        "python",
        rules,
        "case: a\n> bag = Bag()\n> for _ in 'ab': len(bag)\n> len(bag)\nreturns 2",
    )
    .with("tools.py", "def two(): return len([x for x in 'ab'])");
    let bag = "from tools import two\nclass Bag:\n    def __len__(self): return two()\n\
        \x20   def __str__(self): return ''.join(x for x in 'ab')";
    assignment.mark("bag.py", bag).perfect();
    assignment.mark("bag.py", bag.replace("two()", "len(str(self))")).scores(7.0).says("bag.py:4");
}

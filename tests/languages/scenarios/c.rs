//! Scenarios in C: the shared suite, and the ways in which steps meet a student's files.

use super::suite::Dialect;
use crate::{Assignment, Marked, support};

const HEADER: &str = "#include <stdbool.h>\n\
    typedef struct { int balance; char owner[8]; int last[3]; unsigned frozen : 1; } Account;\n\
    enum standing { OWING = -1, CLEAR };\n\
    Account *open_account(int balance);\nvoid deposit(Account *a, int sum);\n\
    void statement(Account *a);\nvoid ask(Account *a);\nint opened(void);\n\
    int interest(Account *a);\nbool is_rich(Account *a);\nenum standing standing(int balance);\n";

const BANK: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include "bank.h"
static int count;
Account *open_account(int balance) {
    Account *a = malloc(sizeof *a);
    *a = (Account){balance, "Ann", {1, 2, 3}, 1};
    count++;
    return a;
}
void deposit(Account *a, int sum) { a->balance += sum; }
void statement(Account *a) { printf("balance %d\nend\n", a->balance); }
void ask(Account *a) { int sum; if (scanf("%d", &sum) == 1) deposit(a, sum); }
int opened(void) { return count; }
int interest(Account *a) {
    return a->balance / 50;
}
bool is_rich(Account *a) { return a->balance > 1000; }
enum standing standing(int balance) { return balance < 0 ? OWING : CLEAR; }
int main(void) { puts("menu"); return getchar(); }
"#;

const FEATURES: &str = r#"
static int calls;
static const char *counted(const char *text) { calls++; return text; }
case: numbers
> 1ULL << 63
returns { int = "9223372036854775808" }
> 0.1f
returns 0.1
> (unsigned char)200
returns 200
> standing(-5)
returns -1
case: members
> Account *a = open_account(5);
> is_rich(a)
returns false
> a != NULL
returns true
> a->owner
returns "Ann"
> a->owner[0]
returns "A"
> a->last
returns [1, 2, 3]
> a->frozen
returns 1
> *a
> deposit(a, 1) // It has no value.
> a->balance
returns 6
case: pointers
> (Account *)NULL
returns { null = true }
> counted(NULL)
returns { null = true }
> counted("a, b")
returns "a, b"
> calls
returns 2
case: blocks
> const char *words[] = {"x", "y"};
> for (int i = 0; i < 2; i++) {
.     puts(words[i]);
. }
prints x
prints y
> words
returns ["x", "y"]
"#;

const DIALECT: Dialect = Dialect {
    language: "c",
    files: &[("bank.c", BANK), ("bank.h", HEADER)],
    preamble: "#include \"bank.h\"",
    open: "Account *a = open_account(100);",
    deposit: "deposit(a, 50);",
    balance: "a->balance",
    statement: "statement(a);",
    ask: "ask(a);",
    opened: "opened()",
    overdraw: None,
    interest: "interest(a)",
    interest_body: "return a->balance / 50;",
    wrong: "return 3;",
    crash: "return **(int *volatile *)(a->balance - 100L);",
    exit: "exit(3);",
    slow: "while (clock() < 20 * CLOCKS_PER_SEC) {} return 2;",
    mistyped: &[("interest(Account *a)", "interest(Account *a, int years)")],
    features: FEATURES,
};

scenario_suite!(DIALECT);

/// Each case is worth a point. `more` ends the problem's table.
pub fn mark_in(language: &str, scenarios: &str, more: &str, files: &[(&str, &str)]) -> Marked {
    let points = scenarios.matches("case:").count();
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = {points}\nlanguages = ['{language}']\n[[problem]]\nid = 'p'\n\
         points = {points}\ngroup = [{{ id = 'g', points = {points}, cases = 'g.scenario' }}]\n{more}"
    );
    let folder = support::folder(&[("rubric.toml", &rubric), ("g.scenario", scenarios)]);
    Assignment { folder }.mark_folder(&support::folder(files))
}

#[track_caller]
pub fn passes_in(language: &str, scenarios: &str, more: &str, files: &[(&str, &str)]) -> Marked {
    mark_in(language, scenarios, more, files)
        .scores(scenarios.matches("case:").count() as f64)
        .flags(0)
}

const NODES: &str = "#include <stdlib.h>\n\
    typedef struct node { struct node *next; double size; } node;\n\
    static node *make(double size) { node *n = calloc(1, sizeof *n); n->size = size; return n; }\n\
    double half(double size) { return size / 2; }\n\
    int length(node *n) { return n ? 1 + length(n->next) : 0; }\n\
    void drop(node *n) {\n    free(n);\n}\n\
    int main(void) { return unwritten(make(1)); }\n";

#[test]
fn a_file_with_no_header_is_in_scope_whole() {
    let scenarios = "int length(int n) { return -n; }\n\
        case: a\n> make(3)->size\nreturns 3.0\n\
        case: b\n> half(3)\nreturns 1.5\n\
        case: the helper is the scenario's own\n> length(2)\nreturns -2\n\
        case: a header is found for the library\n> strlen(\"four\")\nreturns 4\n";
    passes_in("c", scenarios, "", &[("nodes.c", NODES)]);
}

#[test]
fn the_students_declarations_win_over_the_scenarios() {
    let scenarios = "typedef struct node { int size; struct node *next; } node;\n\
        node *make(int size);\nfloat half(int size);\nint absent(void);\n\
        case: a\n> make(3)->size\nreturns 3.0\ncase: b\n> half(3)\nreturns 1.5\n\
        case: c\n> half(1);\n> absent()\nreturns 0\n";
    mark_in("c", scenarios, "", &[("nodes.c", NODES)]).scores(2.0).says("absent is not defined");
}

#[test]
fn each_misfit_costs_only_its_case() {
    let scenarios = "static int weight(node *n) { return n->weight; }\n\
        case: a\n> half(3)\nreturns 1.5\n\
        case: b\n> int n = 1;\n> length(&n)\nreturns 1\n\
        case: c\n> length(7)\nreturns 1\n\
        case: d\n> weight(make(1))\nreturns 0\n\
        case: e\n> third(3)\nreturns 1\ncase: f\n> third(6)\nreturns 2\n\
        case: g\n> node *n = make(1);\n> drop(n);\n> drop(n);\n";
    let marked = mark_in("c", scenarios, "", &[("nodes.c", NODES)]).scores(1.0);
    let marked = marked.says("incompatible pointer type").says("makes pointer from integer");
    marked.says("no member named 'weight'").says("third is not defined").says("nodes.c:7");
}

#[test]
fn a_const_that_the_student_added_is_harmless() {
    let scenarios = "case: a\n> char *words[] = {\"x\"};\n> first(words)\nreturns \"x\"\n\
        case: b\n> int *numbers[] = {0};\n> first(numbers);\n";
    let code = "const char *first(const char **words) { return words[0]; }";
    mark_in("c", scenarios, "", &[("a.c", code)]).scores(1.0).says("first(numbers)");
}

#[test]
fn a_header_need_not_be_whole_or_guarded_or_handed_in() {
    let scenarios = "#include \"stack.h\"\n\
        case: a\n> stack s = {0};\n> push(&s, 1.5);\n> top(&s)\nreturns 1.5\n";
    let kind = "typedef struct { size_t count; double items[9]; } stack;\n";
    let code = "void push(stack *s, double x) { s->items[s->count++] = x; }\n\
        double top(stack *s) { return s->items[s->count - 1]; }\n";
    let prototypes = "void push(stack *, double);\ndouble top(stack *);\n";
    let including = format!("#include <stddef.h>\n#include \"stack.h\"\n{code}");
    let alone = format!("#include <stddef.h>\n{kind}{code}");
    let header = format!("{kind}{prototypes}");
    passes_in("c", scenarios, "", &[("stack.c", &including), ("stack.h", kind)]);
    passes_in("c", scenarios, "", &[("stack.c", &including), ("stack.h", &header)]);
    passes_in("c", scenarios, "", &[("stack.c", &alone), ("stack.h", &header)]);
    passes_in("c", scenarios, "", &[("stack.h", &alone)]);
    passes_in("c", scenarios, "", &[("stack.c", &alone)]);
}

#[test]
fn a_broken_file_costs_the_cases_that_use_it() {
    let scenarios = "#include \"both.h\"\n\
        case: a\n> one()\nreturns 1\ncase: b\n> two()\nreturns 2\ncase: c\n> abs(-3)\nreturns 4\n";
    let files = [
        ("both.h", "int one(void);\nint two(void);\nint abs(int);\n"),
        ("one.c", "#include \"both.h\"\nint one(void) { return 1; }\nint abs(int n) { return 4; }"),
        ("two.c", "#include \"both.h\"\nint two(void) { return 2 + nothing; }\n"),
    ];
    mark_in("c", scenarios, "", &files).scores(2.0).says("two.c:2");
}

#[test]
fn probes_watch_the_steps() {
    let scenarios = "case: a\n> node *n = make(1);\n> n->next = make(2);\n> length(n)\nreturns 2\n";
    let rule = "require = [{ rule = 'recursion', deduct = 1 }]";
    passes_in("c", scenarios, rule, &[("nodes.c", NODES)]);
    let looping = NODES.replace(
        "return n ? 1 + length(n->next) : 0;",
        "int all = 0; for (; n; n = n->next) all++; return all;",
    );
    mark_in("c", scenarios, rule, &[("nodes.c", &looping)]).scores(0.0);
    let many = "case: a\n> for (int i = 0; i < 200; i++) half(i);\n> half(4)\nreturns 2\n";
    mark_in("c", many, "limits = { steps = 100 }", &[("nodes.c", NODES)])
        .scores(0.0)
        .says("too-slow");
}

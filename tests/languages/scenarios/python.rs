//! Scenarios in Python.

use super::suite::Dialect;
use crate::Assignment;
use crate::RECURSION;

const BANK: &str = r#"import enum
from dataclasses import dataclass

class Overdrawn(ValueError):
    pass

class Kind(enum.Enum):
    PLAIN = 1
    SAVINGS = 2

@dataclass(frozen=True, order=True)
class Entry:
    amount: int

class Account:
    opened = 0
    kind = Kind.PLAIN

    def __init__(self, amount):
        Account.opened += 1
        self.entries = [Entry(amount)]

    @property
    def balance(self):
        return sum(entry.amount for entry in self)

    def deposit(self, amount):
        self.entries.append(Entry(amount))
        return self

    def withdraw(self, amount):
        if amount > self.balance:
            raise Overdrawn("too much")
        self.deposit(-amount)

    def statement(self):
        print("balance", self.balance)
        print("end")

    def ask(self):
        self.deposit(int(input("How much? ")))

    def interest(self):
        return self.balance // 50

    def __iter__(self):
        yield from self.entries

    def __add__(self, other):
        return Account(self.balance + other.balance)

    def __repr__(self):
        for _ in range(10**8):
            self.entries = []

class Savings(Account):
    kind = Kind.SAVINGS

trial = Account(int(input("Start with? ")))
trial.deposit(5)
print(Savings(1).balance)
Account(3).statement()
"#;

const FEATURES: &str = r#"
case: inheritance, operators and properties
> s = Savings(5)
> isinstance(s, Account)
returns true
> (s + opened_with(6)).balance
returns 11
> s.balance = 3
throws AttributeError

case: generators, dataclasses and enums
> items = iter(opened_with(1).deposit(2))
> next(items) < next(items)
returns true
> next(items)
throws StopIteration
> [Account(0).kind, Savings(0).kind]
returns ["PLAIN", "SAVINGS"]

case: a value's own printing is not the step's business
> a = Account(1)
> a.deposit(2)
> a.balance
returns 3

case: a class of the scenario's own
> class Generous(Account):
.     def deposit(self, amount):
.         return super().deposit(2 * amount)
> Generous(0).deposit(4).balance
returns 8
"#;

scenario_suite!(Dialect {
    language: "python",
    files: &[("my bank (1).py", BANK)],
    preamble: "from bank import Account\n\ndef opened_with(amount):\n    return Account(amount)\n",
    open: "a = Account(100)",
    deposit: "a.deposit(50)",
    balance: "a.balance",
    statement: "a.statement()",
    ask: "a.ask()",
    opened: "Account.opened",
    overdraw: Some(("a.withdraw(500)", "ValueError")),
    interest: "a.interest()",
    interest_body: "return self.balance // 50",
    wrong: "return 3",
    crash: "return self.entries[9]",
    exit: "raise SystemExit(3)",
    slow: "return sum(1 for _ in range(500_000_000))",
    mistyped: &[("def interest(self)", "def interest(self, rate)")],
    features: FEATURES,
});

#[test]
fn files_of_any_name_share_one_scope_and_trial_calls_leave_no_trace() {
    let cases = "import shapes\nfrom course import Shape\n\
        case: across files\n> shapes.Square(2).describe()\nreturns \"area 4\"\n\
        > isinstance(Circle(), Shape)\nreturns true\n\
        case: counting\n> tick()\nreturns 1\n\
        case: not counting\n> ticks\nreturns 0\n";
    let course = "class Shape:\n    def describe(self):\n        return f'area {self.area()}'\n";
    let square = "from course import Shape\nticks = 0\ndef tick():\n    global ticks\n    \
        ticks += 1\n    return ticks\nclass Square(Shape):\n    def __init__(self, side):\n        \
        self.side = side\n    def area(self):\n        return self.side ** 2\ntick()\ntick()\n";
    let circle = "import course\nclass Circle(course.Shape):\n    pass\ninput()\n";
    let shapes = Assignment::of_scenarios("python", "provided = ['course.py']", cases)
        .with("course.py", course);
    shapes.mark_all(&[("hw3.py", square), ("round.py", circle)]).perfect();
}

#[test]
fn a_scenario_takes_steps_and_is_watched_for_recursion() {
    let cases = "case: short\n> Chain().length(3)\nreturns 3\n\
        case: long\n> Chain().length(500)\nreturns 500\n";
    let chain =
        Assignment::of_scenarios("python", &format!("{RECURSION}\n[limits]\nsteps = 100"), cases);
    let code =
        "class Chain:\n    def length(self, n):\n        return n and 1 + self.length(n - 1)";
    chain.mark("chain.py", code).scores(5.0).flags(0).says("too-slow");
    chain.mark("chain.py", code.replace(" and 1 + self.length(n - 1)", "")).scores(7.0);
}

#[test]
fn a_step_that_is_not_valid_source_is_not_the_students_loss() {
    for (language, file, code) in
        [("python", "a.py", "def f():\n    return 1"), ("racket", "a.rkt", "(define (f) 1)")]
    {
        let marked = Assignment::of_scenarios(language, "", "case: broken\n> (f 1\nreturns 1\n")
            .mark(file, code);
        let marked = marked.flags(1).says("no fault of the submission");
        assert!(marked.0["score"].is_null(), "{:#}", marked.0);
    }
}

#[test]
fn a_package_may_import_its_own_files_in_any_way() {
    let cases = "case: a\n> isinstance(Savings(), Account)\nreturns true\n\
        case: b\n> a = Account()\n> isinstance(opened(1), type(a))\nreturns true\n";
    let steps = Assignment::of_scenarios("python", "", cases);
    let call = crate::calling("python", "count(n: int) -> int", "{ args = [1], returns = 1 }");
    for (folder, import, has_init) in [
        ("bank/", "from .account import Account", true),
        ("bank/", "from bank.account import Account", true),
        ("code/", "from . import account\nAccount = account.Account", false),
        ("", "from .account import Account", false),
    ] {
        let savings = format!(
            "{import}\nclass Savings(Account): pass\ndef opened(n): return Savings()\n\
             def count(n): return n * isinstance(opened(n), Account)"
        );
        let paths = ["account.py", "savings.py", "__init__.py"].map(|it| format!("{folder}{it}"));
        let texts = ["class Account: pass", &savings, "from .account import Account"];
        let files = paths.iter().map(String::as_str).zip(texts).take(2 + usize::from(has_init));
        let files: Vec<_> = files.collect();
        steps.mark_all(&files).perfect();
        call.mark_all(&files).perfect();
    }
}

#[test]
fn a_pasted_copy_of_a_provided_class_stands_for_it() {
    let course = "class Thing:\n    pass\n";
    let cases = "from course import Thing\ncase: a\n> isinstance(Van(), Thing)\nreturns true\n";
    let things = Assignment::of_scenarios("python", "provided = ['course.py']", cases);
    let things = things.with("course.py", course);
    things.mark("van.py", format!("{course}class Van(Thing): pass")).perfect();
    things.mark("van.py", format!("{course}class Van: pass")).scores(0.0);
}

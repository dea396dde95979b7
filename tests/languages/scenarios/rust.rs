//! Scenarios in Rust: the shared suite, values of every kind, and items in any module.

use super::c::{mark_in, passes_in};
use super::suite::Dialect;

const MAIN: &str = "mod bank;\nfn main() { println!(\"menu\"); }\n";

const BANK: &str = r#"use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
static OPENED: AtomicUsize = AtomicUsize::new(0);
struct Account { balance: i64 }
enum Refusal { TooMuch(i64) }
impl Account {
    fn new(balance: i64) -> Self { OPENED.fetch_add(1, Relaxed); Self { balance } }
    pub(self) fn deposit(&mut self, sum: i64) { self.balance += sum; }
    fn withdraw(&mut self, sum: i64) -> Result<(), Refusal> {
        if sum > self.balance { return Err(Refusal::TooMuch(sum)); }
        self.balance -= sum;
        Ok(())
    }
    fn statement(&self) { print!("balance {}\nend\n", self.balance); }
    fn ask(&mut self) {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        self.deposit(line.trim().parse().unwrap());
    }
    fn interest(&self) -> i64 {
        self.balance / 50
    }
}
fn opened() -> usize { OPENED.load(Relaxed) }
"#;

const FEATURES: &str = r#"
case: a panic does not end the case
> let mut items = vec![Account::new(1)];
> items[3].balance
throws panic
> let lost = items.remove(9);
throws panic
> items.len()
returns 1
case: showing moves nothing
> let name = String::from("Ann");
> name
returns "Ann"
> let a = Account::new(7);
> a
> (name + "e", a.balance)
returns ["Anne", 7]
case: a borrow outlives its step
> let (mut a, mut b) = (Account::new(1), Account::new(2));
> let mut chosen;
> chosen = &mut a;
> chosen = &mut b;
> chosen.deposit(5)
> b.balance
returns 7
case: a step's input is its own
> let mut a = Account::new(0);
> a.ask();
reads 1
reads 20
> a.ask();
reads 300
> a.balance
returns 301
"#;

const DIALECT: Dialect = Dialect {
    language: "rust",
    files: &[("src/main.rs", MAIN), ("src/bank.rs", BANK)],
    preamble: "use crate::bank::Account;",
    open: "let mut a = Account::new(100);",
    deposit: "a.deposit(50);",
    balance: "a.balance",
    statement: "a.statement();",
    ask: "a.ask();",
    opened: "opened()",
    overdraw: Some(("a.withdraw(500);", "TooMuch")),
    interest: "a.interest()",
    interest_body: "self.balance / 50",
    wrong: "3",
    crash: "None::<i64>.unwrap()",
    exit: "std::process::exit(3)",
    slow: "let start = std::time::Instant::now(); while start.elapsed().as_secs() < 20 {} 2",
    mistyped: &[("interest(&self)", "interest(&self, years: u8)")],
    features: FEATURES,
};

scenario_suite!(DIALECT);

const SHAPES: &str = r#"
mod deep { pub(crate) mod deeper {
    #[derive(Debug, Clone, Copy, PartialEq)]
    struct Point(i32, pub(super) i32);
    impl std::ops::Add for Point {
        type Output = Self;
        fn add(self, other: Self) -> Self { Point(self.0 + other.0, self.1 + other.1) }
    }
    trait Shape { fn area(&self) -> f64; fn twice(&self) -> f64 { 2.0 * self.area() } }
    impl Shape for Point { fn area(&self) -> f64 { 0.5 } }
    fn parse(text: &str) -> Result<Box<dyn Shape>, std::num::ParseIntError> {
        Ok(Box::new(Point(text.parse()?, 0)))
    }
} }
enum Light { Red, Green, Blinking { rate: u8 } }
struct Stack<T = u8> where T: Sized { items: Vec<T> }
impl<T> Stack<T> {
    fn new() -> Self { Stack { items: Vec::new() } }
    fn push(&mut self, item: T) { self.items.push(item) }
    fn pop(&mut self) -> Option<T> { self.items.pop() }
    fn iter(&self) -> impl Iterator<Item = &T> { self.items.iter().rev() }
}
type Result<T> = std::result::Result<T, ()>;
macro_rules! constant { ($name:ident) => { const $name: u8 = 3; } }
constant!(THREE);
#[cfg(test)] mod tests { struct Stack; }
"#;

#[test]
fn values_of_every_kind_are_shown_from_any_module() {
    let scenarios = r#"
use std::collections::HashMap;
use shapes::{Point, Stack};
use shapes::Light::*;
struct Square(f64);
impl Shape for Square { fn area(&self) -> f64 { self.0 * self.0 } }
fn checked(n: i32) -> Result<i32, String> { if n > 0 { Ok(n) } else { Err("low".into()) } }
case: operators and traits
> (Point(1, 2) + Point(3, 4)).1
returns 6
> Point(0, 0).twice() + Square(3.0).twice()
returns 19.0
> parse("1")
> parse("x")
throws ParseIntError
> checked(0)
throws Err
> checked(2)
returns 2
case: a later step settles the type
> let mut s = shapes::Stack::new();
> s.pop()
returns { null = true }
> s.push(Red); s.push(Light::Green);
> s.iter()
> s.iter().collect::<Vec<_>>()
returns [{ symbol = "Green" }, { symbol = "Red" }]
> s.pop()
returns "Green"
> s
> Blinking { rate: 2 };
case: the standard library
> 1.partial_cmp(&2)
returns "Less"
> let counts = HashMap::from([('a', THREE)]); counts
returns { map = [[{ char = "a" }, 3]] }
"#;
    passes_in("rust", scenarios, "", &[("main.rs", SHAPES)]);
}

#[test]
fn each_misfit_costs_only_its_case() {
    let scenarios = "struct Square;\n\
        impl Shape for Square { fn area(&self) -> f64 { 1.0 } fn sides(&self) -> u8 { 4 } }\n\
        case: a\n> THREE\nreturns 3\ncase: b\n> Square.sides()\nreturns 4\n\
        case: c\n> Point(1, 2).depth\nreturns 0\ncase: d\n> Queue::new();\n\
        case: e\n> let s = Stack::<u8>::new();\n> drop(s);\n> s.items.len()\nreturns 0\n";
    let marked = mark_in("rust", scenarios, "", &[("main.rs", SHAPES)]).scores(1.0);
    marked.says("`sides`").says("no field `depth`").says("`Queue`").says("moved value");
}

#[test]
fn a_library_a_program_and_a_lone_file_are_all_in_scope() {
    let files = [
        ("src/lib.rs", "mod inner;\npub fn one() -> u8 { 1 }"),
        ("src/inner.rs", "fn two() -> u8 { crate::one() + 1 }"),
        ("src/main.rs", "fn three() -> u8 { lab::one() + 2 }\nfn main() {}"),
        ("4 extra.rs", "fn four() -> u8 { 4 }\nfn main() {}"),
    ];
    passes_in(
        "rust",
        "case: a\n> [one(), two(), three(), four()]\nreturns [1, 2, 3, 4]\n",
        "",
        &files,
    );
}

#[test]
fn an_error_in_the_students_file_is_shown_at_their_line() {
    let files = [("a.rs", "fn one() -> u8 {\n    \"1\"\n}")];
    mark_in("rust", "case: a\n> one()\nreturns 1\n", "", &files).scores(0.0).says("a.rs:2");
}

#[test]
fn probes_watch_the_steps() {
    let scenarios = "case: a\n> sum(200)\nreturns 20100\n";
    let files = [("a.rs", "fn sum(n: u32) -> u32 { if n == 0 { 0 } else { n + sum(n - 1) } }")];
    passes_in("rust", scenarios, "require = [{ rule = 'recursion', deduct = 1 }]", &files);
    mark_in("rust", scenarios, "limits = { steps = 100 }", &files).scores(0.0).says("too-slow");
}

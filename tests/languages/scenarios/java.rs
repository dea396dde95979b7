//! Scenarios in Java.

use super::suite::Dialect;
use crate::Marked;
use crate::java_course::scenarios;

const ACCOUNT: &str = r#"package bank;

import java.util.*;

public class Account implements Iterable<Account.Entry>, Comparable<Account> {
    enum Kind { PLAIN, SAVINGS }
    record Entry(int amount, char sign) {}

    static final Scanner KEYS = new Scanner(System.in);
    static int opened;
    private final List<Entry> entries = new ArrayList<>();

    Account(int amount) {
        if (amount < 0) throw new IllegalArgumentException("negative");
        opened++;
        deposit(amount);
    }

    void deposit(int amount) { entries.add(new Entry(amount, amount < 0 ? '-' : '+')); }
    Kind kind() { return Kind.PLAIN; }
    long balance() { return entries.stream().mapToInt(Entry::amount).sum(); }
    void ask() { deposit(KEYS.nextInt()); }

    void withdraw(int amount) throws Overdrawn {
        if (amount > balance()) throw new Overdrawn();
        deposit(-amount);
    }

    void statement() { System.out.println("balance " + balance() + "\nend"); }

    long interest() {
        return balance() / 50;
    }

    public Iterator<Entry> iterator() { return entries.iterator(); }
    public int compareTo(Account other) { return Long.compare(balance(), other.balance()); }

    public static void main(String[] args) { new Account(KEYS.nextInt()).statement(); }
}

class Overdrawn extends Exception {}
"#;

const SAVINGS: &str = "package bank;
class Savings extends Account {
    Savings(int amount) { super(amount); }
    @Override Kind kind() { return Kind.SAVINGS; }
}";

const PREAMBLE: &str = "import java.util.*;
import java.util.function.*;

class Generous extends Account {
    Generous() { super(0); }
    @Override void deposit(int amount) { super.deposit(2 * amount); }
}
private <T extends Comparable<? super T>> T larger(T a, T b) { return a.compareTo(b) < 0 ? b : a; }
static String toString(Account account) { return \"holds \" + larger(account, new Generous()).balance(); }
";

const FEATURES: &str = r#"
case: inheritance, enums and generics
> Account s = new Savings(5);
> s.kind()
returns "SAVINGS"
> larger(s, new Account(3)) == s
returns true
> toString(s)
returns "holds 5"

case: iterators and records
> var a = new Generous();
> a.deposit(4)
> Iterator<Account.Entry> items = a.iterator();
> items.next().sign()
returns "+"
> items.next().amount()
returns 8
> items.next()
throws NoSuchElementException
> a
returns [[0, "+"], [8, "+"]]

case: lambdas, and variables that change
> Function<Integer, Account> open = Account::new;
> int n = 1; n++; n + 1
returns 3
> long later;
> later = open.apply(n).balance();
> LongSupplier twice = () -> { return 2 * later; }
> twice.getAsLong() // a comment;
returns 4
> (double) later / 8
returns 0.25

case: a declaration that throws, and a checked exception
> Account a = new Account(-1);
throws IllegalArgumentException
> Account a = new Account(1);
> a.withdraw(2)
throws bank.Overdrawn
> throw new Overdrawn();
throws Exception
> assert a.balance() == 2;
throws AssertionError

case: every kind of result of a call
> record Pair(Account left, boolean right) {}
> new Pair(new Account(1), true).right()
returns true
> Math.sqrt(0.25)
returns 0.5
> Float.parseFloat("0.1")
returns 0.1
> Byte.parseByte("-7")
returns -7
> new int[] {1, 2}.clone()
returns [1, 2]
"#;

scenario_suite!(Dialect {
    language: "java",
    files: &[("src/my bank (1).java", ACCOUNT), ("more/Savings.java", SAVINGS)],
    preamble: PREAMBLE,
    open: "Account a = new Account(100);",
    deposit: "a.deposit(50);",
    balance: "a.balance()",
    statement: "a.statement()",
    ask: "a.ask();",
    opened: "Account.opened",
    overdraw: Some(("a.withdraw(500);", "Overdrawn")),
    interest: "a.interest()",
    interest_body: "return balance() / 50;",
    wrong: "return 3;",
    crash: "return entries.get(9).amount();",
    exit: "System.exit(3); return 0;",
    slow: "long n = 0; for (long i = 0; i < 20_000_000_000L; i++) n ^= i; return n;",
    mistyped: &[("interest()", "interest(int rate)")],
    features: FEATURES,
});

#[track_caller]
fn never_says(marked: &Marked, words: &[&str]) {
    for words in words {
        assert!(!marked.0.to_string().contains(words), "`{words}` in {:#}", marked.0);
    }
}

#[test]
fn classes_are_found_in_any_package() {
    let assignment = scenarios(
        "",
        "import java.util.*;\nimport shop.*;\nimport shop.Stack;\nimport static shop.Prices.tax;\n\
         case: both\n> Stack s = new shop.Stack();\n> s.size + new List().size + tax(1)\nreturns 6\n\
         case: one\n> new Stack().pop()\nthrows shop.Empty\n",
    );
    let stack = "class Stack { int size = 1; void pop() { throw new Empty(); } }\n\
        class Empty extends RuntimeException {}";
    let prices = "class Prices { static int tax(int n) { return 3 * n; } }";
    for [a, b, c] in
        [["package shop;"; 3], [""; 3], ["package hw.two;"; 3], ["package a;", "package b;", ""]]
    {
        let list = format!("{c} class List {{ int size = 2; }}");
        let (stack, prices) = (format!("{a} {stack}"), format!("{b} {prices}"));
        let files = [("a/Stack.java", &*stack), ("b/Prices.java", &prices), ("c/Mine.java", &list)];
        assignment.mark_all(&files).perfect();
    }
}

#[test]
fn the_librarys_class_never_passes_for_one_that_is_missing() {
    let cases = "import java.util.*;\n\
        case: a\n> Stack<Integer> s = new Stack<>();\n> s.push(1);\n> s.pop()\nreturns 1\n";
    let mine = "class MyStack<T> { void push(T item) {} T pop() { return null; } }";
    for keys in ["", "module = 'Stack'"] {
        scenarios(keys, cases).mark("Stack.java", mine).scores(0.0).says("defines MyStack");
    }
    scenarios("", cases).mark("Hello.java", "class Hello {}").scores(0.0).says("no class Stack");
}

#[test]
fn a_reason_has_no_name_or_line_that_the_student_never_saw() {
    let assignment = scenarios(
        "",
        "import shapes.Square;\nint twice(Dot d) { return 2 * d.size(); }\n\
         class Boom extends RuntimeException {}\n\
         case: helper\n> Dot d = new Dot();\n> twice(d)\nreturns 2\n\
         case: class\n> Dot d = new Dot();\n> new Square()\n\
         case: made\n> new Dot();\n> new Boom(1)\n\
         case: private\n> new Dot().x\nreturns 1\n\
         case: cast\n> Object o = new Boom();\n> (Dot) o\n\
         case: fine\n> new Dot().area()\nreturns 0\n\
         case: also fine\n> new Dot() != null\nreturns true\n\
         case: again\n> Dot d = new Dot();\n> int d = 1;\n",
    );
    let marked = assignment
        .mark("Dot.java", "class Dot { private int x = 1; int area() { return 0; } }")
        .scores(2.5)
        .says("twice(d)\nThe test's own code does not compile")
        .says("cannot find class Square")
        .says("constructor Boom in class Boom cannot be applied")
        .says("x has private access in Dot")
        .says("class Boom cannot be cast to class Dot");
    never_says(&marked, &["Fairmark_", "fairmark$", "fairmark.", "loader"]);
}

#[test]
fn a_broken_class_costs_only_the_cases_that_name_it() {
    let assignment = scenarios(
        "",
        "int width() { return new Square().side; }\n\
         case: a\n> new Dot().side\nreturns 0\ncase: b\n> new Dot().side + width()\nreturns 2\n",
    );
    let dot = ("Dot.java", "class Dot { int side; }");
    assignment.mark_all(&[dot, ("Square.java", "class Square { int side = 2; }")]).perfect();
    let broken = ("Square.java", "class Square {\nint side = \"2\"; }");
    assignment.mark_all(&[dot, broken]).scores(5.0).says("Square.java:2: incompatible types");
}

#[test]
fn a_students_own_collection_neither_hangs_nor_misleads() {
    let code = r#"import java.util.*;
        class Ring extends AbstractCollection<Integer> {
            final int fault;
            Ring(int fault) { this.fault = fault; }
            public int size() { return 0; }
            public Iterator<Integer> iterator() {
                System.out.println("looking");
                if (fault == 1) throw new UnsupportedOperationException();
                return new Iterator<>() {
                    int n;
                    public boolean hasNext() { return n < (fault == 2 ? 50_000_000 : 2); }
                    public Integer next() { return n++; }
                };
            }
            static Object knot() {
                return new Object() {
                    public String toString() { long n = 0; while (n < 2_000_000_000L) n++; return ""; }
                };
            }
        }"#;
    let cases = "case: right\n> new Ring(0)\nreturns [0, 1]\n> System.out.println(1)\nprints 1\n\
        case: unjudged\n> new Ring(1)\n> new Ring(2)\n> Ring.knot()\n> new Ring(0).size()\nreturns 0\n";
    let judged = |fault: u8| {
        let cases = format!("{cases}case: judged\n> new Ring({fault})\nreturns []\n");
        let marked = scenarios("", &cases).mark("Ring.java", code);
        assert_eq!(marked.0["groups"][0]["passed"], 2, "{:#}", marked.0);
        marked
    };
    judged(1)
        .says("a Ring whose items cannot be listed (that threw UnsupportedOperationException)");
    judged(2).says("a Ring whose items cannot be listed (they never end)");
}

#[test]
fn a_method_that_is_not_static_is_a_near_miss() {
    let assignment = scenarios("", "case: a\n> Digits.sum(12)\nreturns 3\n");
    let marked = assignment.mark("Digits.java", "class Digits { int sum(int n) { return 3; } }");
    assert_eq!(marked.scores(0.0).flags(1).0["flags"][0]["suggested"], 10);
}

#[test]
fn probes_watch_a_scenario_as_they_do_a_call() {
    let rules =
        "require = [{ rule = 'recursion', deduct = 3 }]\n[limits]\ndepth = 50\nsteps = 5000";
    let assignment = scenarios(rules, "case: a\n> new Sum().to(9)\nreturns 45\n");
    let marked = |body: &str| {
        assignment.mark("Sum.java", format!("class Sum {{ int to(int n) {{\n{body} }} }}"))
    };
    marked("return n == 0 ? 0 : n + to(n - 1);").perfect();
    marked("return n * (n + 1) / 2;").scores(7.0);
    marked("return n == -99 ? 0 : to(n - 1);").scores(0.0).says("Sum.java:2");
    marked("for (int i = 0; i < 9999; i++) {} return 45;").scores(0.0).says("too-slow");
}

#[test]
fn a_flood_of_printing_is_no_doubt() {
    let code =
        "class Dog { void bark() { for (int i = 0; i < 500_000; i++) System.out.println(i); } }";
    let marked = scenarios("", "case: a\n> new Dog().bark()\nprints woof\n").mark("Dog.java", code);
    marked.scores(0.0).flags(0).says("printed more than");
}

#[test]
fn a_class_inside_another_answers_to_its_own_name() {
    let assignment = scenarios(
        "",
        "import java.util.*;\nimport java.util.Date;\n\
         static class Deep extends Stack { Deep() { push(7); } }\n\
         case: a\n> Stack s = new Deep();\n> s.top()\nreturns 7\n\
         case: b\n> new Date(5).getTime() + new Stack().top()\nreturns 5\n",
    );
    let code = "public class Main {\n  static class Date {}\n  static class Stack { int top;\n\
        void push(int n) { top = n; } int top() { return top; } } }";
    let other = ("Notes.java", "class Notes { void read() {} }");
    assignment.mark_all(&[("Main.java", code), other]).perfect();
    assignment.mark("Main.java", format!("package hw; {code}")).perfect();
    let apart = "class Stack { void push(int n) {} int top() { return 0; } }";
    assignment.mark_all(&[("Main.java", code), ("Stack.java", apart)]).scores(5.0);

    let counting = scenarios("", "case: a\n> new Counter().count\nreturns 0\n");
    for modifiers in ["", "private static"] {
        let code = format!("class Main {{\n{modifiers} class Counter {{ int count; }} }}");
        counting
            .mark("Main.java", code)
            .scores(0.0)
            .flags(1)
            .says("Main.java:2 has Counter inside");
    }
}

#[test]
fn a_stray_class_that_hides_the_librarys_goes_to_a_person() {
    let cases = "case: a\n> List<Day> days = List.of(new Day());\n> days.size()\nreturns 1\n";
    let files = [("Day.java", "class Day {}"), ("List.java", "class List { int head; }")];
    let marked = scenarios("", &format!("import java.util.*;\n{cases}")).mark_all(&files);
    marked.scores(0.0).flags(1).says("Your List hides java.util.List");
    scenarios("", &format!("import java.util.List;\n{cases}")).mark_all(&files).perfect();
}

#[test]
fn a_misspelt_method_of_an_interface_is_a_near_miss() {
    let cases = "case: a\n> new Bag().isEmpty()\nreturns true\n";
    let sized = "interface Sized { boolean isEmpty(); int size(); int sizes(); }";
    let assignment = scenarios("provided = ['Sized.java']", cases).with("Sized.java", sized);
    let code = "class Bag implements Sized { public int size() { return 0; }\n\
        public int sizes() { return 0; } @Override public boolean isEmtpy() { return true; } }";
    let marked = assignment.mark("Bag.java", code).scores(0.0).flags(1);
    assert_eq!(marked.says("Bag.java:2 defines isEmtpy").0["suggested"], 10);
    let unwritten =
        code.replace("isEmtpy", "isEmpty").replace("public int size() { return 0; }", "");
    assignment.mark("Bag.java", unwritten).scores(0.0).flags(0);
}

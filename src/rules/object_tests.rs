//! The rules on classes, and the others as scenarios meet them. In each row, what follows `|||` in
//! the code is a provided file. With no steps, the code is a program.

use super::forbidden::{Breaches, JudgedCode};
use super::implements::{self, Standings};
use super::trial::Finding::{self, *};
use super::trial::{TrialCases, searched};
use super::{no_calls, no_loops, no_recursion, private_fields};

type Row<'a> = (&'a str, &'a str, &'a str, Finding);

fn search(
    (language, code, steps, _): &Row,
    find: impl FnMut(&JudgedCode, &mut Breaches),
) -> Breaches {
    let files: Vec<_> = ["work", "provided/course"].into_iter().zip(code.split("|||")).collect();
    let cases = if steps.is_empty() { TrialCases::Program } else { TrialCases::Scenario(steps) };
    searched(language, &files, cases, find)
}

#[track_caller]
fn assert_rows(judge: impl Fn(&Row) -> Breaches, rows: &[Row]) {
    let is_wrong = |row: &&Row| Finding::from(judge(row)) != row.3;
    let wrong: Vec<_> =
        rows.iter().filter(is_wrong).map(|row| format!("{row:?}\n  {:?}", judge(row))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[rustfmt::skip]
fn fields() {
    let (java, python, rust) = ("A a = new A();\na.f()", "a = A()\na.f()", "let a = A::new();\na.f()");
    let cpp = "A a;\na.f()";
    assert_rows(|row| search(row, |code, found| private_fields::find(code, &[], found)), &[
        ("java", "class A { private int n, m; int f() { int k = 0; return k; } }", java, Clean),
        ("java", "class A { public int n; }", java, Breach),
        ("java", "class A { int n; int f() {} }", java, Breach),
        ("java", "class A { public final int n; A() { n = 1; } }", java, Breach),
        ("java", "class A { static int count; }", java, Breach),
        ("java", "class A { public static final int N = f(); final int most = 10; }", java, Clean),
        ("java", "class A { protected int n; }", java, Breach),
        ("java", "class A extends B {} abstract class B { protected int n; }", java, Doubt),
        ("java", "class A extends B {} class B { public int n; }", java, Breach),
        ("java", "class A extends B {} ||| class B { public int n; }", java, Clean),
        ("java", "record A(int n) implements I { } interface I { int N = 1; }", java, Clean),
        ("java", "class A { private E e; enum E { X; final int n = f(); } }", java, Clean),
        ("java", "class A<T> { private Link first; private class Link { T item; T get() {} } }", java, Clean),
        ("java", "class A { private Node first; } class Node { int item; Node next; Node() {} }", java, Clean),
        ("java", "class A { private Node first; } class Node { int item; int get() {} }", java, Doubt),
        ("java", "class A { private B b; } class B { int item; int get() {} }", java, Breach),
        ("java", "class A { } class Other { int item; int get() {} }", java, Clean),
        ("java", "class A { Object f() { return new Object() { int at; }; } }", java, Clean),
        ("java", "class A { public int n; }", "new A().n", Clean),
        ("java", "class A { int n; } ||| class D { int g(A a) { return a.n; } }", java, Clean),
        ("java", "class A { int n; int f() {} }", "", Breach),
        ("java", "class A { int x, y; }", "", Doubt),
        ("python", "class A:\n  MOST = 3\n  def __init__(self):\n    self._n = self.__m = n = 0", python, Clean),
        ("python", "class A:\n  def __init__(self):\n    self._n, self.m = 0, 0", python, Breach),
        ("python", "class A:\n  count = 0", python, Breach),
        ("python", "class A:\n  def f(self): pass\n  g = f", python, Clean),
        ("python", "class A:\n  def __init__(self): self.n = 0\n  @property\n  def n(self): pass\n  @n.setter\n  def n(self, v): self._n = v", "A().n", Clean),
        ("python", "class A:\n  def __init__(self): self.n = 0", "A().n", Breach),
        ("python", "class Node:\n  def __init__(self): self.next = None\nclass A:\n  def f(self): self._first = Node()", python, Clean),
        ("python", "@dataclass(frozen=True)\nclass A:\n  n: int", python, Clean),
        ("python", "class A(Enum):\n  red = 1", python, Clean),
        ("python", "from course import B\nclass A(B):\n  def f(self): self.n = 1|||class B:\n  def __init__(self): self.n = 0", python, Clean),
        ("rust", "pub struct A { n: u8, pub(self) m: u8 } impl A { pub fn f(&self) {} }", rust, Clean),
        ("rust", "struct A { pub(crate) n: u8 }", rust, Breach),
        ("rust", "pub struct A(u8, pub u8);", rust, Breach),
        ("rust", "pub struct A { first: Option<Box<Link>> } struct Link { pub n: u8 } impl Link { fn g(&self) {} }", rust, Clean),
        ("cpp", "class A { int n; public: static const int N = 1; int f(); };", cpp, Clean),
        ("cpp", "class A { public: int f(); int n; };", cpp, Breach),
        ("cpp", "struct A { int n; int f() { return n; } };", cpp, Breach),
        ("cpp", "struct Link { int n; Link *next; }; class A { Link *first; public: int f(); };", cpp, Clean),
        ("cpp", "template <class T> class A { struct Link { T n; T g() {} }; Link *first; public: int f(); };", "A<int> a;\na.f()", Clean),
        ("rust", "pub enum A { X { n: u8 } }", rust, Clean),
    ]);
}

#[test]
#[rustfmt::skip]
fn inheritance() {
    let required = |name: &str, rows: &[Row]| assert_rows(|row| {
        let mut standings = Standings::new();
        let mut breaches = search(row, |code, _| implements::gather(code, &[name.to_owned()], &mut standings));
        implements::judge(standings, true, &mut breaches);
        breaches
    }, rows);
    let (one, two) = ("new A()", "new A()\nnew B()");
    required("Shape", &[
        ("java", "class A implements Cloneable, course.Shape<A> {} ||| interface Shape<T> { int area(); }", one, Clean),
        ("java", "class A { int area() {} } ||| interface Shape { int area(); }", one, Breach),
        ("java", "class A { } // implements Shape\n||| interface Shape { int area(); }", one, Breach),
        ("java", "class A extends B {} ||| abstract class B implements Round {} interface Round extends Shape {}", one, Clean),
        ("java", "class A extends Widget { int area() {} } interface Shape { int area(); }", one, Breach),
        ("java", "class A extends Widget {}", one, Doubt),
        ("java", "class A implements Shape {} class B { int area() {} } interface Shape { int area(); }", two, Breach),
        ("java", "class A implements Shape {} class B { void draw() {} } interface Shape { int area(); }", two, Clean),
        ("java", "class A implements Shape {} class B { int area() {} } interface Shape { int area(); int side(); }", two, Doubt),
        ("java", "class A implements Shape {} class B { List<Shape> all; int area() {} } interface Shape { int area(); }", two, Clean),
        ("java", "class A implements Shape {} class B { A a; int area() { return a.area(); } } interface Shape { int area(); }", two, Breach),
        ("java", "class A { Shape[] all; int area() {} } interface Shape { int area(); }", one, Breach),
        ("python", "class A(Shape): pass\nclass B:\n  def area(self): return sum(s.area() for s in self.all)|||class Shape:\n  def area(self): pass", "A()\nB()", Clean),
        ("cpp", "class A : public Shape {}; class B { vector<unique_ptr<Shape>> all; int area(); }; ||| class Shape { virtual int area() = 0; };", "A a;\nB b;", Clean),
        ("java", "class A extends B {} class B extends A {} interface Shape {}", one, Breach),
        ("python", "from course import Shape as S\nclass A(S): pass|||class Shape: pass", "A()", Clean),
        ("python", "import course\nclass A(course.Shape[int], metaclass=M): pass|||class Shape: pass", "A()", Clean),
        ("python", "class A:\n  def area(self): pass|||class Shape(ABC):\n  def area(self): pass", "A()", Breach),
        ("python", "class A:\n  def area(self): pass|||class Shape(Protocol):\n  def area(self): pass", "A()", Clean),
        ("cpp", "class A : public geo::Shape<int> {}; ||| template <class T> class Shape {};", "A a;", Clean),
        ("cpp", "class A { public: int area(); }; ||| class Shape { virtual int area() = 0; };", "A a;", Breach),
        ("rust", "struct A<T>(T); impl<T> crate::Shape for A<T> {} trait Shape { fn area(&self); }", "A(1)", Clean),
        ("rust", "struct A; impl A { fn area(&self) {} } trait Shape { fn area(&self); }", "A", Breach),
        ("rust", "struct A; impl<T: Clone> Shape for T {} trait Shape { }", "A", Doubt),
    ]);
    required("B: java.lang.Comparable<B>", &[
        ("java", "class A implements Comparable<A> {} class B implements Runnable {}", two, Breach),
        ("java", "class A {} enum B {}", two, Clean),
    ]);
    required("Iterable", &[
        ("java", "class A<T> extends AbstractList<T> {}", one, Clean),
        ("java", "class A implements Iterable<B> {} class B {}", two, Clean),
        ("java", "class A implements Iterable<B> {} class B { It iterator() {} }", two, Breach),
        ("python", "class A:\n  def __iter__(self): pass", "A()", Clean),
        ("python", "class A(object):\n  def items(self): pass", "A()", Breach),
    ]);
    required("Exception", &[("python", "class A(KeyError): pass", "A()", Clean)]);
    required("std::clone::Clone", &[
        ("rust", "#[derive(Debug, Clone)]\n/// A.\n#[repr(C)]\nstruct A;", "A", Clean),
        ("rust", "#[derive(Clone)]\nstruct B;\nstruct A;", "A", Breach),
    ]);
}

#[test]
#[rustfmt::skip]
fn scenarios_are_held_to_what_they_reach() {
    let python = "class A:\n  def f(self): pass\n  def g(self):\n    while 1: pass\n  def __len__(self):\n    while 1: pass\n  def __add__(self, b):\n    while 1: pass";
    let java = "class A { A() {} A(int n) { for (;;); } int f() {} int f(int n) { for (;;); } public String toString() { for (;;); } }";
    let iterable = "class A { It iterator() { return new It(); } } class It { int next() { for (;;); } }";
    let rust = "struct A; impl A { fn new() -> A { A } fn f(&self) {} } impl Add for A { fn add(self, b: A) -> A { loop {} } }";
    let cpp = "struct N { N *next; }; class A { N *first; public: int f() { first = first->next; } A &operator=(const A &b) { for (;;); } A operator+(A b); };\
        A A::operator+(A b) { for (;;); } ostream &operator<<(ostream &out, const A &a) { for (;;); }";
    assert_rows(|row| search(row, |code, found| no_loops::find(code, &[], found)), &[
        ("python", python, "a = A()\ng = len([a.f() + 1])  # a.g()\nprint('a.g()')", Clean),
        ("python", python, "a = A()\na.g()", Breach),
        ("python", python, "a = A()\nlen(a)", Breach),
        ("python", python, "(A() + A()).f()", Breach),
        ("python", python, "a = A().f()\nb = pick(a)\nb + 1", Doubt),
        ("python", "class A:\n  def __init__(self):\n    while 1: pass", "A()", Breach),
        ("python", "class A:\n  def f(self): return len(self)\n  def __len__(self):\n    while 1: pass", "A().f()", Breach),
        ("python", "class A:\n  def f(self): pass\nclass B:\n  def f(self):\n    while 1: pass\na = [x for x in y]", "a = A()\na.f()", Clean),
        ("java", java, "A a = new A();\nfor (int i = 0; i < 3; i++) a.f();", Clean),
        ("java", java, "new A(1)", Breach),
        ("java", java, "new A().f(g(1, 2))", Breach),
        ("java", java, "A a = new A();\nSystem.out.println(a);", Breach),
        ("java", iterable, "A a = new A();\nfor (int n : a) {}", Breach),
        ("java", iterable, "A a = new A();\nfor (int n = 0; n < 3; n++) {}", Clean),
        ("java", "class A { A() { this(1); } A(int n) { for (;;); } }", "new A()", Breach),
        ("java", "class A extends B { A() {} } class B { B() { for (;;); } }", "new A()", Breach),
        ("java", "class A extends B { } ||| class B { int f() { for (;;); } }", "new A().f()", Clean),
        ("java", "class A extends B { int g() { for (;;); } } ||| abstract class B { int f() { return g(); } abstract int g(); }", "new A().f()", Breach),
        ("java", "class A { int f(int n) {} int f(String s) { for (;;); } }", "new A().f(1)", Doubt),
        ("rust", rust, "let a = A::new();\na.f()", Clean),
        ("rust", rust, "let a = A::new();\na + A::new()", Breach),
        ("rust", "struct A; impl Drop for A { fn drop(&mut self) { loop {} } }", "let a = A;", Breach),
        ("cpp", cpp, "A a;\nint n = 1;\na.f() + n", Clean),
        ("cpp", cpp, "A a;\nA b;\nb = a;", Breach),
        ("cpp", cpp, "A a;\n(a + a).f()", Breach),
        ("cpp", cpp, "A a;\nstd::cout << a;", Breach),
        ("cpp", "class A { ~A(); }; A::~A() { for (;;); }", "A a;", Breach),
        ("cpp", "class A { A(int n, int m) { for (;;); } };", "A a(1, 2);", Breach),
        ("c", "int f(struct s *a) { return 0; } int g(void) { for (;;); }", "struct s a = {0};\nf(&a) + a.g", Clean),
        ("c", "int f(struct s *a) { return g(); } int g(void) { for (;;); }", "f(0)", Breach),
        ("racket", "(define (empty-bag? b) (for ([x b]) x)) (define (bag) 1)", "(empty-bag? (bag))", Breach),
        ("racket", "(define (empty-bag? b) (for ([x b]) x)) (define (bag) 1)", "(define b (bag))", Clean),
    ]);
}

#[test]
#[rustfmt::skip]
fn handing_a_call_on_to_a_library_or_a_base_is_no_recursion() {
    assert_rows(|row| search(row, |code, found| no_recursion::find(code, &[], found)), &[
        ("java", "class A { List<A> items; int size() { return this.items.size(); } }", "new A().size()", Clean),
        ("java", "class A { A rest; int size() { return 1 + rest.size(); } }", "new A().size()", Doubt),
        ("java", "class A extends B { int f() { return super.f(); } } class B { int f() {} }", "new A().f()", Clean),
        ("java", "class A { int f(int n) { return f(n - 1); } }", "new A().f(1)", Breach),
        ("python", "class A(B):\n  def __init__(self):\n    super().__init__()\n    self._xs = []\n  def pop(self): return self._xs.pop()", "A().pop()", Clean),
        ("cpp", "class A { std::vector<int> xs; public: int size() { return xs.size(); } };", "A a;\na.size()", Clean),
        ("rust", "struct A { xs: Vec<u8> } impl A { fn len(&self) -> usize { self.xs.len() } }", "let a = A::new();\na.len()", Clean),
        ("rust", "struct A { rest: Box<A> } impl A { fn len(&self) -> usize { self.rest.len() } }", "let a = A::new();\na.len()", Doubt),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_provided_function_can_be_forbidden_and_may_call_what_is() {
    let names = ["Tools.sort".to_owned(), "Math.max".to_owned()];
    let tools = "class Tools { static void sort() {} static int most() { return Math.max(1, 2); } }";
    assert_rows(|row| search(row, |code, found| no_calls::find(code, &names, found)), &[
        ("java", &format!("class A {{ void f() {{ Tools.sort(); }} }} ||| {tools}"), "new A().f()", Breach),
        ("java", &format!("class A {{ void f() {{ Tools.most(); }} }} ||| {tools}"), "new A().f()", Clean),
    ]);
}

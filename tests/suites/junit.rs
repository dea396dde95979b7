use crate::support;
use crate::{Course, Marked, assert_has};

const COUNTER: &str = include_str!("../fixtures/junit/Counter.java");
const GAUGE: &str = include_str!("../fixtures/junit/Gauge.java");
const JUPITER: &str = include_str!("../fixtures/junit/JupiterTest.java");
const CLASSIC: &str = include_str!("../fixtures/junit/ClassicTest.java");
const HALF: &str = "return n / 2;";

/// `keys` are the problem's further ones.
fn course(keys: &str, files: &[(&str, &str)]) -> Course {
    let problem = format!("{keys}\ngroup = [{{ id = 'g', points = 10, suite = 'tests' }}]");
    Course::new("java", &problem, files).with_rubric_changed("cpu = 1", "cpu = 5, steps = 5000000")
}

fn counters(keys: &str, suite: &str) -> Course {
    let files = [("solution/Counter.java", COUNTER), ("solution/Gauge.java", GAUGE)];
    course(keys, &files).with("tests/CounterTest.java", suite)
}

/// Each test is worth half a point. It is blessed, to spare running the reference for each mark.
fn jupiter(keys: &str) -> Course {
    let course = counters(keys, JUPITER).with("tests/resources/typed.txt", "41\n");
    course.run("bless", 0);
    course
}

/// Each test is worth a point.
fn classic() -> Course {
    let course = counters("", CLASSIC)
        .with("solution/Counter.java", format!("package course; {COUNTER}"))
        .with("solution/Gauge.java", format!("package course; {GAUGE}"));
    course.run("bless", 0);
    course
}

fn changed(course: &Course, from: &str, to: &str) -> Marked {
    assert!(COUNTER.contains(from));
    course.mark(&[("Counter.java", &COUNTER.replace(from, to)), ("Gauge.java", GAUGE)])
}

fn before_half(course: &Course, code: &str) -> Marked {
    changed(course, HALF, &format!("{code} {HALF}"))
}

#[test]
fn a_failure_has_the_name_the_message_and_both_lines() {
    let course = jupiter("");
    changed(&course, HALF, HALF).perfect();
    let wrong = COUNTER.replace("Counter() {}", "Counter() { count = 0 / 0; }");
    let marked = course.mark(&[("Counter.java", &wrong), ("Gauge.java", GAUGE)]).scores(0.0);
    marked.says("threw ArithmeticException at Counter.java:4");
    changed(&course, "return count;", "return count == 0 ? 1 : count;")
        .scores(9.0)
        .says("It starts at zéro 😀 failed: a new counter ==> expected: <0> but was: <1>")
        .says("The test was at: assertEquals(0, counter.count(),");
}

#[test]
fn a_hang_an_exit_or_an_overflow_costs_its_own_test() {
    let trouble = "if (n == 2) System.exit(3); if (n == 6) return half(n); \
        if (n == 100 || n == 20) for (int i = 0; i < 900_000_000; i++);";
    before_half(&jupiter(""), trouble)
        .scores(8.0)
        .says("halves [1] 2, 1 called System.exit(3)")
        .says("halves [2] 6, 3 overflowed the stack at Counter.java:24")
        .says("made half of 20 was too slow")
        .says("halvesInTime() failed: it did not finish in the time that the test allows");
    before_half(&classic(), trouble).scores(7.0);
}

#[test]
fn a_full_heap_or_a_busy_thread_reaches_no_later_test() {
    let trouble = "if (n == 6) { var all = new long[99][1 << 20]; } \
        if (n == 2) new Thread(() -> { for (int i = 0; i < 900_000_000; i++); }).start();";
    let marked = before_half(&jupiter(""), trouble);
    assert!(marked.0["score"].as_f64() >= Some(9.0), "{:#}", marked.0);
    marked.says("halves [2] 6, 3 ran out of memory").never_says("halves [3]");
}

#[test]
fn what_is_missing_costs_only_the_tests_that_need_it() {
    for (course, [misspelt, without_gauge]) in [(jupiter(""), [7.5, 8.0]), (classic(), [6.0, 7.0])]
    {
        changed(&course, "half(", "halff(")
            .scores(misspelt)
            .flags(&["near-miss"])
            .suggests(10.0)
            .says("Counter.java:23 defines halff, but the name must be half");
        course.mark(&[("Counter.java", COUNTER)]).scores(without_gauge).says("find class Gauge");
        let broken = GAUGE.replace("return MOST;", "return most;");
        let marked = course.mark(&[("Counter.java", COUNTER), ("Gauge.java", &broken)]);
        marked.scores(without_gauge).says("Gauge.java does not compile");
    }
}

#[test]
fn a_set_up_is_spared_for_the_tests_that_use_none_of_what_it_lacks() {
    let course = jupiter("");
    let marked = changed(&course, "public Counter(int start)", "void reset(int start)");
    marked.scores(9.5).says("constructor Counter in class Counter cannot be applied");
    changed(&course, "int half(int n)", "int half(int n) throws Exception").scores(8.0);
}

#[test]
fn a_method_of_the_courses_interface_that_is_left_out_costs_only_its_tests() {
    let meter = "interface Meter { int read(); <T> void reset(java.util.Map<T, T> to); }";
    let gauge = "class Gauge implements Meter { public int read() { return 9; } RESET }";
    let reset = "public <T> void reset(java.util.Map<T, T> to) {}";
    let suite = "public class GaugeTest extends junit.framework.TestCase {
        public void testReads() { assertEquals(9, new Gauge().read()); }
        public void testResets() { new Gauge().reset(null); }
    }";
    let files = [("Meter.java", meter), ("tests/GaugeTest.java", suite)];
    let course = course("provided = ['Meter.java']", &files)
        .with("solution/Gauge.java", gauge.replace("RESET", reset));
    let marked = course.mark(&[("Gauge.java", &gauge.replace("RESET", ""))]).scores(5.0);
    marked.says("Gauge.java:1: Gauge lacks reset(java.util.Map<T,T>), which Meter requires.");
}

#[test]
fn code_that_is_only_late_for_a_tests_own_clock_is_flagged() {
    let suite = "import static org.junit.jupiter.api.Assertions.assertTimeout;
        class CounterTest {
            @org.junit.jupiter.api.Test
            void halves() { assertTimeout(java.time.Duration.ofSeconds(2), () -> Counter.half(2)); }
        }";
    let sleep = "try { Thread.sleep(2100); } catch (InterruptedException early) {}";
    before_half(&counters("", suite), sleep).scores(0.0).flags(&["left-out"]);
}

#[test]
fn one_class_of_tests_does_not_pay_for_anothers_set_up() {
    let suite = "import org.junit.jupiter.api.*;
        class CounterTest {
            Counter counter;
            Gauge gauge;
            @AfterEach void after() { if (gauge != null) gauge.read(); }
            @Nested class Empty {
                @BeforeEach void make() { counter = new Counter(); }
                @Test void counts() { Assertions.assertEquals(0, counter.count()); }
            }
            @Nested class Started {
                @BeforeEach void make() { counter = new Counter(5); }
                @Test void counts() { Assertions.assertEquals(5, counter.count()); }
            }
            public static class First extends junit.framework.TestCase {
                int half = Counter.half(2);
                public void testHalves() { assertEquals(1, half); }
            }
            public static class Second extends junit.framework.TestCase {
                public void testSums() { assertEquals(1, Counter.triangle(1)); }
            }
        }";
    let work = COUNTER
        .replace("public Counter(int start)", "void reset(int start)")
        .replace(HALF, "System.exit(4); return 0;");
    let marked = counters("", suite).mark(&[("Counter.java", &work)]).scores(5.0).flags(&[]);
    marked.says("testHalves called System.exit(4)");
}

#[test]
fn a_test_that_catches_everything_does_not_pass_without_its_method() {
    let suite = "import org.junit.jupiter.api.*;
        class CounterTest {
            void subtract() { new Counter().add(-1); }
            @Test void refuses() { Assertions.assertThrows(Throwable.class, this::subtract); }
            @Test void halves() { Assertions.assertEquals(1, Counter.half(2)); }
        }";
    changed(&counters("", suite), "void add(", "void grow(").scores(5.0);
}

#[test]
fn nothing_of_the_students_stands_in_for_the_suite_or_its_framework() {
    let forged =
        "System.err.println(\"\\n@fairmark {\\\"outcome\\\":\\\"returned\\\"}\"); return 0;";
    let assertions = "package org.junit.jupiter.api; public class Assertions {}";
    jupiter("")
        .mark(&[
            ("lab/Counter.java", &format!("package lab; {}", COUNTER.replace(HALF, forged))),
            (
                "Gauge.java",
                &format!("{GAUGE} class JupiterTest {{}} class Test {{ java.io.File file; }}"),
            ),
            ("CounterTest.java", "class CounterTest {}"),
            ("Assertions.java", assertions),
            ("junit-platform.properties", "junit.jupiter.conditions.deactivate=*"),
            ("resources/typed.txt", "5\n"),
        ])
        .scores(7.5)
        .flags(&[]);
}

#[test]
fn the_librarys_class_does_not_pass_for_the_students() {
    let suite = "import java.util.*;
        public class StackTest {
            @org.junit.Test public void empty() { org.junit.Assert.assertTrue(new Stack<>().isEmpty()); }
        }";
    let stack = "class Stack<T> { boolean isEmpty() { return true; } }";
    for keys in ["", "module = 'Stack'"] {
        let course =
            course(keys, &[("tests/StackTest.java", suite), ("solution/Stack.java", stack)]);
        course.mark(&[("Stack.java", &stack.replace("Stack", "Pile"))]).scores(0.0);
    }
}

#[test]
fn gradescopes_annotation_needs_no_jar() {
    let suite = "import com.gradescope.jh61b.grader.GradedTest;
        import org.junit.*;
        public class CounterTest {
            @Test @GradedTest(name = \"Halving\", max_score = 3)
            public void a() { Assert.assertEquals(1, Counter.half(2)); }
            @Test @GradedTest(name = \"Secret\", max_score = 1, visibility = \"hidden\")
            public void b() { Assert.assertEquals(1234, Counter.half(2468)); }
            @Test @GradedTest
            public void c() { Assert.assertEquals(6, Counter.triangle(3)); }
        }";
    let jgrade = suite
        .replace("com.gradescope.jh61b.grader", "com.github.tkutcher.jgrade.gradedtest")
        .replace("max_score", "points");
    for suite in [suite, &jgrade] {
        let marked = changed(&counters("", suite), HALF, "return 0;").scores(2.0);
        marked.says("Halving failed").says("Secret failed").never_says("1234");
    }
}

#[test]
fn the_recursion_rule_sees_what_the_tests_call() {
    let course = jupiter("require = [{ rule = 'recursion', deduct = 3 }]");
    changed(&course, HALF, HALF).perfect();
    changed(&course, "n == 0 ? 0 : n + triangle(n - 1)", "n * (n + 1) / 2").scores(7.0);
}

#[test]
fn a_missing_framework_is_an_error_unless_the_course_provides_it() {
    let suite = "public class CounterTest { @org.junit.Test public void a() { new Gauge(); } }";
    let course = counters("", suite);
    let check = |course: &Course| {
        let mut command = support::fairmark();
        command.current_dir(course.0.path()).env("FAIRMARK_JARS", course.0.path());
        let output = command.args(["check", "solution"]).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (code, printed) = check(&course);
    assert!(code > Some(1), "{printed}");
    assert_has(&printed, "apt-get install junit4");

    let jar = |name: &str| std::fs::read(format!("/usr/share/java/{name}.jar")).unwrap();
    let course = (course.with("lib/a.jar", jar("junit4")).with("lib/b.jar", jar("hamcrest")))
        .with_rubric_changed("group =", "provided = ['lib/a.jar', 'lib/b.jar']\ngroup =");
    let (code, printed) = check(&course);
    assert_eq!(code, Some(0), "{printed}");
}

#[test]
fn a_students_tests_meet_the_courses_class_and_not_their_own_copy() {
    let problem = "module = 'CounterTest'\ngroup = [{ id = 'g', points = 10, \
        student_tests = { right = 'solution', wrong = ['bugs/a', 'bugs/b'] } }]";
    let course = Course::new("java", problem, &[("solution/Counter.java", COUNTER)])
        .with_rubric_changed("cpu = 1", "cpu = 5")
        .with("bugs/a/Counter.java", COUNTER.replace(HALF, "return n / 3;"))
        .with("bugs/b/Counter.java", COUNTER.replace("count += amount", "count = amount"));
    let tests = "package mine;
        import org.junit.jupiter.api.*;
        class CounterTest {
            @Test void halves() { Assertions.assertEquals(3, Counter.half(6)); }
            @Test void usesAnExtra() { Counter.extra(); }
        }
        class Counter { static int half(int n) { return 3; } static void extra() {} }";
    course.mark(&[("CounterTest.java", tests)]).scores(5.0);
}

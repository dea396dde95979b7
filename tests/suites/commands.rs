//! Suites that the rubric's own commands build and run: GoogleTest, and a framework that is unknown.

use super::{BANK, Course, PYTEST, assert_has};

const TESTS: &str = r#"#include <gtest/gtest.h>
#include "stack.h"
TEST(Stack, StartsEmpty) { EXPECT_EQ(Stack().size(), 0); }
TEST(Stack, Grows) {
    Stack stack;
    stack.push(1);
    EXPECT_EQ(stack.size(), 1) << "one was pushed";
}
TEST(Stack, Pops) { Stack stack; stack.push(4); EXPECT_EQ(stack.pop(), 4); }
TEST(Stack, Peeks) { Stack stack; stack.push(7); EXPECT_EQ(stack.top(), 7); }
TEST(Stack, Clears) { Stack stack; stack.clear(); EXPECT_EQ(stack.size(), 0); }
TEST(Stack, DISABLED_Later) { FAIL(); }
"#;
const HEADER: &str = "#pragma once
class Stack {
    int items[9] = {};
    int count = 0;
public:
    int size();
    void push(int item);
    int pop();
    int top();
    void clear();
};
";
const STACK: &str = r#"#include "stack.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int Stack::size() { return count; }
void Stack::push(int item) { items[count++] = item; }
int Stack::pop() { return items[--count]; }
int Stack::top() { return items[count - 1]; }
void Stack::clear() { count = 0; }
"#;
const BUILD: &str = "build = 'g++ -Wall -Werror tests/stack_test.cpp {sources} -lgtest -lgtest_main -o t && echo done'";
const RUN: &str = "run = './t --gtest_output=xml:report.xml', report = 'report.xml'";

/// It has no reference until one is added, which spares a build.
fn stacks(keys: &str) -> Course {
    let group = format!("[[problem.group]]\nid = 'g'\npoints = 10\nsuite = {{ {keys} }}");
    let course = Course::new("cpp", &group, &[("tests/stack_test.cpp", TESTS)]);
    course
        .with_rubric_changed("reference = 'solution'", "")
        .with_rubric_changed("cpu = 1", "cpu = 1, wall = 1.5")
}

fn plain_stacks() -> Course {
    stacks(&format!("files = ['tests/stack_test.cpp'], {BUILD}, {RUN}"))
}

#[test]
fn a_students_names_main_tests_and_report_change_nothing() {
    let source = STACK.replace("stack.h", "MyStack.h") + "int main() { puts(\"mine\"); }\n";
    plain_stacks()
        .mark(&[
            ("lab/include/MyStack.h", HEADER),
            ("lab/src/MyStack (1).cpp", &source.replace("items[count - 1]", "0")),
            ("lab/stack_test.cpp", "#include <gtest/gtest.h>\nTEST(Stack, Peeks) {}\n"),
            (
                "report.xml",
                "<testsuite><testcase classname='Stack' name='Peeks' status='run'/></testsuite>",
            ),
        ])
        .scores(8.0)
        .flags(&[])
        .says("Stack.Peeks failed: Expected equality");
}

#[test]
fn a_hang_a_crash_or_a_forged_report_costs_its_own_test() {
    let makefile = "t: tests/stack_test.cpp src/stack.cpp\n\tg++ $^ -lgtest -lgtest_main -o $@\n\
                    check: t\n\t./t --gtest_output=xml:report.xml\n";
    let keys = "files = ['Makefile', 'tests/stack_test.cpp'], build = 'make', run = 'make check', report = 'report.xml'";
    let course =
        stacks(keys).with_rubric_changed("[[problem]]", "reference = 'solution'\n[[problem]]");
    let course = course
        .with("Makefile", makefile)
        .with("solution/stack.h", HEADER)
        .with("solution/stack.cpp", STACK);
    let forged = r#"fputs("<testsuite><testcase classname='Stack' name='Clears' status='run'/></testsuite>",
        fopen("report.xml", "w")); exit(0);"#;
    let source = STACK
        .replace("return count;", "return 0;")
        .replace("return items[--count];", "sleep(4); return 0;")
        .replace("return items[count - 1];", "abort();")
        .replace("count = 0;", forged);
    course
        .mark(&[("stack.h", HEADER), ("Stack.cpp", &source), ("Makefile", "check:\n\ttrue\n")])
        .scores(2.0)
        .flags(&[])
        .says("one was pushed\\nThe test was at: EXPECT_EQ(stack.size(), 1)")
        .says("Stack.Pops was too slow")
        .says("Stack.Peeks crashed: aborted")
        .says("Stack.Clears called exit(0)");
}

#[test]
fn a_function_that_is_never_defined_costs_the_tests_that_call_it() {
    let source = STACK.replace("void Stack::clear() { count = 0; }", "");
    let marked = plain_stacks().mark(&[("stack.h", HEADER), ("stack.cpp", &source)]);
    marked.scores(8.0).flags(&[]).says("Stack::clear() is declared, but is never defined");
}

#[test]
fn a_file_is_built_whatever_ending_it_has_and_one_that_cannot_be_is_flagged() {
    let (first, rest) = STACK.split_at(STACK.find("void Stack::clear").unwrap());
    let rest = format!("#include \"stack.h\"\n{rest}");
    let files = [("stack.h", HEADER), ("stack.cc", first), ("clearing.cc", &rest)];
    plain_stacks().with_rubric_changed("{sources}", "src/*.cpp").mark(&files).perfect();
    let marked = plain_stacks().with_rubric_changed("{sources}", "stack.cpp").mark(&files);
    marked.scores(8.0).flags(&["left-out"]).says("do not build clearing.cc");
}

#[test]
fn a_build_may_have_a_sanitizer() {
    let source =
        STACK.replace("return items[count - 1];", "int *p = new int(7); delete p; return *p;");
    let course = plain_stacks().with_rubric_changed("-Wall -Werror", "-fsanitize=address");
    let course = course.with("work/stack.h", HEADER).with("work/stack.cpp", source);
    let printed = course.run("check work --sandbox landlock", 1);
    assert_has(&printed, "4 of 5");
    assert_has(&printed, "heap-use-after-free");
}

#[test]
fn a_build_error_is_the_students_unless_a_tool_is_missing() {
    let source = STACK.replace("return count;", "return cuont;");
    let files = [("stack.h", HEADER), ("my stack.cpp", &source)];
    let keys = "files = 'tests/stack_test.cpp', build = ['g++', '-c', '{sources}']";
    stacks(&format!("{keys}, {RUN}")).mark(&files).scores(0.0).says("my stack.cpp:5: error:");
    let absent = TESTS.replace("gtest.h", "absent.h");
    for (course, words) in [
        (plain_stacks().with_rubric_changed("g++", "no-such-compiler"), "command not found"),
        (plain_stacks().with("tests/stack_test.cpp", absent), "not installed"),
    ] {
        let course = course.with("work/stack.h", HEADER).with("work/stack.cpp", STACK);
        assert_has(course.run("check work", 2), words);
    }
}

fn bank_by_command(more: &str) -> Course {
    let keys = format!(
        "{{ files = 'test_bank.py', run = '/usr/bin/python3 -m pytest --junitxml=out/report.xml', \
         report = 'out/report.xml'{more} }}"
    );
    let tests = &PYTEST[..PYTEST.find("class Test").unwrap()];
    Course::bank(tests, "").with_rubric_changed("'test_bank.py'", &keys)
}

#[test]
fn an_unknown_framework_goes_on_through_run_one_and_is_flagged_without() {
    let exiting = BANK.replace("raise ValueError('not positive')", "__import__('os')._exit(0)");
    let files = [
        ("doe_bank.py", exiting.as_str()),
        ("conftest.py", "raise SystemExit\n"),
        ("pytest.py", "fixture = 1\n"),
    ];
    bank_by_command("").mark(&files).scores(0.0).flags(&["left-out"]).says("ended early");
    let one = ", run_one = '/usr/bin/python3 -m pytest --junitxml=out/report.xml \"{classname}.py::{name}\" 2>&1'";
    bank_by_command(one).mark(&files).scores(7.5).flags(&[]).says("test_refuses called exit(0)");
    let failing = bank_by_command("").mark_bank("sum(self.entries)", "self.entries[-1]");
    failing.scores(7.5).flags(&[]).says("test_starts_empty failed at bank.py:11: IndexError");
}

#[test]
fn the_recursion_rule_asks_a_person() {
    let rule = "require = [{ rule = 'recursion', deduct = 3 }]\nlimits";
    let course = bank_by_command("").with_rubric_changed("limits", rule);
    course.mark(&[("bank.py", BANK)]).scores(10.0).flags(&["recursion"]);
}

#[test]
fn commands_that_cannot_work_are_the_rubrics_mistake() {
    let elsewhere = bank_by_command("").with_rubric_changed("--junitxml=out/report.xml", "");
    assert_has(elsewhere.run("check solution", 2), "`run` leaves no out/report.xml");
    let aimless = bank_by_command(", run_one = 'pytest'");
    assert_has(aimless.run("check solution", 2), "does not say which test");
}

//! Languages that a rubric defines by their commands.

use crate::support::fairmark;
use crate::{RECURSION, adder};

const CPP: &str = "[language.cpp]\nextensions = ['cpp', 'h']\n\
    build = 'g++ -o {out} {sources}'\nrun = '{out}'";

#[test]
fn cpp_is_built_and_run() {
    let adder = adder("cpp", CPP);
    let main = "#include <cstdio>\n#include \"sum.h\"\n\
        int main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let files = [
        ("main.cpp", main),
        ("sum.h", "int add(int, int);"),
        ("sum.cpp", "#include \"sum.h\"\nint add(int a, int b) { return a + b; }"),
        ("unrelated.cpp", "not C++"),
    ];
    adder.mark_all(&files).perfect();
    adder
        .mark("my sum-1.cpp", "int main() {\n  nope;\n}")
        .scores(0.0)
        .says("my sum-1.cpp:2: error:");
    adder.mark("a.cpp", "int main() {}").scores(0.0).says("wrong output");
}

#[test]
fn commands_may_name_files_outright() {
    let plain =
        "[language.cpp]\nextensions = 'cpp'\nbuild = 'g++ main.cpp -o main'\nrun = './main'";
    let right = "#include <cstdio>\nint main() { puts(\"7\"); }";
    adder("cpp", plain).mark("week 1/main.cpp", right).perfect();
    adder("cpp", plain)
        .mark("week 1/main.cpp", "nope")
        .scores(0.0)
        .says("week 1/main.cpp:1: error:");
    adder("cpp", &plain.replace("./main", "./other"))
        .mark("main.cpp", right)
        .flags(1)
        .says("no program");
    let shell = "[language.shell]\nextensions = 'sh'\nrun = 'sh add.sh'";
    adder("shell", shell).mark("add.sh", "echo 7").perfect();
}

#[test]
fn an_interpreter_needs_no_build() {
    let shell = "[language.shell]\nextensions = 'sh'\nrun = ['sh', '{main}']";
    adder("shell", shell).mark("add.sh", "read a b\r\necho $((a + b))\r\n").perfect();
}

#[test]
fn a_rule_that_cannot_be_judged_deducts_nothing() {
    let shell = "[language.shell]\nextensions = 'sh'\nrun = ['sh', '{main}']";
    for rule in [RECURSION, "require = [{ rule = 'no-loops', deduct = 3 }]"] {
        adder("shell", &format!("{rule}\n{shell}")).mark("a.sh", "echo 7").scores(10.0).flags(1);
    }
}

#[test]
fn a_missing_tool_is_not_the_students_fault() {
    let commands = "[language.x]\nextensions = 'x'\nrun = 'no-such-tool {main}'";
    let assignment = adder("x", commands).with("work/a.x", "7");
    let run =
        fairmark().current_dir(assignment.folder.path()).args(["check", "work"]).assert().code(2);
    assert!(
        String::from_utf8_lossy(&run.get_output().stderr).contains("no-such-tool is not installed")
    );
}

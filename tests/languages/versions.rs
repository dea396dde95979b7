//! Toolchains that are too old or do not work, neither of which may cost a student a mark.

use crate::support::{self, fairmark};
use crate::{Assignment, adder};

/// The exit code, and all that was printed.
fn outcome(assignment: &Assignment, words: &[&str]) -> (i32, String) {
    let output = fairmark().current_dir(assignment.folder.path()).args(words).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

#[track_caller]
fn ends_with(assignment: &Assignment, words: &[&str], code: i32, said: &str) {
    let (actual, printed) = outcome(assignment, words);
    assert!(actual == code && printed.contains(said), "exit code {actual}\n{printed}");
}

fn own_language(commands: &str) -> Assignment {
    adder("own", &format!("[language.own]\nextensions = 'sh'\n{commands}"))
}

fn with_reference(assignment: Assignment, name: &str, text: &str) -> Assignment {
    let rubric = std::fs::read_to_string(assignment.folder.path().join("rubric.toml")).unwrap();
    let rubric = format!("reference = 'model'\n{rubric}");
    assignment.with("rubric.toml", &rubric).with(&format!("model/{name}"), text)
}

#[test]
fn an_older_toolchain_is_an_error_in_the_set_up() {
    for (language, file) in [
        ("python", "a.py"),
        ("c", "a.c"),
        ("cpp", "a.cpp"),
        ("java", "A.java"),
        ("rust", "a.rs"),
        ("racket", "a.rkt"),
    ] {
        let assignment = adder(language, &format!("[language.{language}]\nversion = '999.1'"))
            .with(&format!("class/ada/{file}"), "main");
        let said = format!("needs {language} 999.1 or later, and this machine has");
        ends_with(&assignment, &["check", "class/ada"], 2, &said);
        if language == "python" {
            ends_with(&assignment, &["doctor"], 2, &said);
            ends_with(&assignment, &["grade", "class", "--out", "out"], 2, &said);
            let results = support::read_json(&assignment.folder.path().join("out/results.json"));
            assert_eq!(results["submissions"][0]["status"], "error");
        }
    }
    adder("python", "[language.python]\nversion = '3.9'").mark("a.py", "print(7)").perfect();
}

#[test]
fn a_rubrics_own_tool_is_asked_for_its_version() {
    own_language("run = 'bash {main}'\nversion = '3.2'").mark("a.sh", "echo 7").perfect();
    let newer = own_language("run = 'bash {main}'\nversion = '99'").with("work/a.sh", "echo 7");
    ends_with(&newer, &["check", "work"], 2, "this machine has GNU bash");
    let mute = own_language("run = 'false {main}'\nversion = '1'").with("work/a.sh", "echo 7");
    ends_with(&mute, &["check", "work"], 2, "does not give one");
}

#[test]
fn commands_that_fail_whatever_the_code_are_the_graders_fault() {
    for (commands, said) in [
        ("run = ['sh', '-c', 'cat /no/settings && sh {main}']", "cannot run"),
        ("run = ['sh', '-c', 'kill -SEGV $$']", "signal 11"),
        ("run = ['sh', '-c', 'no-such-tool {main}']", "exit code 127"),
        ("run = ['sh', '-c', 'echo no licence >&2; exit 1']", "no licence"),
        ("build = ['sh', '-c', 'kill -ABRT $$']\nrun = 'sh {main}'", "cannot build"),
        ("build = ['sh', '-c', 'cat /no/settings']\nrun = 'sh {main}'", "No such file"),
        ("build = 'false'\nrun = 'sh {main}'", "cannot build"),
    ] {
        ends_with(&own_language(commands).with("work/a.sh", "echo 7"), &["check", "work"], 3, said);
    }
}

#[test]
fn the_reference_shows_that_what_a_build_makes_cannot_start() {
    let commands = "[language.own]\nextensions = 'c'\nrun = '{out}'\nbuild = ['sh', '-c', \
        'cc -shared -o libgone.so -xc /dev/null && cc -o {out} {main} -Wl,--no-as-needed -L. -lgone']";
    let right = "int puts(const char *);\nint main(void) { puts(\"7\"); }";
    let assignment = adder("own", commands).with("work/a.c", right);
    assignment.mark("a.c", right).flags(1).says("lacks a library");
    ends_with(&with_reference(assignment, "a.c", right), &["check", "work"], 3, "libgone.so");
}

#[test]
fn a_tool_that_gets_through_only_an_empty_file_costs_no_mark() {
    let commands =
        "build = ['sh', '-c', 'test ! -s {main} || ! echo Internal error']\nrun = 'sh {main}'";
    let assignment = own_language(commands).with("work/a.sh", "echo 7");
    assert!(assignment.mark("a.sh", "echo 7").flags(1).0["score"].is_null());
    ends_with(
        &with_reference(assignment, "a.sh", "echo 7"),
        &["check", "work"],
        3,
        "Internal error",
    );
}

#[test]
fn a_students_failure_stays_their_own_whatever_it_looks_like() {
    let words = "sh: error while loading shared libraries: cannot execute: Permission denied";
    let plain = own_language("run = 'sh {main}'");
    plain.mark("a.sh", format!("echo '{words}' >&2; exit 127")).scores(0.0);
    plain.mark("a.sh", "kill -SEGV $$").scores(0.0).flags(0);
    let checked = own_language("build = 'bash -n {main}'\nrun = 'sh {main}'");
    checked.mark("a.sh", format!("echo ) {words}")).scores(0.0).flags(0).says("does not compile");
    let compiled = "[language.own]\nextensions = 'c'\nbuild = 'cc -o {out} {main}'\nrun = '{out}'";
    adder("own", compiled).mark("a.c", "int nothing;").scores(0.0).flags(0);
    adder("c", "").mark("a.c", "int main(void) { return 127; }").scores(0.0).flags(0);
}

/// The first two numbers of the version that `doctor` shows for the language.
fn installed(assignment: &Assignment, language: &str) -> (u32, u32) {
    let (_, printed) = outcome(assignment, &["doctor"]);
    let line = printed.lines().find(|line| line.split_whitespace().any(|word| word == language));
    let (_, major, minor) = lazy_regex::regex_captures!(r"(\d+)\.(\d+)", line.unwrap()).unwrap();
    (major.parse().unwrap(), minor.parse().unwrap())
}

#[test]
fn code_for_a_newer_toolchain_is_flagged_and_never_a_silent_zero() {
    let java = |body: &str| {
        format!(
            "import java.util.*;\nclass A {{ record P(int x) {{}}\npublic static void main(String[] a) {{ {body} }} }}"
        )
    };
    let samples = [
        (
            "java",
            (21, 0),
            "A.java",
            java("Object o = new P(7); if (o instanceof P(int x)) System.out.println(x);"),
        ),
        (
            "java",
            (21, 0),
            "A.java",
            java(
                "Object o = 7; switch (o) { case Integer i -> System.out.println(i); default -> {} }",
            ),
        ),
        (
            "java",
            (21, 0),
            "A.java",
            java("List<Integer> xs = List.of(7); System.out.println(xs.getFirst());"),
        ),
        ("java", (25, 0), "A.java", "void main() { IO.println(7); }".to_owned()),
        (
            "java",
            (25, 0),
            "A.java",
            "class A { void main() { System.out.println(7); } }".to_owned(),
        ),
        (
            "c",
            (13, 0),
            "a.c",
            "#include <stdio.h>\nint main(void) { int *p = nullptr; puts(p ? \"\" : \"7\"); }"
                .to_owned(),
        ),
        (
            "c",
            (13, 0),
            "a.c",
            "#include <stdio.h>\nint main(void) { constexpr int n = 7; printf(\"%d\\n\", n); }"
                .to_owned(),
        ),
        ("python", (3, 12), "a.py", "d = {'k': 7}\nprint(f\"{d[\"k\"]}\")".to_owned()),
        ("python", (3, 12), "a.py", "from itertools import batched\nprint(7)".to_owned()),
    ];
    for (language, since, name, code) in samples {
        let assignment = adder(language, "");
        let marked = assignment.mark(name, &code);
        if installed(&assignment, language) >= since {
            marked.perfect();
        } else {
            marked.says("newer-version");
        }
    }
}

#[test]
fn a_plain_mistake_or_a_chosen_version_raises_no_doubt_about_versions() {
    let newer = "int main(void) { int *p = nullptr; }";
    adder("c", "[language.c]\nflags = '-std=c99'").mark("a.c", newer).scores(0.0).flags(0);
    adder("python", "[language.python]\nversion = '3.9'")
        .mark("a.py", "from itertools import batched")
        .flags(0);
    adder("c", "")
        .mark("a.c", "/* constexpr int */ int main(void) { return nothing; }")
        .scores(0.0)
        .flags(0);
    adder("java", "")
        .mark("A.java", "class A { public static void main(String[] a) { a.getFirst(); } }")
        .scores(0.0)
        .flags(0);
    let own_list = "class MyList {}\nclass A { public static void main(String[] a) { new MyList().addFirst(\"(_)\"); } }";
    adder("java", "").mark("A.java", own_list).scores(0.0).flags(0);
}

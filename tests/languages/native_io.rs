//! C and Rust with the course's own code, and with calls that print, read and write files.

use super::{Assignment, RECURSION, calling, support, triangle};

const TALKS: &str = r#"
    { args = [2], stdin = "3\n4\n", stdout = "? ? total 7", returns = 7 },
    { args = [1], stdin = "5\n6\n", stdout = "? total 5", returns = 5 },
    { args = [1], stdin = "", stdout = "? total 0", returns = 0 },
    { args = [0], stdout = "total 0", returns = 0 },
    { args = [1], returns = 0 }"#;

const C_TALKER: &str = r#"#include <stdio.h>
int total(int count) {
    int sum = 0, next;
    while (count--) { printf("? "); if (scanf("%d", &next) == 1) sum += next; }
    printf("total %d", sum);
    return sum;
}"#;

const RUST_TALKER: &str = r#"fn total(count: u32) -> i32 {
    let mut sum = 0;
    for _ in 0..count {
        print!("? ");
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        sum += line.trim().parse().unwrap_or(0);
    }
    print!("total {sum}");
    sum
}"#;

#[test]
fn a_call_prints_and_reads_only_what_its_case_gives() {
    for (language, name, code) in [("c", "a.c", C_TALKER), ("rust", "a.rs", RUST_TALKER)] {
        let assignment = calling(language, "total(count: int) -> int", TALKS);
        assignment.mark(name, code).scores(8.0).says("waited for input");
        assignment.mark(name, code.replace("\"total ", "\"")).scores(0.0);
    }
}

#[test]
fn a_call_takes_a_long_input_and_a_flood_costs_its_case() {
    let cases = format!(
        "{{ args = [20000], stdin = \"{}\", returns = 20000 }}, \
         {{ args = [3000000], stdin = '', stdout = 'total 0', returns = 0 }}",
        "0001\\n".repeat(20000)
    );
    for (language, name, code) in [("c", "a.c", C_TALKER), ("rust", "a.rs", RUST_TALKER)] {
        let code = code.replace("? ", &"?".repeat(40));
        calling(language, "total(count: int) -> int", &cases)
            .mark(name, code)
            .scores(5.0)
            .says("output");
    }
}

/// The C leaves its file open.
#[test]
fn a_calls_files_are_complete_when_it_returns() {
    let cases = r#"{ args = ["in.txt"], files = { "in.txt" = "abc" }, writes = { "out.txt" = "3" } },
        { args = ["in.txt"], files = { "in.txt" = "" }, writes = { "out.txt" = "0" } }"#;
    let assignment = |language| calling(language, "measure(path: string)", cases);
    let c = "#include <stdio.h>\nvoid measure(char *path) { FILE *in = fopen(path, \"r\"); \
        fseek(in, 0, SEEK_END); fprintf(fopen(\"out.txt\", \"w\"), \"%ld\", ftell(in)); }";
    assignment("c").mark("a.c", c).perfect();
    let rust = "use std::fs;\nfn measure(path: &str) { \
        fs::write(\"out.txt\", fs::read(path).unwrap().len().to_string()).unwrap() }";
    assignment("rust").mark("a.rs", rust).perfect();
}

#[test]
fn a_program_reads_and_writes_bytes() {
    let cases = "{ stdin = { from = 'in.bin' }, stdout = { from = 'out.bin' }, stderr = 'done', \
        writes = { 'copy.bin' = { from = 'in.bin' } } }";
    let c = "#include <stdio.h>\nint main(void) { FILE *copy = fopen(\"copy.bin\", \"wb\"); \
        for (int c; (c = getchar()) != EOF;) { putc(c, copy); putchar(c ^ 1); } fputs(\"done\", stderr); }";
    let rust = "use std::io::*;\nfn main() { let mut all = Vec::new(); stdin().read_to_end(&mut all).unwrap(); \
        std::fs::write(\"copy.bin\", &all).unwrap(); \
        for c in all { stdout().write_all(&[c ^ 1]).unwrap(); } eprint!(\"done\"); }";
    for (language, name, code) in [("c", "a.c", c), ("rust", "a.rs", rust)] {
        let assignment = Assignment::new(language, "", cases);
        support::write(assignment.folder.path(), "in.bin", [0, 255, 13, 10, 200]);
        support::write(assignment.folder.path(), "out.bin", [1, 254, 12, 11, 201]);
        assignment.mark(name, code).perfect();
        assignment.mark(name, code.replace("^ 1", "| 1")).scores(0.0);
    }
}

#[test]
fn each_seed_gives_c_other_numbers() {
    let cases = "{ args = [], returns = { between = [1, 6] }, seeds = 30 }";
    let die =
        |sides| format!("#include <stdlib.h>\nint roll(void) {{ return rand() % {sides} + 1; }}");
    let assignment = calling("c", "roll() -> int", cases);
    assignment.mark("a.c", die(6)).perfect();
    assignment.mark("a.c", die(7)).scores(0.0);
}

fn with_c_library(assignment: Assignment) -> Assignment {
    let library =
        "#include \"course.h\"\nint plus(int a, int b) { return b ? plus(a + 1, b - 1) : a; }";
    assignment.with("lib/course.h", "int plus(int a, int b);").with("lib/course.c", library)
}

const C_LIBRARY: &str = "provided = ['lib/course.h', 'lib/course.c']";

#[test]
fn a_provided_header_is_found_either_way_and_its_recursion_is_not_the_students() {
    let assignment = with_c_library(triangle("c", &format!("{C_LIBRARY}\n{RECURSION}")));
    let recursive =
        "#include <course.h>\nint triangle(int n) { return n ? plus(n, triangle(n - 1)) : 0; }";
    assignment.mark_all(&[("work/a.c", recursive), ("work/course.h", "edited")]).perfect();
    let direct = "#include \"course.h\"\nint triangle(int n) { return plus(n * n, n) / 2; }";
    assignment.mark("a.c", direct).scores(7.0).flags(0);
}

#[test]
fn a_program_and_a_scenario_use_a_provided_library() {
    let code = "#include <course.h>\n#include <stdio.h>\n\
        int twice(int n) { return plus(n, n); }\nint main(void) { printf(\"%d\", twice(2)); }";
    let program = with_c_library(Assignment::new("c", C_LIBRARY, "{ stdin = '', stdout = '4' }"));
    program.mark("a.c", code).perfect();
    let steps = "#include <course.h>\ncase: a\n> plus(twice(2), 1)\nreturns 5\n";
    program.with_scenarios(steps).mark("a.c", code).perfect();
}

#[test]
fn a_provided_module_needs_no_mod_line() {
    let module =
        "pub fn plus(a: u32, b: u32) -> u32 { if b == 0 { a } else { plus(a + 1, b - 1) } }";
    let assignment = |rule| {
        triangle("rust", &format!("provided = ['course.rs']\n{rule}")).with("course.rs", module)
    };
    let direct = "fn triangle(n: u32) -> u32 { crate::course::plus(n * n, n) / 2 }";
    assignment(RECURSION).mark("a.rs", format!("mod course;\n{direct}")).scores(7.0).flags(0);
    assignment("").mark("a.rs", direct).perfect();
    let steps = "case: a\n> course::plus(triangle(2), 1)\nreturns 4\n";
    let scenario =
        Assignment::new("rust", "provided = ['course.rs']", "").with("course.rs", module);
    scenario.with_scenarios(steps).mark("a.rs", direct).perfect();
}

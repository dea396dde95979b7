//! A student's own data files lie in the working folder.

use crate::{Assignment, adder, calling};

const CALLS: &str = "{ args = [1], returns = 8 }, { args = [2], returns = 9 }";
const RUNS: &str = "{ stdin = '1', stdout = '8' }, { stdin = '2', stdout = '9' }";
const SEVEN: (&str, &str) = ("n.txt", "7\n");

fn calls(language: &str) -> Assignment {
    calling(language, "f(n: int) -> int", CALLS)
}

/// Each `f` reads the number and then overwrites it.
#[test]
fn they_are_there_afresh_for_each_case_in_every_language() {
    let languages = [
        (
            "python",
            "a.py",
            "def f(n):\n    n += int(open('n.txt').read())\n    open('n.txt', 'w').write('0\\n')\n    return n\nMAIN",
            "print(f(int(input())))",
        ),
        (
            "c",
            "a.c",
            "#include <stdio.h>\nint f(int n) { int k; FILE *p = fopen(\"n.txt\", \"r+\");\n\
             fscanf(p, \"%d\", &k); rewind(p); fputs(\"0\", p); fclose(p); return n + k; } MAIN",
            "int main() { int n; scanf(\"%d\", &n); printf(\"%d\", f(n)); }",
        ),
        (
            "java",
            "A.java",
            "import java.nio.file.*; class A { static int f(int n) throws Exception {\n\
             n += Integer.parseInt(Files.readString(Path.of(\"n.txt\")).trim());\n\
             Files.writeString(Path.of(\"n.txt\"), \"0\\n\"); return n; } MAIN }",
            "public static void main(String[] a) throws Exception {\n\
             System.out.print(f(new java.util.Scanner(System.in).nextInt())); }",
        ),
        (
            "rust",
            "a.rs",
            "fn f(n: i32) -> i32 { let k = std::fs::read_to_string(\"n.txt\").unwrap();\n\
             std::fs::write(\"n.txt\", \"0\\n\").unwrap(); n + k.trim().parse::<i32>().unwrap() } MAIN",
            "fn main() { let n = std::io::read_to_string(std::io::stdin()).unwrap();\n\
             print!(\"{}\", f(n.parse().unwrap())) }",
        ),
        (
            "racket",
            "a.rkt",
            "#lang racket\n(define (f n) (begin0 (+ n (file->value \"n.txt\"))\n\
             (display-to-file \"0\\n\" \"n.txt\" #:exists 'truncate)))\nMAIN",
            "(display (f (read)))",
        ),
    ];
    for (language, name, code, main) in languages {
        calls(language).mark_all(&[(name, &code.replace("MAIN", "")), SEVEN]).scores(10.0);
        let program = [(name, &*code.replace("MAIN", main)), SEVEN];
        Assignment::new(language, "", RUNS).mark_all(&program).perfect();
    }
    let shell = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{main}']";
    adder("shell", shell).mark_all(&[("a.sh", "cat n.txt"), SEVEN]).perfect();
}

#[test]
fn they_are_found_by_the_paths_that_worked_for_the_student() {
    for (path, file) in [
        ("'n.txt'", "hw/src/n.txt"),
        ("'n.txt'", "hw/n.txt"),
        ("'src/n.txt'", "hw/src/n.txt"),
        ("'./Data/N.TXT'", "hw/data/n.txt"),
        ("os.path.join('my data', 'level%d.map' % 1)", "hw/src/my data/level1.map"),
        ("os.path.dirname(__file__) + '/n.txt'", "hw/src/n.txt"),
        ("'numbers/' + os.listdir('numbers')[0]", "hw/src/numbers/a"),
        ("'seven.png'", "hw/src/seven.png"),
    ] {
        let code = format!("import os\nK = int(open({path}).read())\ndef f(n): return n + K");
        let files = [("hw/src/a.py", &*code), (file, "7"), ("n.txt", "0"), ("hw/old/n.txt", "0")];
        calls("python").mark_all(&files).perfect();
    }
    let rust = "fn f(n: i32) -> i32 { n + include_str!(\"n.txt\").trim().parse::<i32>().unwrap() }";
    calls("rust").mark_all(&[("a.rs", rust), SEVEN]).perfect();
    let java = "package p; class A { static int f(int n) {\n\
        return n + new java.util.Scanner(A.class.getResourceAsStream(\"n.txt\")).nextInt(); } }";
    calls("java").mark_all(&[("p/A.java", java), ("p/n.txt", "7")]).perfect();
}

#[test]
fn what_is_no_data_stays_out() {
    let code = "import os\nprint(*os.listdir())";
    let others = ["README.txt", "notes.md", "report.pdf", "old.c"].map(|name| (name, "#"));
    let files = [&[("a.py", code), SEVEN][..], &others].concat();
    Assignment::new("python", "", "{ stdin = '', stdout = 'n.txt' }").mark_all(&files).perfect();
}

#[test]
fn a_cases_files_win_and_a_stand_in_is_owned_up_to() {
    let given = "{ files = { 'n.txt' = '1' }, stdout = '1' }";
    let code = "try: print(open('n.txt').read())\nexcept OSError: print('none')";
    let expecting = |answer: &str| {
        let cases = format!("{given}, {{ stdin = '', stdout = '{answer}' }}");
        Assignment::new("python", "", &cases).mark_all(&[("a.py", code), SEVEN])
    };
    expecting("7").perfect();
    expecting("none").scores(5.0).flags(1).says("own n.txt was in the folder");
}

#[test]
fn a_file_that_the_code_cannot_have_is_flagged_if_points_are_lost() {
    let reading = |path: &str| format!("def f(n): return n + int(open(r'{path}').read(1))");
    for path in [r"C:\Users\me\n.txt", "../n.txt"] {
        let files = [("src/a.py", &*reading(path)), SEVEN];
        calls("python").mark_all(&files).scores(0.0).flags(1).says("n.txt was handed in, but");
    }
    for path in ["n.obj", "build/n.txt"] {
        let marked = calls("python").mark_all(&[("a.py", &reading(path)), (path, "7")]);
        marked.scores(0.0).flags(1).says("was not kept as a data file");
    }
    let large = "7".repeat(17 << 20);
    let marked = calls("python").mark_all(&[("a.py", &reading("n.txt")), ("n.txt", &large)]);
    marked.scores(0.0).flags(1).says("at most 200 data files and 16 MB");
    let wrong = [("a.py", &*reading("n.txt")), ("n.txt", "5"), ("big.csv", &large)];
    calls("python").mark_all(&wrong).scores(0.0).flags(0);
}

#[test]
fn a_file_that_is_sought_elsewhere_is_flagged_but_not_one_in_a_comment() {
    let reading = |path: &str| format!("import os\ndef f(n): return n + int(open({path}).read())");
    for path in ["'n.txt'", "os.path.dirname(os.path.dirname(__file__)) + '/data/n.txt'"] {
        let files = [("src/a.py", &*reading(path)), ("data/n.txt", "7")];
        let marked = calls("python").mark_all(&files).scores(0.0).flags(1);
        marked.says("data/n.txt was handed in, but is not where the code looked for it");
    }
    calls("python").mark_all(&[("a.py", &reading("'other.txt'")), SEVEN]).scores(0.0).flags(0);
    let wrong = reading("'n.txt'") + " + 1  # open('C:/Users/me/n.txt')\nUSAGE = './prog'";
    let files = [("a.py", &*wrong), SEVEN, ("build/prog", "")];
    calls("python").mark_all(&files).scores(0.0).flags(0);
    let logs = "def f(n):\n    open(__file__ + '.log', 'w')\n    return n + 7";
    calls("python").mark("a.py", logs).scores(0.0).flags(1).says("is read-only");
}

#[test]
fn a_download_may_have_numbered_the_file() {
    let code = ("a.py", "def f(n): return n + int(open('n.txt').read())");
    calls("python").mark_all(&[code, ("n-1.txt", "7")]).perfect();
    calls("python").mark_all(&[code, ("n (1).txt", "0"), SEVEN]).perfect();
}

#[test]
fn top_level_code_may_write_the_file_or_move_to_its_folder() {
    let reads = "def f(n): return n + int(open('n.txt').read())";
    let writes = format!("with open('n.txt', 'w') as out:\n    out.write('7')\n{reads}");
    calls("python").mark("a.py", writes).perfect();
    let moves = format!("import os\nos.chdir('data')\n{reads}");
    calls("python").mark_all(&[("a.py", &moves), ("data/n.txt", "7")]).perfect();
}

#[test]
fn the_named_file_is_among_many_and_takes_none_of_the_scratch_limit() {
    let names: Vec<_> = (0..300).map(|n| format!("{n}.txt")).collect();
    let large = "7".repeat(3 << 20);
    let code = "def f(n):\n    open('out', 'w').write('x' * 900_000)\n    \
        return n + int(open('n.txt').read(1))";
    let mut files = vec![("a.py", code), ("n.txt", &large)];
    files.extend(names.iter().map(|name| (name.as_str(), "0")));
    let keys = "function = 'f(n: int) -> int'\nlimits = { scratch = 1 }";
    Assignment::new("python", keys, CALLS).mark_all(&files).perfect();
}

#[test]
fn a_changed_file_is_not_answered_from_the_cache() {
    let code = "def f(n): return n + int(open('n.txt').read())";
    let assignment = calls("python").with("class/al/a.py", code);
    let home = assignment.folder.path();
    let scores = ["7", "6"].map(|number| {
        crate::support::write(home, "class/al/n.txt", number);
        let mut command = crate::support::fairmark();
        command.current_dir(home).args(["grade", "class", "--out", "out"]).assert().success();
        crate::support::read_json(&home.join("out/results.json"))["submissions"][0]["score"].clone()
    });
    assert_eq!(scores, [10, 0]);
}

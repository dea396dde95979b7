//! Reading the keys for provided files, input and output, randomness, extra credit and versions.

use crate::{Assignment, assert_has, support};
use std::fs::{self, File};

const ONE: &str = "def f(n):\n    return 1\n";
const CASES: &str = "cases = [{ args = [1], returns = 1 }]";

fn calling(problem: &str, cases: &str) -> Assignment {
    Assignment::of_calls("f(n: int) -> int", problem, ONE, cases)
}

#[test]
fn a_case_with_a_mistaken_key_gets_its_line_and_cause() {
    let assignment = calling("", "");
    assignment.write("a.bin", [0, 1, 2]);
    for (keys, cause) in [
        ("args = [1], stdin = 'a'", "the case has no `returns`"),
        ("args = [1], returns = 1, stderr = ''", "only a program has"),
        ("args = [1], stdout = { from = 'a.bin' }", "this file is binary"),
        ("args = [1], returns = 1, stdin = { from = 'a.bin' }", "this file is binary"),
        ("stdout = { from = 'a.bni' }", "did you mean `a.bin`?"),
        ("stdout = { from = 'new/answer.txt' }", "fairmark bless"),
        ("stdout = { form = 'a.bin' }", "{ from = \"path\" }"),
        ("writes = { out.csv = 'a' }", "needs quotes"),
        ("writes = { '../out' = 'a' }", "not a name inside"),
        ("writes = { a = '', 'a/b' = '' }", "both a file and a folder"),
        ("stdout = '', exit_code = 'non-zero'", "\"nonzero\""),
        ("args = [1], returns = 1, draws = [1.0]", "not including 1"),
        ("args = [1], returns = 1, draws = [nan]", "not NaN"),
        ("args = [1], returns = 1, seeds = 5000", "from 1 to 1000"),
        ("args = [1], returns = 1, seeds = 5, varies = 5", "not both"),
    ] {
        assignment.write("cases.toml", format!("cases = [\n  {{ {keys} }},\n]\n"));
        assert_has(&assignment.run("check reference", 2), &["cases.toml:2:", cause]);
    }
}

#[test]
fn a_provided_file_that_is_missing_or_too_large_gets_its_line() {
    let assignment = calling("", CASES);
    for (name, megabytes) in [("huge.dat", 4096), ("two/a.dat", 20), ("two/b.dat", 20)] {
        assignment.write(name, "");
        File::create(assignment.0.path().join(name)).unwrap().set_len(megabytes << 20).unwrap();
    }
    assignment.write("long.py", "x = 1\n".repeat(400_000));
    assignment.write("a/lib.py", "A = 1");
    assignment.write("b/lib.py", "B = 1");
    let rubric = assignment.read("rubric.toml");
    for (listed, cause) in [
        ("'a/lbi.py'", "did you mean `lib.py`?"),
        ("'huge.dat'", "huge.dat is too large: the limit is 32 MB"),
        ("'two'", "the limit is 500 files and 32 MB in all"),
        ("'long.py'", "the provided source is too large"),
        ("'a', 'b'", "two provided files are called `lib.py`"),
        ("'.'", "holds the rubric"),
    ] {
        assignment.write("rubric.toml", format!("provided = [{listed}]\n{rubric}"));
        assert_has(&assignment.run("check reference", 2), &["rubric.toml:1:", cause]);
    }
}

#[test]
fn the_hash_covers_provided_and_named_files_but_not_their_line_ends() {
    let cases = "cases = [{ args = [1], returns = 1, stdin = { from = 'typed.txt' } }]";
    let assignment = calling("provided = 'lib'", cases);
    let hash = |name: &str, text: &str| {
        assignment.write(name, text);
        assignment.run("grade class --out out", 0);
        let results = support::read_json(&assignment.0.path().join("out/results.json"));
        results["rubric_sha256"].as_str().unwrap().to_owned()
    };
    assignment.write("typed.txt", "a\n");
    assignment.write("class/ann/work.py", ONE);
    let first = hash("lib/words.txt", "a\n");
    assert_eq!(hash("typed.txt", "\u{feff}a\r\n"), first);
    let second = hash("typed.txt", "b\n");
    assert_ne!(second, first);
    assert_ne!(hash("lib/words.txt", "b\n"), second);
}

#[test]
fn a_call_may_state_only_what_it_prints_or_writes() {
    let cases = "cases = [{ args = [1], stdin = \"a\\n\", stdout = \"A\\n\" }, \
                 { args = [2], files = { 'in' = 'b' }, writes = { 'out' = 'B' } }]";
    let assignment = calling("", cases);
    assignment.replace("rubric.toml", "cases =", "compare = 'tokens'\ncases =");
    let right = "def f(n):\n    if n == 1: print(input().upper())\n    \
                 else: open('out', 'w').write(open('in').read().upper())\n";
    assert_eq!(assignment.mark(right)["score"], 10);
    assert_eq!(assignment.mark(ONE)["score"], 0);
}

#[test]
fn a_folder_keeps_binary_files_whole_and_still_decodes_text() {
    let assignment = Assignment::new("", "cases = 't'\ncompare = 'exact'", &[]);
    assignment.write("t/a.in", [0, 13, 10, 200]);
    assignment.write("t/a.files/more", [137, 26, 13, 10]);
    assignment.write("t/a.out", [0, 13, 10, 200, 137, 26, 13, 10]);
    assignment.write("t/b.in", b"Zo\xeb and Ana\xefs\r\n");
    assignment.write("t/b.files/more", "\u{feff}x\r\n");
    assignment.write("t/b.out", "Zoë and Anaïs\nx\n");
    let joins =
        "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read() + open('more', 'rb').read())";
    assert_eq!(assignment.mark(joins)["score"], 10);
}

#[test]
fn a_group_gives_draws_and_seeds_to_a_folder() {
    let files = [("t/a.in", ""), ("t/a.out", "6\n")];
    let roll = "import random\nprint(random.randint(1, 6))";
    let assignment = Assignment::new("", "cases = 't'\ndraws = [0.9]", &files);
    assert_eq!(assignment.mark(roll)["score"], 10);
    assignment.replace("rubric.toml", "[\"python\"]", "[\"python\", \"c\"]");
    assert_has(&assignment.run("check t", 2), &["rubric.toml:", "cannot be scripted in c"]);

    let files = [("t/a.in", ""), ("t/a.out", "[1-6]\n")];
    let assignment = Assignment::new("", "cases = 't'\ncompare = 'regex'\nseeds = 30", &files);
    assert_eq!(assignment.mark(roll)["score"], 10);
    assert_eq!(assignment.mark(&roll.replace('6', "7"))["score"], 0);
}

#[test]
fn extra_credit_is_outside_the_total() {
    let assignment = calling("", CASES);
    let bonus = "[[problem]]\nid = 'bonus'\npoints = 2\nextra = true\nfunction = 'f(n: int) -> int'\n\
                 group = [{ id = 'g', points = 2, cases = 'cases.toml' }]\n";
    assignment.write("rubric.toml", assignment.read("rubric.toml") + bonus);
    assert_has(&assignment.run("check reference", 0), &["12 / 10"]);
    assignment.replace("rubric.toml", "total = 10", "total = 12");
    assert_has(&assignment.run("check reference", 2), &["not extra credit add up to 10, not 12"]);
}

#[test]
fn a_version_is_numbers_and_dots() {
    let assignment = calling("", CASES);
    let rubric = assignment.read("rubric.toml");
    for (keys, cause) in
        [("version = 3.10", "a version in quotes"), ("version = '3.x'", "`3.x` is not a version")]
    {
        assignment.write("rubric.toml", format!("{rubric}[language.python]\n{keys}\n"));
        assert_has(&assignment.run("check reference", 2), &["rubric.toml:", cause]);
    }
    assignment.write("rubric.toml", format!("{rubric}[language.python]\nversion = '3.6'\n"));
    assignment.run("check reference", 0);
}

#[test]
fn a_rubrics_own_commands_replace_a_built_in_language_of_that_name() {
    let files = [("t/a.in", ""), ("t/a.out", "hi\n"), ("work/a.cpp", "echo hi\n")];
    let own = "cases = 't'\n[language.cpp]\nextensions = 'cpp'\nrun = 'sh a.cpp'";
    let assignment = Assignment::new("", own, &files);
    assignment.replace("rubric.toml", "\"python\"", "\"cpp\"");
    assert_has(&assignment.run("check work", 0), &["10 / 10"]);
}

#[test]
fn watching_follows_the_cases_and_provided_files() {
    let assignment = calling("provided = 'lib.py'", CASES);
    assignment.write("lib.py", "N = 1\n");
    assignment.write("work/work.py", "import lib\ndef f(n): return lib.N\n");
    let log = support::folder(&[]);
    let log = log.path().join("log");
    let out = File::create(&log).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_fairmark"));
    command.current_dir(assignment.0.path()).args(["check", "work", "--watch"]);
    let mut watcher = command.stdout(out.try_clone().unwrap()).stderr(out).spawn().unwrap();
    let saves = [
        ("notes.txt", "", "10 / 10"),
        ("lib.py", "N = 22\n", "returned 22, expected 1"),
        ("cases.toml", "cases = [{ args = [1], retruns = 3 }]", "did you mean `returns`?"),
        ("cases.toml", "cases = [{ args = [1], returns = 333 }]", "returned 22, expected 333"),
    ];
    let has_followed = saves.iter().all(|(name, text, shown)| {
        assignment.write(name, text);
        support::happens_within(60, || fs::read_to_string(&log).unwrap().contains(shown))
    });
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert!(has_followed, "{}", fs::read_to_string(&log).unwrap());
}

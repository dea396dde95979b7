//! Packs of scenarios, provided files and the files that cases name.

use crate::scenario_files::COUNTER;
use crate::{Assignment, assert_has};
use std::fs::File;

const RUBRIC: &str = "format = 1\ntitle = 'T'\ntotal = 4\nlanguages = ['python']\n\
    reference = 'reference'\nprovided = ['../lib', 'reference/base.py']\n\
    [[problem]]\nid = 'p'\npoints = 4\nmodule = 'work'\nprovided = 'words.txt'\ngroup = [\n\
    { id = 'open', points = 1, cases = 'open.scenario' },\n\
    { id = 'shut', points = 1, cases = 'shut.scenario', hidden = true },\n\
    { id = 'file', points = 1, cases = 'cases/a.toml' },\n\
    { id = 'folder', points = 1, cases = 'cases/t' }]\n\
    [[problem]]\nid = 'more'\npoints = 1\nextra = true\nmodule = 'work'\nprovided = 'words.txt'\n\
    group = [{ id = 'shut', points = 1, cases = 'cases/b.toml', hidden = true }]\n";

fn course() -> Assignment {
    let work = format!(
        "import base, tool\n{COUNTER}\nif __name__ == '__main__':\n    \
         open('out', 'w').write(open('words.txt').read() + input())\n"
    );
    let case = |from: &str| {
        format!("cases = [{{ stdin.from = '../../typed.txt', writes.out.from = '{from}' }}]")
    };
    let open = "case: a\n# SECRET\nfiles = { n = { from = 'n.txt' } }\n\
                > Counter(int(open('n').read())).value()\nreturns 3 # SECRET\n";
    let files = [
        ("lib/tool.py", ""),
        ("typed.txt", "b\n"),
        ("week/rubric.toml", RUBRIC),
        ("week/reference/work.py", &work),
        ("week/reference/base.py", ""),
        ("week/words.txt", "a"),
        ("week/n.txt", "3"),
        ("week/open.scenario", open),
        ("week/shut.scenario", "case: SECRET\n> Counter(7).value()\nreturns 7\n"),
        ("week/cases/a.toml", &case("a/out.txt")),
        ("week/cases/a/out.txt", "ab"),
        ("week/cases/b.toml", &case("b/out.txt")),
        ("week/cases/b/out.txt", "ab"),
        ("week/cases/t/c.in", "c\n"),
        ("week/cases/t/c.writes/out", "ac"),
    ];
    Assignment::new("", "", &files)
}

/// The names in the pack, which is left unpacked in `pack`.
fn unpack(course: &Assignment) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(File::open(course.0.path().join("a.zip")).unwrap()).unwrap();
    zip.extract(course.0.path().join("pack")).unwrap();
    zip.file_names().map(|name| name.unwrap().into_owned()).collect()
}

#[test]
fn students_get_the_visible_files_and_none_of_the_hidden() {
    let course = course();
    let packed = course.run("pack --for students --out a.zip --rubric week/rubric.toml", 0);
    assert_has(&packed, &["It tests 3 of the 4 points"]);
    let names = unpack(&course);
    assert_eq!(
        names,
        [
            "HOW-TO-CHECK.md",
            "cases/a.toml",
            "cases/a/out.txt",
            "cases/t/c.in",
            "cases/t/c.writes/out",
            "n.txt",
            "open.scenario",
            "outside/lib/tool.py",
            "outside/typed.txt",
            "reference/base.py",
            "rubric.toml",
            "words.txt"
        ]
    );
    assert!(!names.iter().any(|name| course.read(&format!("pack/{name}")).contains("SECRET")));
    let report = course.run("check week/reference/work.py --rubric pack/rubric.toml", 0);
    assert_has(&report, &["3 / 4"]);
}

#[test]
fn gradescope_gets_them_all() {
    let course = course();
    let mut header = b"\x7fELF".to_vec();
    header.resize(18, 0);
    course.write("binary", [&header[..], &[62, 0]].concat());
    course.run("pack --for gradescope --binary binary --out a.zip --rubric week/rubric.toml", 0);
    unpack(&course);
    let report = course.run("check week/reference/work.py --rubric pack/assignment/rubric.toml", 0);
    assert_has(&report, &["5 / 4"]);
}

#[test]
fn provided_files_cannot_carry_a_secret_in() {
    for (listed, cause) in [
        ("'reference'", "the reference solution"),
        ("'cases/b'", "the hidden group `shut`"),
        ("'shut.scenario'", "the hidden group `shut`"),
    ] {
        let course = course();
        course.replace("week/rubric.toml", "'words.txt'", listed);
        let refusal = course.run("pack --for students --out a.zip --rubric week/rubric.toml", 2);
        assert_has(&refusal, &[cause]);
    }
}

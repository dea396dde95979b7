//! Folders and archives as students really hand them in, and as they should not.

mod course;
mod support;

use course::{Course, HALF, POOR, RIGHT, assert_has, tar_gz, text, zip};
use std::io::Write;
use tar::EntryType::{Char, Fifo, Link, Regular, Symlink, XGlobalHeader};

fn paths(course: &Course, id: &str) -> Vec<String> {
    let files = course.student(id)["files"].as_array().unwrap().clone();
    files.iter().map(|file| text(&file["path"]).to_owned()).collect()
}

fn nested(levels: usize) -> Vec<u8> {
    (1..levels).fold(zip(&[("double.py", RIGHT)]), |inner, _| zip(&[("inner.zip", inner)]))
}

/// Rewrites a field of a zip's only entry, at these offsets in its two headers.
fn patched(mut archive: Vec<u8>, offsets: (usize, usize), value: &[u8]) -> Vec<u8> {
    let central = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    for at in [offsets.0, central + offsets.1] {
        archive[at..at + value.len()].copy_from_slice(value);
    }
    archive
}

#[test]
fn every_shape_of_submission_is_graded() {
    let course = Course::new("");
    let tarred = tar_gz(&[
        (b"pax_global_header", XGlobalHeader, b""),
        (b"./caf\xe9/double.py", Regular, RIGHT.as_bytes()),
    ]);
    course.write("class/folder/deep/er/double.py", RIGHT);
    course.write("class/loose.py", HALF);
    course.write("class/nested.ZIP", zip(&[("a.tar.gz", &tarred)]));
    course.write("class/misnamed/work.txt", nested(5));
    course.write("class/pair ë, 2 (10:15)/double.py", RIGHT);
    course.write("class/tarred.tar.gz", &tarred);
    course.write("class/windows.zip", zip(&[("lab\\src\\double.py", POOR)]));
    course.write_all(
        "class",
        &[("empty/", ""), ("litter/.DS_Store", "x"), ("notes.txt", "x"), (".DS_Store", "x")],
    );
    course.run("grade class --out out");
    let expected = [
        "empty missing null",
        "folder graded 10",
        "litter missing null",
        "loose graded 5",
        "misnamed graded 10",
        "nested graded 10",
        "pair ë, 2 (10:15) graded 10",
        "tarred graded 10",
        "windows graded 2.5",
    ];
    assert_eq!(course.marks(), expected);
    assert_eq!(course.results()["unassigned"], serde_json::json!(["notes.txt"]));
    assert_eq!(paths(&course, "nested"), ["a.tar.gz/café/double.py"]);
    assert_eq!(paths(&course, "windows"), ["lab/src/double.py"]);
    for one in ["class/tarred.tar.gz", "class/folder", "class/folder/deep/er/double.py"] {
        assert_eq!(support::check(&course.path(one), &course.path("rubric.toml"))["score"], 10);
    }
}

#[test]
fn a_name_in_windows_1252_is_read_however_short() {
    let course = Course::new("");
    let names =
        ["Anaïs", "Guðrún", "MÜLLER", "Núñez", "O’Hara", "Søren", "Zoë", "Åsa", "é", "Šimon"];
    let paths = names
        .map(|name| encoding_rs::WINDOWS_1252.encode(&format!("{name}/double.py")).0.into_owned());
    let entries: Vec<_> = paths.iter().map(|path| (&path[..], Regular, RIGHT.as_bytes())).collect();
    course.write("class.tar.gz", tar_gz(&entries));
    course.run("grade class.tar.gz --out out");
    assert_eq!(course.marks(), names.map(|name| format!("{name} graded 10")));
}

#[test]
fn clutter_is_left_out_but_never_the_only_source() {
    let course = Course::new("");
    let clutter = [
        "__MACOSX/._double.py",
        ".git/double.py",
        ".ipynb_checkpoints/double.py",
        "build/lib/double.py",
        "env/lib/python3.12/site-packages/double.py",
        "env/pyvenv.cfg",
        "node_modules/x/double.py",
    ];
    course.write_all("class/tidy", &clutter.map(|name| (name, POOR)));
    course.write("class/tidy/double.py", RIGHT);
    let hiding_places = ["bin", "out/production", ".vscode", ".idea", "venv", "venv/Scripts"];
    for (number, place) in hiding_places.iter().enumerate() {
        course.write(&format!("class/{number}/{place}/double.py"), RIGHT);
        course.write(&format!("class/{number}/README.md"), "hello");
    }
    course.write_all("class/beside", &[("build/double.py", RIGHT), ("other.py", "x = 1\n")]);
    course.write("class/jar/work.jar", zip(&[("double.py", RIGHT)]));
    course.run("grade class --out out");
    assert_eq!(
        course.marks().iter().filter(|mark| mark.ends_with("graded 10")).count(),
        9,
        "{:?}",
        course.marks()
    );
    assert_eq!(paths(&course, "tidy"), ["double.py"]);
    assert_has(
        &course.student("tidy")["repairs"],
        "left out .git/, .ipynb_checkpoints/, __MACOSX/, build/",
    );
    assert_has(&course.student("0")["repairs"], "among clutter: bin/double.py");
}

#[test]
fn a_bad_archive_is_refused_and_costs_nobody_else() {
    let course = Course::new("");
    let (good, source) =
        (zip(&[("double.py", RIGHT)]), (&b"double.py"[..], Regular, RIGHT.as_bytes()));
    let many: Vec<_> = (0..5001).map(|number| (format!("{number}.py"), "")).collect();
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    bomb.write_all(header.as_bytes()).unwrap();
    let bad = [
        ("absolute.zip", zip(&[("double.py", RIGHT), ("/x.py", "")]), "climbs out"),
        ("bomb.tgz", bomb.finish().unwrap(), "limit of 512 MB"),
        ("bzip.zip", patched(good.clone(), (8, 10), &[12]), "only deflate"),
        ("climbs.zip", zip(&[("double.py", RIGHT), ("../../escaped.py", "")]), "climbs out"),
        ("compiled.zip", zip(&[("Double.class", "x")]), "no source, only Double.class"),
        ("cut.zip", good[..good.len() / 2].to_vec(), "is corrupt"),
        ("deep.zip", zip(&[("d/".repeat(60) + "double.py", RIGHT)]), "folders within folders"),
        ("device.tgz", tar_gz(&[source, (b"x", Char, b"")]), "device"),
        ("hard.tgz", tar_gz(&[source, (b"x", Link, b"")]), "is a link"),
        (
            "huge.zip",
            patched(good.clone(), (22, 24), &(1u32 << 30).to_le_bytes()),
            "limit of 64 MB",
        ),
        ("liar.zip", patched(good.clone(), (22, 24), &[3, 0, 0, 0]), "is corrupt"),
        ("link.tgz", tar_gz(&[source, (b"x", Symlink, b"")]), "is a link"),
        ("locked.zip", patched(good.clone(), (6, 8), &[1]), "encrypted"),
        ("many.zip", zip(&many), "limit of 5000 files"),
        ("nested.zip", nested(6), "5 archives within archives"),
        ("pipe.tgz", tar_gz(&[source, (b"x", Fifo, b"")]), "pipe"),
        ("rar.rar", b"Rar!\x1a\x07\x00".to_vec(), "rar archive"),
        (
            "seven.zip",
            zip(&[("README.md", &b"hi"[..]), ("a.7z", b"7z\xbc\xaf\x27\x1c")]),
            "7z archive",
        ),
        ("zero.zip", Vec::new(), "is corrupt"),
    ];
    for (name, content, _) in &bad {
        course.write(&format!("class/{name}"), content);
    }
    course.write("class/good.zip", &good);
    course.write_all("class/both", &[("double.py", RIGHT), ("old.rar", "Rar!\x1a\x07")]);
    course.run("grade class --out out");
    for (name, _, reason) in bad {
        let result = course.student(name.split('.').next().unwrap());
        assert!(result["status"] == "review" && result["score"].is_null(), "{result}");
        assert_has(&result["flags"], reason);
    }
    assert!(course.marks().contains(&"good graded 10".to_owned()));
    assert!(course.marks().contains(&"both review 10".to_owned()));
}

#[cfg(unix)]
#[test]
fn links_and_pipes_in_a_folder_are_never_opened() {
    use std::os::unix::fs::symlink;
    let course = Course::new("");
    course.write("private/double.py", RIGHT);
    course.write_all("class", &[("link/", ""), ("pipe/double.py", HALF), ("venv/double.py", HALF)]);
    course.write_all("class/venv/.venv", &[("bin/", "")]);
    symlink(course.path("private/double.py"), course.path("class/link/double.py")).unwrap();
    symlink(course.path("private"), course.path("class/whole")).unwrap();
    symlink(course.path("private"), course.path("class/venv/.venv/bin/python")).unwrap();
    let made = std::process::Command::new("mkfifo").arg(course.path("class/pipe/x.py")).status();
    assert!(made.unwrap().success());
    course.run("grade class --out out");
    assert_eq!(
        course.marks(),
        ["link review null", "pipe review 5", "venv graded 5", "whole review null"]
    );
    assert_has(course.refusal("check class/pipe/x.py"), "not a file");
}

#[test]
fn namesakes_are_all_kept() {
    let course = Course::new("");
    let file = |name: &'static [u8], text: &'static str| (name, Regular, text.as_bytes());
    course.write("class/ann/double.py", RIGHT);
    course.write("class/ann.zip", zip(&[("double.py", HALF)]));
    course.write(
        "class/cases.zip",
        zip(&[("double.py", RIGHT), ("A.py", "a = 1"), ("a.py", "a = 2")]),
    );
    course
        .write("class/same.tgz", tar_gz(&[file(b"double.py", RIGHT), file(b"./double.py", RIGHT)]));
    course.write("class/twice.tgz", tar_gz(&[file(b"double.py", POOR), file(b"double.py", RIGHT)]));
    assert_has(course.run("grade class --out out"), "named alike: ann, ann.zip");
    assert_eq!(
        course.marks(),
        [
            "ann graded 10",
            "ann.zip graded 5",
            "cases graded 10",
            "same graded 10",
            "twice review 10"
        ]
    );
    assert_eq!(paths(&course, "cases"), ["A.py", "a.py", "double.py"]);
}

#[test]
fn results_do_not_depend_on_where_or_how_the_class_is_kept() {
    let course = Course::new("");
    let files =
        [("bob/double.py", HALF), ("ann/bin/x.class", "x"), ("ann/double.py", RIGHT), ("cy/", "")];
    course.write_all("class", &files);
    course.write_all("src/build/.git/elsewhere", &files);
    course.write("flat.zip", zip(&files));
    course.write("wrapped.zip", zip(&files.map(|(name, text)| (format!("Lab 2/{name}"), text))));
    course.run("grade class --out out");
    assert_eq!(course.marks(), ["ann graded 10", "bob graded 5", "cy missing null"]);
    for (class, out) in [
        ("src/build/.git/elsewhere", "a"),
        ("flat.zip", "b"),
        ("wrapped.zip", "c"),
        ("class", "class/marked"),
        ("class", "class/runs/second"),
    ] {
        course.run(&format!("grade {class} --out {out}"));
        assert_eq!(
            course.text(&format!("{out}/results.json")),
            course.text("out/results.json"),
            "{class}"
        );
    }
}

#[test]
fn a_climbing_path_in_the_class_zip_stops_only_its_student() {
    let course = Course::new("");
    course.write(
        "class.zip",
        zip(&[
            ("ann/double.py", HALF),
            ("ann/../bob/double.py", POOR),
            ("bob/double.py", RIGHT),
            ("../x.py", ""),
        ]),
    );
    course.run("grade class.zip --out out");
    assert_eq!(course.marks(), ["ann review null", "bob graded 10"]);
    assert_eq!(course.results()["unassigned"], serde_json::json!(["../x.py"]));
    course.write("cut.zip", &course.bytes("class.zip")[..100]);
    assert_has(course.refusal("grade cut.zip --out out"), "cut.zip is corrupt");
}

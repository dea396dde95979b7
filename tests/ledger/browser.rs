//! The pages in headless Chromium. Set CHROMIUM to use a browser that is not on PATH.

#![cfg(target_os = "linux")]

use crate::course::*;
use crate::support::read_json;
use serde_json::{Value, json};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update";

pub fn chromium() -> String {
    std::env::var("CHROMIUM").unwrap_or("chromium".into())
}

pub fn chromium_flags(profile: &Path) -> Vec<String> {
    let mut flags: Vec<String> = FLAGS.split(' ').map(str::to_owned).collect();
    flags.push(format!("--user-data-dir={}", profile.display()));
    if profile.metadata().unwrap().uid() == 0 {
        flags.push("--no-sandbox".into());
    }
    flags
}

/// Opens `page` in a frame of this width, and returns what the script makes of it.
pub fn inspect(course: &Course, page: &str, width: u32, script: &str) -> Value {
    let harness = include_str!("harness.html").replace("@script@", script).replace("@page@", page);
    course.write("harness.html", harness.replace("@width@", &width.to_string()));
    let profile = tempfile::tempdir().unwrap();
    let mut browser = assert_cmd::Command::new(chromium());
    browser.args(chromium_flags(profile.path()));
    browser.args(["--allow-file-access-from-files", "--virtual-time-budget=60000"]);
    let output = browser.arg("--dump-dom").arg(course.path("harness.html")).output().unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let found = dom.split_once("<pre>").and_then(|(_, rest)| rest.split_once("</pre>"));
    let json = found.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr))).0;
    serde_json::from_str(json).unwrap_or_else(|_| panic!("{json}"))
}

#[test]
fn the_class_page_counts_groups_sorts_and_searches() {
    let course = Course::new(&[
        ("ann", OFF_BY_ONE, GREET),
        ("bob", RIGHT, GREET),
        ("cy", &format!("\n\n{OFF_BY_ONE}"), GREET),
        ("zoë", SMALL_ONLY, GREET_FLAGGED),
    ]);
    std::fs::create_dir(course.path("class/dee")).unwrap();
    course.grade();
    course.run("mark out bob essay 2 --reason Good");
    let script = "
        const found = { overflow: overflow(), tiles: texts('.tiles dd'), bands: texts('.histogram b').join(''),
            rates: texts('#rates td.figure'), queue: texts('#queue summary'),
            shared: all('#failures .names').map((names) => names.textContent.trim()) };
        all('#scores button')[2].click();
        found.up = ids();
        all('#scores button')[2].click();
        found.down = ids();
        enter('search', 'ZOE', 'input');
        found.searched = ids();
        enter('search', '', 'input');
        enter('status', 'missing', 'change');
        return { ...found, missing: ids(), shown: texts('#shown') };";
    assert_eq!(
        inspect(&course, "out/index.html", 360, script),
        json!({
            "overflow": 0,
            "tiles": ["5", "5.5 / 10", "4.5 / 10", "1", "3", "1", "0"],
            "bands": "00020010001",
            "rates": ["2 of 4", "62%", "1 of 4", "25%", "4 of 4", "100%"],
            "queue": ["1 Greeting", "3 Why it ends"],
            "shared": ["ann cy", "ann cy"],
            "up": "dee ann cy zoë bob",
            "down": "bob zoë ann cy dee",
            "searched": "zoë",
            "missing": "dee",
            "shown": ["1 of 5"],
        })
    );
}

#[test]
fn what_a_student_throws_prints_or_writes_is_only_ever_text() {
    let markup = "</pre></code><script>top.ran = 1</script><img src=x onerror='top.ran = 1'>";
    let long = "w".repeat(300);
    let triangle = format!(
        "def triangle(n):\n    # because {markup}\n    raise ValueError({markup:?})\n{long} = 1\n"
    );
    let greet = format!("print({markup:?})\n");
    let course =
        Course::graded(&[("ann", &triangle, &greet), ("<img src=x>\"", &triangle, &greet)]);
    course.run(&format!("mark out ann essay 1 --reason \"{markup}\""));
    let safety = "ran: 'ran' in top, overflow: overflow(), foreign: all('img, [src], link').length,
        scripts: all('script').length, shown: page.body.textContent.includes('script\\x3etop.ran')";
    let safe = json!({ "ran": false, "overflow": 0, "foreign": 0, "scripts": 1, "shown": true });
    assert_eq!(inspect(&course, "out/index.html", 1200, &format!("return {{ {safety} }}")), safe);

    let script = format!(
        "const noted = all('.source code.bad')[0];
         return {{ {safety}, line: noted.id, note: noted.nextElementSibling.textContent.includes('ValueError'),
             keywords: texts('.keyword'), expected: texts('del')[0],
             links: all('a.place').every((link) => page.querySelector(link.hash)) }}"
    );
    for (page, width) in [("out/staff/ann.html", 1200), ("out/students/ann.html", 360)] {
        assert_eq!(
            inspect(&course, page, width, &script),
            json!({
                "ran": false, "overflow": 0, "foreign": 0, "scripts": 0, "shown": true,
                "line": "file2-3", "note": true, "keywords": ["def", "raise"],
                "expected": "- Hello, Ada!", "links": true,
            })
        );
    }
}

#[test]
fn two_thousand_rows_sort_and_search() {
    let course = Course::graded(&[("ann", OFF_BY_ONE, GREET)]);
    let mut results = read_json(&course.path("out/results.json"));
    let copy = |number: u32| {
        let mut result = results["submissions"][0].clone();
        (result["id"], result["score"]) =
            (json!(format!("s{number:04}")), json!(f64::from(number % 1000) / 100.0));
        result["sha256"] = json!("");
        result
    };
    results["submissions"] = (0..2000).map(copy).collect();
    course.write("out/results.json", results.to_string());
    course.run("mark out --refresh");
    let script = "
        all('#scores button')[2].click();
        const last = ids().slice(-11);
        enter('search', 's123', 'input');
        return [last, texts('#shown')[0], overflow()];";
    assert_eq!(
        inspect(&course, "out/index.html", 1200, script),
        json!(["s0999 s1999", "10 of 2000", 0])
    );
}

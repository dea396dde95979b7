//! One submission's pages in Chromium, for staff and for the student.

#![cfg(target_os = "linux")]

use crate::browser::inspect;
use crate::course::*;
use crate::support::{project, read_json};
use serde_json::{Value, json};

/// What one script makes of each page, in one run of the browser.
pub fn on_each(course: &Course, pages: &[&str], width: u32, script: &str) -> Value {
    let visits = format!(
        "const found = [];
         for (const name of {pages:?}) {{
             await go(() => (frames[0].location = `out/${{name}}.html`));
             const has = (words) => page.body.innerText.includes(words);
             found.push({script});
         }}
         return found;"
    );
    inspect(course, "about:blank", width, &visits)
}

#[test]
fn partners_share_late_work_and_neither_reads_of_the_other_or_of_hidden_cases() {
    let course = Course::new(&[("annika", SMALL_ONLY, GREET)]);
    course.charge_lateness();
    course.write("roster.csv", "id,partner,submitted\nannika,bobbie,2026-03-07\nbobbie,annika,\n");
    course.run("grade class --out out --roster roster.csv");
    let script = "({ sum: texts('#arithmetic td.figure').join(', '), source: has('min(n, 99)'),
        partner: has('annika'), hidden: [has('(hidden cases)'), has('7351'), has('SECRET')],
        doubt: has('no known time'), advice: has('roster'), unpicked: has('No likely passage'),
        links: all('nav').length > 0, overflow: overflow() })";
    let seen = |staff: bool| {
        json!({ "sum": "4 / 6, 2 / 2, \u{2013} / 2, \u{2212}2, 4 / 10", "source": true, "partner": staff,
            "hidden": [true, staff, staff], "doubt": true, "advice": staff, "unpicked": staff,
            "links": staff, "overflow": 0 })
    };
    assert_eq!(
        on_each(&course, &["staff/bobbie", "students/bobbie"], 360, script),
        json!([seen(true), seen(false)])
    );
}

#[test]
fn missing_work_and_a_failure_of_the_grader_show_no_mark_and_never_a_zero() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    std::fs::create_dir(course.path("class/dee")).unwrap();
    std::fs::create_dir(course.path("class/eve")).unwrap();
    course.grade();
    // The grader does not fail for one student on demand, so a stored result is made to say so.
    let mut results = read_json(&course.path("out/results.json"));
    results["submissions"][2]["status"] = json!("error");
    results["submissions"][2]["error"] = json!("the disk is full");
    course.write("out/results.json", results.to_string());
    course.run("mark out --refresh");

    let script = "[texts('#score, .verdict .badge, #whole .remark').join(' '), texts('#arithmetic td.figure').join()]";
    let none = "\u{2013} / 6,\u{2013} / 2,\u{2013} / 2,\u{2013} / 10";
    let failed = "\u{2013} error The grader failed, which costs no points.";
    assert_eq!(
        on_each(&course, &["students/dee", "staff/eve", "students/eve"], 360, script),
        json!([
            ["\u{2013} missing Nothing was handed in.", none],
            [format!("{failed} the disk is full"), none],
            [format!("{failed} Staff must grade this again."), none],
        ])
    );
    let script = "return [texts('#scores .total'), texts('.tiles dd')[1], texts('#queue dd'), all('#queue a')[0].hash]";
    assert_eq!(
        inspect(&course, "out/index.html", 1200, script),
        json!([
            ["8", "\u{2013}", "\u{2013}"],
            "8 / 10",
            ["the disk is full", "No mark yet."],
            "#whole"
        ])
    );
}

#[test]
fn a_hint_stands_by_its_failure_and_a_wrapped_line_keeps_its_indentation() {
    let long = "x + ".repeat(30);
    let triangle = format!("{OFF_BY_ONE}def other(x):\n\tif x:\n\t\treturn {long}x\n");
    let course = Course::graded(&[("ann", &triangle, GREET)]);
    let script = "(() => {
        const hints = all('.remark').filter((remark) => remark.textContent == 'Count n itself too.');
        const range = page.createRange();
        range.selectNodeContents(page.getElementById('file2-5'));
        const boxes = [...range.getClientRects()];
        const start = all('#file2-5 .keyword')[0].getBoundingClientRect();
        const wrapped = boxes.filter((box) => box.top >= start.bottom);
        return { groups: hints.map((hint) => hint.closest('.group').innerText.includes('small n')),
            indented: wrapped.length > 0 && wrapped.every((box) => box.left > start.left), overflow: overflow() };
    })()";
    let seen = json!({ "groups": [true], "indented": true, "overflow": 0 });
    assert_eq!(on_each(&course, &["staff/ann", "students/ann"], 360, script), json!([seen, seen]));
}

#[test]
fn slow_and_no_main_are_shown_at_their_functions_which_are_not_coloured_as_approved() {
    let course = Course::new(&[]);
    crate::support::copy_tree(
        &project("examples/class/slow-and-no-main"),
        &course.path("class/ann"),
    );
    course.command("grade class --out out --rubric").arg(project("rubric.toml")).assert().success();
    let script = "return all('.source code[class]').map((line) =>
        [line.className, /\\w+(?=\\()/.exec(line.textContent)[0], line.nextElementSibling.textContent.split(/[.:,] /)[1]]);";
    assert_eq!(
        inspect(&course, "out/staff/ann.html", 1200, script),
        json!([
            ["good", "c", "Recursion ran in c (Catalan.java:4)."],
            ["info", "getNumSequences", "Right but slow"],
            ["review", "getWinner", "Every call is right"],
        ])
    );
}

//! Items, comments and adjustments, followed into everything that shows a mark.

use crate::course::*;

const ITEMS: &str = "
[[problem.item]]
id = 'vague'
points = -0.5
text = 'Say <b>why</b>.'

[[problem.item]]
id = 'wrong'
points = -2
text = 'It does not shrink.'
";

/// Ann has one item, on a line. Bob has more than the essay is worth.
fn marked() -> Course {
    let course = Course::new(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    course.write("rubric.toml", course.read("rubric.toml") + ITEMS);
    course.grade();
    let said = course.run("mark out ann essay --item vague --at triangle.py:2");
    assert_has(&said, &["essay: no mark -> 1.5; item `vague` added (-0.5)\n"]);
    course.run("mark out ann triangle --comment 'Neat <i>formula' --at triangle.py:3");
    course.run("mark out ann --comment 'Well done'");
    let said = course.run("mark out ann --adjust -1 --reason 'No README'");
    assert_has(&said, &["9.5 -> 8.5", "adjustment: none -> -1; by Tess: No README"]);
    course.run("mark out bob essay --item vague");
    course.run("mark out bob essay --item wrong");
    course
}

#[test]
fn exported_feedback_adds_up_and_a_regrade_lists_the_items_that_changed() {
    let course = marked();
    course.run("export out --to csv --out grades.csv");
    assert_has(&course.read("grades.csv"), &["essay,adjustment", "8.5,10,,,6,2,1.5,-1", "6,2,0,"]);
    course.write("book.csv", "id,Warm-up,Remarks\nann,,\nbob,,\n");
    course
        .run("export out --to csv --gradebook book.csv --feedback-column Remarks --out filled.csv");
    let filled = course.read("filled.csv");
    assert_has(
        &filled,
        &[
            "triangle.py:3: Neat",
            "-0.5  triangle.py:2: Say",
            "2 - 0.5 = 1.5.",
            "-1    No README",
            "9.5 - 1 = 8.5.",
            "Well done",
            "= -0.5, raised to 0.",
        ],
    );
    assert!(!filled.contains("Tess"), "{filled}");

    course.edit("rubric.toml", "points = -0.5", "points = -1");
    course.edit("rubric.toml", "It does not shrink.", "It never shrinks.");
    let said = course.grade();
    assert_has(&said, &["essay: 1.5 -> 1; item `vague` is -1 (was -0.5)"]);
    assert_has(&said, &["item `wrong` is reworded"]);
}

#[test]
fn a_typed_score_that_counted_an_item_still_adds_up_when_another_joins_it() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    course.write("rubric.toml", course.read("rubric.toml") + ITEMS);
    course.grade();
    course.run("mark out ann essay --item wrong");
    course.run("mark out ann essay 1 --reason 'Partly there'");
    let said = course.run("mark out ann essay --item vague");
    assert_has(&said, &["essay: 1 -> 0.5; item `vague` added (-0.5)\n"]);
    let sum = "Without them it is 3, and 3 \u{2212} 0.5 \u{2212} 2 = 0.5.";
    assert_has(&course.read("out/students/ann.html"), &["Marked 1 by staff", "Partly there", sum]);

    course.run("mark out ann essay 2 --reason 'All there' --author Uma");
    assert_has(&course.read("out/staff/ann.html"), &["Marked 2 by Uma", "Earlier, Tess gave 1"]);
    assert!(!course.read("out/students/ann.html").contains("Partly there"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_pages_show_each_mark_at_its_line_and_only_staff_see_who_gave_it() {
    use serde_json::json;
    let course = marked();
    let script = "({ lines: all('.source code[class]').map((line) => `${line.id} ${line.nextElementSibling.textContent}`),
        rows: texts('#arithmetic td.figure'), sums: texts('.sum'), whole: all('#whole .remark').length,
        named: has('Tess'), markup: all('main i, .items span b').length, overflow: overflow() })";
    let seen = |by: &str| {
        json!({
            "lines": [
                format!("file2-2 Why it ends, \u{2212}0.5. Say <b>why</b>.{by}"),
                format!("file2-3 Triangle numbers. Neat <i>formula{by}"),
            ],
            "rows": ["6 / 6", "2 / 2", "1.5 / 2", "\u{2212}1", "8.5 / 10"],
            "sums": ["9.5 \u{2212} 1 = 8.5.", "2 \u{2212} 0.5 = 1.5."],
            "whole": 2, "named": !by.is_empty(), "markup": 0, "overflow": 0,
        })
    };
    let pages =
        crate::submission_pages::on_each(&course, &["staff/ann", "students/ann"], 360, script);
    assert_eq!(pages, json!([seen(" Tess"), seen("")]));

    let script = "
        all('#scores button').find((button) => button.textContent == 'Adjustment').click();
        return [texts('.charge th, .charge .figure'), texts('[data-label=Adjustment]'),
            all('#scores abbr')[0].title.includes('Tess')];";
    assert_eq!(
        crate::browser::inspect(&course, "out/index.html", 1200, script),
        json!([
            ["Say <b>why</b>.", "2", "\u{2212}0.5", "It does not shrink.", "1", "\u{2212}2"],
            ["\u{2212}1", ""],
            true
        ])
    );
}

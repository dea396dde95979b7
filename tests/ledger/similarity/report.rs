//! The report, in Chromium.

#![cfg(target_os = "linux")]

use super::{compare, sample_class};
use crate::browser::inspect;
use crate::course::*;
use serde_json::json;

const PAGE: &str = "out/similarity.html";

/// Ann and Zelda share a comment, a misspelling and a name.
fn signed_class() -> Course {
    let course = sample_class("python");
    let original = course.read("class/ann.py")
        + "\n# recieve the answer last\nquuxotic = 1\nprint(quuxotic)\n";
    course.write("class/ann.py", format!("# Author: Annika Frost\n{original}"));
    course
        .write("class/zq771/quorn.py", format!("# by Zelda Quorn, zq771@example.edu\n{original}"));
    course.write("roster.csv", "id,name\nzq771,Zelda Quorn\nann,Annika Frost\n");
    course
}

#[test]
fn a_pair_is_shown_side_by_side_with_its_details_against_the_class() {
    let course = signed_class();
    compare(&course, "--language python --roster roster.csv");
    let script = "
        const [left, right] = all('#pair-1 .sides .excerpt').map((it) => it.getBoundingClientRect());
        return { overflow: overflow(), foreign: all('script, link, [src]').length,
            links: all('a').every((link) => page.querySelector(link.hash)),
            beside: left.top == right.top, title: texts('#pair-1 h2'), verdict: texts('#pair-1 .verdict b'),
            counted: texts('.histogram b').reduce((sum, count) => sum + Number(count), 0),
            clusters: all('#clusters .names').map((it) => it.children.length),
            details: texts('#pair-1 .details code').filter((it) => /recieve|quux/.test(it)),
            marks: ['same', 'renamed', 'dead'].map((mark) => all(`code.${mark}`).length > 0) }";
    for (width, beside) in [(1200, true), (360, false)] {
        assert_eq!(
            inspect(&course, PAGE, width, script),
            json!({
                "overflow": 0, "foreign": 0, "links": true, "beside": beside, "counted": 8,
                "title": ["Pair 1: Annika Frost (ann) and Zelda Quorn (zq771)"], "verdict": ["1.00"],
                "clusters": [3, 2], "marks": [true, true, true],
                "details": ["recieve", "recieve the answer last", "quuxotic"],
            })
        );
    }
}

#[test]
fn names_can_be_hidden_on_the_page_or_left_out_and_one_pair_can_stand_alone() {
    let course = signed_class();
    compare(&course, "--language python --roster roster.csv");
    let script = "
        all('details').forEach((it) => (it.open = true));
        const names = () => /zelda|quorn|zq771|annika|frost/i.test(page.body.innerText);
        const found = [names()];
        page.getElementById('hide').click();
        all('.only')[1].click();
        return [...found, names(), all('.case, #pairs, #clusters').filter((it) => it.checkVisibility()).map((it) => it.id)]";
    assert_eq!(inspect(&course, PAGE, 1200, script), json!([true, false, ["pair-2"]]));

    compare(&course, "--language python --roster roster.csv --hide-names");
    let page = course.read(PAGE).to_lowercase();
    assert_has(&page, &["pair 1: student 1 and student 2"]);
    for name in ["zelda", "quorn", "zq771", "annika", "frost", "from-bob"] {
        assert!(!page.contains(name), "{name}");
    }

    compare(&course, "--language python --student bob");
    let page = course.read(PAGE);
    assert!(page.contains("from-bob") && !page.contains("zq771") && !page.contains("from-ann"));
    // Ann's work is the same as Zelda's, and comes first.
    compare(&course, "--language python --student zq771");
    assert_has(&course.read(PAGE), &["Pair 2", "from-ann"]);
}

#[test]
fn the_same_rare_wrong_answer_is_a_detail_once_the_class_is_graded() {
    let course = Course::new(&["cy", "dee", "eve", "fay"].map(|id| (id, RIGHT, GREET)));
    for id in ["ann", "bob"] {
        course.write(
            &format!("class/{id}/triangle.py"),
            "def triangle(n):\n    return n * 7 + 4242\n",
        );
    }
    let wrong_answers = || {
        let found = compare(&course, "--student ann");
        let details = found.pair("ann", "bob").unwrap()["details"].as_array().unwrap().clone();
        Vec::from_iter(details.into_iter().filter(|it| it["kind"] == "wrong-answer"))
    };
    assert_eq!(wrong_answers().len(), 0);
    course.grade();
    assert_has(&json!(wrong_answers()).to_string(), &["\"holders\":2", "Triangle numbers", "424"]);
    course.write("class/ann/triangle.py", "def triangle(n):\n    return n * 7 + 4242 # again\n");
    assert_eq!(wrong_answers().len(), 0);
}

#[test]
fn what_a_student_writes_is_only_ever_text() {
    let markup = "</code></style><script>top.ran = 1</script><img src=x onerror='top.ran = 1'>";
    let course = sample_class("python");
    let text = format!("# {markup}\nprint({markup:?})\n{}", course.read("class/cai.py"));
    for id in ["<img src=x onerror=top.ran=1>\"", "twin"] {
        course.write(&format!("class/{id}/<img src=y>.py"), &text);
        course.write(&format!("class/{id}/<img src=z>.py"), "[".repeat(20_000));
    }
    course.write("roster.csv", format!("id,name\ntwin,{markup}\n"));
    compare(&course, "--language python --roster roster.csv");
    let script = "return ['ran' in top, all('script, img').length, overflow(),
        page.body.textContent.includes('script\\x3etop.ran')]";
    assert_eq!(inspect(&course, PAGE, 360, script), json!([false, 0, 0, true]));
}

#[test]
fn padding_does_not_thin_the_matches_and_everyday_names_are_no_detail() {
    let course = sample_class("python");
    let found = compare(&course, "--language python");
    assert_eq!(found.pair("bob", "dee").unwrap()["details"], json!([]));
    assert_has(&course.read(PAGE), &["Pair 1", "Matches cover 100%", "100% of that of", "Pair 2"]);
}

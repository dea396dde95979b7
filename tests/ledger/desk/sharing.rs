//! Several markers at once.

use super::served::{Client, Served, attribute};
use crate::course::*;
use serde_json::json;

const IDS: [&str; 6] = ["ann", "bob", "cy", "dee", "eve", "fay"];

fn mark_all(marker: &mut Client) -> Vec<String> {
    let mut marked = Vec::new();
    while marker.press("next").is_empty() {
        marked.push(marker.student().to_owned());
        marker.score("2").unwrap();
    }
    marked
}

#[test]
fn markers_at_two_desks_and_a_terminal_never_get_the_same_work() {
    let course = Course::graded(&IDS.map(|id| (id, RIGHT, GREET)));
    let desks = [Served::start(&course, ""), Served::start(&course, "")];
    let mut idle = desks[0].marker("Idle");
    idle.press("next");
    assert_has(&course.answer("review out", "2\nGood\n", 2), &["ann is with Idle"]);
    let mut marked: Vec<String> = std::thread::scope(|scope| {
        let markers = [desks[0].marker("A"), desks[0].marker("B"), desks[1].marker("C")];
        let threads = markers.map(|mut marker| scope.spawn(move || mark_all(&mut marker)));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    marked.sort();
    assert_eq!(marked, IDS[1..]);

    let mut late = desks[1].marker("Late");
    assert_eq!(late.press("next"), "All that is still open is with other markers.");
    idle.press("leave");
    assert_eq!(mark_all(&mut late), ["ann"]);
}

#[test]
fn a_class_is_shared_by_section_or_evenly_and_a_pair_is_marked_once() {
    let course = Course::new(&IDS.map(|id| (id, RIGHT, GREET))[..5]);
    course.write(
        "roster.csv",
        "id,section,partner\nann,A,\nbob,B,\ncy,A,\ndee,B,\neve,B,fay\nfay,A,eve\n",
    );
    course.run("grade class --out out --roster roster.csv");
    assert_has(&course.run("review out --list --share 2/2"), &["bob\t", "dee\t", "2 items"]);
    course.refuses("review out --section Evening", "They have A, B");
    let served = Served::start(&course, "");
    for (section, share, expected) in
        [("a", "", "ann cy"), ("B", "2/2", "dee"), ("", "", "bob eve")]
    {
        let mut marker = served.marker("Tess");
        (marker.options["section"], marker.options["share"]) = (section.into(), share.into());
        assert_eq!(mark_all(&mut marker).join(" "), expected);
    }
    assert_eq!(course.exported("out"), IDS.map(|id| format!("{id} 10")));
}

#[test]
fn hidden_names_appear_in_no_view() {
    let signed = format!("# Zelda Quorn and XAVIER PLINTH, zq771@example.edu\n{RIGHT}");
    let course = Course::new(&[("zq771", &signed, GREET_FLAGGED), ("other", RIGHT, GREET_FLAGGED)]);
    course.write("class/zq771/quorn_zelda.md", "By *Zelda*");
    let roster = "id,name,email,partner\nzq771,Zelda Quorn,zq771@example.edu,xp552\n\
                  xp552,Xavier Plinth,,zq771\nother,Yolanda Brisk,,\n";
    course.write("roster.csv", roster);
    course.run("grade class --out out --roster roster.csv");
    let served = Served::start(&course, "--hide-names");
    let mut tess = served.marker("Tess");
    tess.press("show");
    let mut shown = tess.view.clone();
    for _ in 0..4 {
        tess.press("next");
        shown += &tess
            .attempt(json!({ "kind": "show-group" }))
            .map_or_else(|why| why, |it| it.to_string());
        shown += &tess.attempt(json!({ "kind": "clear" })).unwrap_err();
        for file in 0..3 {
            tess.state["at"]["file"] = file.into();
            tess.press("show");
            shown += &tess.view;
        }
        tess.press("accept");
    }
    assert_has(&shown, &["Student ", "NAME and NAME, NAME"]);
    for name in ["zelda", "quorn", "xavier", "plinth", "zq771", "xp552", "yolanda", "brisk"] {
        assert!(!shown.to_lowercase().contains(name), "{name} is in {shown}");
    }
}

#[test]
fn a_ruling_goes_only_to_those_chosen_who_are_still_unmarked_and_is_undone_as_one() {
    let course = Course::new(&IDS.map(|id| (id, RIGHT, GREET))[..4]);
    course.list_items();
    course.grade();
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.press("next");
    tess.ask(json!({ "kind": "toggle", "id": "vague", "on": true, "line": 2 }));
    let group = tess.ask(json!({ "kind": "show-group" }));
    let handles = attribute(group["part"].as_str().unwrap(), "name=\"student\" value=");
    assert_eq!(handles.len(), 3);
    course.run("mark out cy essay 0 --reason Copied --author Uma");
    let reply = tess.ask(json!({ "kind": "spread", "students": handles[..2] }));
    assert_eq!(reply["message"], "Saved for 1 other. Left 1 that someone had marked.");
    assert_eq!(course.exported("out --leave-open"), ["ann 9", "bob 9", "cy 8", "dee"]);
    tess.press("undo");
    assert_eq!(course.exported("out --leave-open"), ["ann 9", "bob", "cy 8", "dee"]);
}

#[test]
fn a_change_to_an_item_that_someone_else_has_changed_is_refused() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    course.list_items();
    course.grade();
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.press("next");
    course.run("mark out --define essay/vague --worth -2");
    let was = json!({ "problem": "essay", "id": "vague", "points": -1, "text": "Too vague." });
    let change = json!({ "kind": "save-item", "was": was, "points": "-1", "text": "Say more." });
    assert_has(&tess.attempt(change).unwrap_err(), &["changed that item to -2"]);
}

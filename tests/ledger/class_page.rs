//! The class page in Chromium: its figures, its table, and the way through the queue.

#![cfg(target_os = "linux")]

use crate::browser::inspect;
use crate::course::*;
use serde_json::json;

#[test]
fn a_group_that_needs_gave_nothing_is_not_passed_and_a_rule_has_its_bar() {
    let only_large = "def triangle(n):\n    return n * (n + 1) // 2 if n > 99 else -1\n";
    let loops = "def triangle(n):\n    t = 0\n    for i in range(n + 1): t += i\n    return t\n";
    let course =
        Course::new(&[("ann", only_large, GREET), ("bob", loops, GREET), ("cy", RIGHT, GREET)]);
    course.edit("rubric.toml", "hidden = true", "hidden = true\nneeds = { group = 'small' }");
    course.edit(
        "rubric.toml",
        "hint = [",
        "require = [{ rule = 'no-loops', deduct = 1.5 }]\nhint = [",
    );
    course.grade();
    let script = "
        return { rates: texts('#rates td.figure'), averages: texts('#averages tbody th, #averages td.figure'),
            bars: all('#averages .bar span').map((bar) => bar.style.width) };";
    assert_eq!(
        inspect(&course, "out/index.html", 1200, script),
        json!({
            "rates": ["2 of 3", "66%", "2 of 3", "66%", "3 of 3", "100%"],
            "averages": ["Triangle numbers", "3", "3.5 / 6", "Breaks the no-loops rule", "1", "\u{2212}1.5",
                "Greeting", "3", "2 / 2", "Why it ends", "0", "\u{2013} / 2"],
            "bars": ["58%", "33%", "100%", "0%"],
        })
    );
}

#[test]
fn the_table_has_sections_fits_a_phone_and_is_found_as_it_was_left() {
    let course = Course::new(&[
        ("ann", OFF_BY_ONE, GREET),
        ("bob", RIGHT, GREET),
        ("cy", OFF_BY_ONE, GREET),
    ]);
    // Canvas's gradebook, with one student in two sections and enough absent ones to scroll.
    let mut roster = "Student,ID,SIS Login ID,Section\n    Points Possible,,,\nAnn,101,ann,Lab A\n\
        Ann,101,ann,Lecture\nBob,102,bob,Lab B\nCy,103,cy,Lab A\n"
        .to_owned();
    roster.extend((200..240).map(|id| format!("Absent,,z{id},<b>Z\n")));
    course.write("roster.csv", roster);
    course.run("grade class --out out --roster roster.csv");
    assert_eq!(course.result("ann")["student"]["section"], "Lab A");
    let script = "
        const scroller = page.getElementById('scroller');
        const found = { cut: scroller.scrollWidth - scroller.clientWidth, markup: all('.section b').length };
        scroller.scrollTop = 200;
        found.scrolled = [scroller.scrollTop];
        all('#scores button')[0].click();
        found.scrolled.push(scroller.scrollTop);
        enter('search', 'lab a', 'input');
        found.left = ids();
        all('#failures details')[0].open = true;
        all('#queue details')[0].open = false;
        await go(() => all('#scores tbody a')[0].click());
        found.visited = texts('h1 small');
        await go(() => history.back());
        return { ...found, back: ids(), search: page.getElementById('search').value,
            sort: all('[aria-sort]').map((heading) => heading.ariaSort),
            open: all('details').map((list) => list.open) };";
    assert_eq!(
        inspect(&course, "out/index.html", 360, script),
        json!({
            "cut": 0, "markup": 0, "scrolled": [200, 0], "left": "cy ann", "visited": ["cy"],
            "back": "cy ann", "search": "lab a", "sort": ["descending"], "open": [false, true, false],
        })
    );
}

#[test]
fn queue_links_land_on_the_flag_and_lead_through_all_that_waits() {
    let course =
        Course::graded(&[("ann", OFF_BY_ONE, GREET_FLAGGED), ("bob", OFF_BY_ONE, GREET_FLAGGED)]);
    course.run("mark out ann essay 1 --reason Half");
    let script = "
        await go(() => all('#queue a')[0].click());
        const { top, bottom } = all(':target .flag')[0].getBoundingClientRect();
        const found = { seen: frames[0].scrollY > 0 && top >= 0 && bottom < 300, stops: [] };
        const note = () => found.stops.push(`${texts('h1')} ${texts(':target h2 small')}`);
        note();
        await go(() => all(':target [rel=next]')[0].click());
        note();
        all(':target [rel=next]')[0].click();
        note();
        return { ...found, last: texts(':target nav a'), students: texts('header nav a') };";
    assert_eq!(
        inspect(&course, "out/index.html", 1200, script),
        json!({
            "seen": true, "stops": ["ann greet", "bob greet", "bob essay"],
            "last": ["Previous: bob (Greeting)"], "students": ["Previous: ann"],
        })
    );
}

#[test]
fn a_mark_changes_only_its_own_pages_and_its_neighbours() {
    let course = Course::graded(&["a", "b", "c", "d", "e"].map(|id| (id, RIGHT, GREET)));
    let before = course.files("out");
    course.run("mark out c essay 1 --reason Half");
    let mut changed = course.files("out");
    changed.retain(|file| file.0.ends_with(".html") && !before.contains(file));
    assert_eq!(
        changed.iter().map(|file| &file.0).collect::<Vec<_>>(),
        ["index.html", "staff/b.html", "staff/c.html", "staff/d.html", "students/c.html"]
    );
}

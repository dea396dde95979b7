//! Items, comments and adjustments, from `mark` and `review`.

use crate::course::*;
use crate::support::problem;
use serde_json::json;

fn course_with_items(ids: &[&str]) -> Course {
    let course = Course::new(&Vec::from_iter(ids.iter().map(|id| (*id, RIGHT, GREET))));
    course.list_items();
    course.grade();
    course
}

#[test]
fn items_add_up_once_each_within_the_bounds_and_a_change_moves_everyone() {
    let course = course_with_items(&["ann", "bob"]);
    course.run("mark out ann essay --item vague --at triangle.py:2");
    course.run("mark out ann essay --item vague --item untidy --author Uma");
    course.run("mark out bob essay --item vague");
    assert_eq!(course.exported("out"), ["ann 8.5", "bob 9"]);
    assert_eq!(
        problem(&course.result("ann"), "essay")["ruling"]["items"][0]["at"],
        json!([{ "file": "triangle.py", "line": 2 }])
    );
    assert_has(
        &course.run("mark out --items"),
        &["essay/vague\t-1\t2\tToo vague.", "essay/untidy\t-0.5\t1"],
    );

    course.run("mark out --define essay/vague --worth -2");
    assert_eq!(course.exported("out"), ["ann 8", "bob 8"]);
    course.run("mark out --define triangle/neat --worth 1 --text 'Very neat.'");
    course.run("mark out ann triangle --item neat");
    course.run("mark out ann essay --item vague --remove");
    assert_eq!(course.exported("out"), ["ann 9.5", "bob 8"]);
    course.refuses("mark out --define triangle/neat --remove", "is on 1 submission");
    course.run("mark out ann triangle --remove");
    course.run("mark out --define triangle/neat --remove");
}

#[test]
fn the_later_of_a_markers_change_and_the_rubrics_counts() {
    let course = course_with_items(&["ann"]);
    course.run("mark out ann essay --item vague");
    course.run("mark out --define essay/vague --worth -0.25");
    course.edit("rubric.toml", "Too vague.", "Say more.");
    course.grade();
    assert_eq!(course.standing("ann"), "9.75 graded");
    assert_has(&course.read("out/students/ann.html"), &["Say more."]);
    course.edit("rubric.toml", "points = -1", "points = -1.5");
    assert_has(&course.grade(), &["9.75 -> 8.5"]);
}

#[test]
fn a_typed_score_is_the_score_and_later_changes_to_items_still_move_it() {
    let course = course_with_items(&["ann"]);
    course.run("mark out ann essay --item vague");
    for (line, standing) in [
        ("ann essay 1.25 --reason Nearly", "9.25"),
        ("ann essay --item untidy", "8.75"),
        ("--define essay/vague --worth -0.75", "9"),
        ("ann essay --accept --reason 'The items say it'", "8.75"),
    ] {
        course.run(&format!("mark out {line}"));
        assert_eq!(course.standing("ann"), format!("{standing} graded"), "{line}");
    }
}

#[test]
fn a_manual_problem_can_start_from_nothing() {
    for (old, new) in
        [("manual = {", "start = 0\nmanual = {"), ("manual = {", "manual = { start = 0,")]
    {
        let course = Course::new(&[("ann", RIGHT, GREET)]);
        course.list_items();
        course.edit("rubric.toml", "points = -0.5", "points = 0.5");
        course.edit("rubric.toml", old, new);
        course.grade();
        course.run("mark out ann essay --item untidy");
        assert_eq!(course.standing("ann"), "8.5 graded");
    }
}

#[test]
fn mistakes_in_a_rubrics_items_are_named() {
    for (old, new, cause) in [
        ("\"untidy\"", "\"vague\"", "already has an item"),
        ("points = -1\n", "points = -15\n", "more than the 2"),
        ("points = -1\n", "points = -0.125\n", "two decimals"),
        ("Too vague.", " ", "needs a text"),
        ("points = 6", "points = 6\nstart = 0", "that a person marks"),
        ("manual = {", "start = 3\nmanual = {", "more than the problem's 2"),
    ] {
        let course = Course::new(&[("ann", RIGHT, GREET)]);
        course.list_items();
        course.edit("rubric.toml", old, new);
        course.refuses("grade class --out out", cause);
    }
}

#[test]
fn what_cannot_be_given_is_refused_by_name() {
    let course = course_with_items(&["ann"]);
    std::fs::create_dir(course.path("class/bob")).unwrap();
    course.grade();
    for (rest, cause) in [
        ("ann essay --item vage", "Did you mean `vague`"),
        ("ann essay --item vague --item nope", "nope"),
        ("ann greet --item vague", "no item of `greet`"),
        ("ann essay --item vague --at triangle.py", "not a place"),
        ("ann essay --item vague --at triangle.py:0", "has 3 lines"),
        ("ann essay --item vague --at triangel.py:1", "Did you mean `triangle.py`"),
        ("ann essay --item vague --remove", "no item `vague` to remove"),
        ("ann essay 1 --reason x --at triangle.py:1", "--at"),
        ("bob essay --item vague", "Give points first"),
        ("bob --adjust 1 --reason x", "no score to adjust"),
        ("ann --adjust -11 --reason x", "more than the total"),
        ("ann --adjust -1", "needs a reason"),
        ("ann essay --comment ' '", "needs a text"),
        ("--define essay/new --worth -1", "needs points and a text"),
        ("--define essay/../x --worth -1 --text x", "cannot be an id"),
        ("--define essay/vague --remove", "the rubric lists"),
    ] {
        course.refuses(&format!("mark out {rest}"), cause);
    }
    assert!(!course.path("out/marks").exists());
}

#[test]
fn items_and_adjustments_go_back_to_a_person_when_what_they_rest_on_changes() {
    let course = course_with_items(&["ann", "bob"]);
    course.run("mark out ann essay --item vague");
    course.run("mark out ann essay --comment 'Which n?' --at triangle.py:2");
    course.run("mark out ann --adjust -0.5 --reason 'No README'");
    course.run("mark out bob essay --item vague --item untidy");
    course.write("class/ann/greet.py", format!("{GREET}# again\n"));
    course.edit("rubric.toml", "\"untidy\"", "\"messy\"");
    assert_has(&course.grade(), &["`untidy` no longer exists"]);
    assert_eq!(["ann", "bob"].map(|id| course.standing(id)), ["8.5 review", "9 review"]);
    assert!(!course.read("out/students/ann.html").contains("Which n?"));

    course.run("mark out ann essay --item messy");
    course.run("mark out ann --accept --reason 'Still none'");
    assert_eq!(course.standing("ann"), "8 review");
    for id in ["ann", "bob"] {
        course.run(&format!("mark out {id} essay --accept --reason 'As before'"));
    }
    assert_eq!(course.exported("out"), ["ann 8", "bob 9"]);
}

#[test]
fn a_comment_settles_nothing_and_everything_can_be_taken_back() {
    let course = course_with_items(&["ann"]);
    course.write("class/ann/docs/README.md", "Mine\n");
    course.grade();
    let before = course.read("out/results.json");
    course.run("mark out ann essay --comment 'Say more' --at README.md:1");
    course.run("mark out ann --adjust 1 --reason Bonus");
    assert_eq!(course.standing("ann"), "9 review");
    let comment = problem(&course.result("ann"), "essay")["comments"][0].clone();
    assert_eq!(comment["at"]["file"], "docs/README.md");
    course.run(&format!("mark out ann essay --remove-comment {}", comment["id"]));
    course.run("mark out ann --adjust 0");
    assert_eq!(course.read("out/results.json"), before);
}

#[test]
fn a_score_that_replaces_another_markers_says_so_and_keeps_it() {
    let course = course_with_items(&["ann"]);
    course.run("mark out ann essay 1 --reason Half");
    assert_has(
        &course.run("mark out ann essay 2 --reason Whole --author Uma"),
        &["replaces Tess's"],
    );
    assert_has(
        &course.read("out/marks/ann/essay.toml"),
        &["format = 2", "Whole", "earlier", "Half", "Tess"],
    );
    assert!(!course.read("out/students/ann.html").contains("Half"));
}

#[test]
fn two_markers_items_on_one_problem_merge_in_git_and_add_up() {
    let course = course_with_items(&["ann"]);
    assert!(course.git("init -b start") && course.git("commit --allow-empty -m start"));
    for (branch, items) in [("one", "--item vague"), ("two", "--item vague --item untidy")] {
        assert!(course.git(&format!("switch -c {branch} start")));
        course.run(&format!("mark out ann essay {items} --author {branch}"));
        course.run(&format!("mark out ann essay --comment Hm --author {branch}"));
        assert!(course.git("add out/marks") && course.git("commit -m marks"));
    }
    assert!(course.git("merge --no-edit one"));
    assert_eq!(course.exported("out"), ["ann 8.5"]);
}

#[test]
fn shards_items_and_files_reach_the_merged_folder() {
    let course = course_with_items(&["ann"]);
    course.run("grade class --out part --shard 1/1");
    course.run("mark part --define essay/new --worth -0.25 --text New");
    course.run("mark part ann essay --item new");
    course.run("merge part --out merged");
    assert_eq!(course.exported("merged"), ["ann 9.75"]);
    assert_eq!(course.files("merged/handed"), course.files("out/handed"));
}

#[test]
fn review_takes_items_and_comments() {
    let course = course_with_items(&["ann", "bob"]);
    let answers =
        "i1 triangle.py:2\ni untidy\ni2\nn\n-0.25\nNo example\nc triangle.py:3\nNeat\nd\ny\n";
    let shown = course.answer("review out", answers, 0);
    assert_has(
        &shown,
        &["[ ] i1", "[x] i1", "scores 0.5", "[x] i3", "scores 0.75", "Nothing is left"],
    );
    assert_eq!(course.exported("out"), ["ann 8.75", "bob 8.75"]);
    assert_has(&course.read("out/students/ann.html"), &["No example", "Neat"]);
    assert!(!course.read("out/students/bob.html").contains("Neat"));
}

#[test]
fn a_deduction_does_not_decide_a_flag_that_suggests_more() {
    let slip = RIGHT.replace("(n):", "(n)");
    let course = Course::graded(&[("ann", &slip, GREET), ("bob", &slip, GREET)]);
    course.run("mark out ann essay 2 --reason Good --same-failure");
    course.run("mark out --define triangle/names --worth -0.5 --text 'Poor names.'");
    course.run("mark out --define triangle/colon --worth 5 --text 'Only a colon.'");
    assert_has(&course.run("mark out ann triangle --item names"), &["whether the suggested 6"]);
    course.run("mark out bob triangle --item colon");
    assert_eq!(["ann", "bob"].map(|id| course.standing(id)), ["4 review", "9 graded"]);
    course.run("mark out ann triangle --suggested");
    assert_eq!(course.exported("out"), ["ann 9.5", "bob 9"]);
}

#[test]
fn markers_in_two_shards_keep_their_own_items_and_a_swapped_one_is_not_charged_twice() {
    let course = course_with_items(&["ann", "bob", "cy", "dee"]);
    let mut marked = Vec::new();
    for (shard, answers) in
        [(1, "-2\nThe answer does not say why."), (2, "-0.25\nThe answer does not say n.")]
    {
        course.run(&format!("grade class --out s{shard} --shard {shard}/2"));
        let queue = course.run(&format!("review s{shard} --list"));
        let id = queue.split('\t').next().unwrap().to_owned();
        course.answer(&format!("review s{shard} --student {id}"), &format!("n\n{answers}\nq\n"), 0);
        marked.push(id);
    }
    let merged = || {
        course.run("merge s1 s2 --out out");
        Vec::from_iter(marked.iter().map(|id| course.standing(id)))
    };
    assert_eq!(merged(), ["8 graded", "9.75 graded"]);
    course.run(&format!("mark s2 {} essay --remove", marked[1]));
    course.run(&format!("mark s2 {} essay --item untidy", marked[1]));
    assert_eq!(merged(), ["8 graded", "9.5 graded"]);
}

#[test]
fn a_change_to_an_item_that_has_gone_or_to_no_problems_is_not_passed_over() {
    let course = course_with_items(&["ann"]);
    course.run("mark out ann essay --item vague");
    course.run("mark out --define essay/vague --worth -2");
    course.edit("out/marks/_items/essay+vague.toml", "\"essay\"", "\"Essay\"");
    course.refuses("export out --to csv --out grades.csv", "the item vague on Essay");
    course.edit("out/marks/_items/essay+vague.toml", "\"Essay\"", "\"essay\"");
    course.edit("rubric.toml", "\"vague\"", "\"woolly\"");
    assert_has(&course.grade(), &["`vague` no longer exists"]);
}

#[test]
fn typing_the_score_again_changes_only_its_reason_where_items_pass_a_bound() {
    let course = course_with_items(&["ann"]);
    for line in ["0.5 --reason Weak", "--item vague", "0 --reason Weaker", "--item vague --remove"]
    {
        course.run(&format!("mark out ann essay {line}"));
    }
    assert_eq!(course.standing("ann"), "8.5 graded");
}

//! Follows each tutorial from an empty folder, and holds it to what really happens.

use crate::{Assignment, support};

#[test]
fn the_tutorial_works_as_written() {
    assert!(follow_page(include_str!("../../docs/tutorial.md")).read("grades.csv").contains("ada"));
}

#[test]
fn testing_a_class_works_as_written() {
    let folder = follow_page(include_str!("../../docs/testing-a-class.md"));
    assert!(folder.read("cases/card.scenario").contains("throws ValueError"));
}

/// A block after a line that ends in "`PATH`:" is that file, or after "to the end of `PATH`:" more
/// of it. In a console block, each `$` line is run, and the lines below it must be among those
/// printed, in order.
fn follow_page(page: &str) -> Assignment {
    let folder = Assignment(support::folder(&[]));
    let pieces: Vec<_> = page.split("```").collect();
    let mut commands = 0;
    for pair in pieces.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if language == "console" {
            for step in block.split("$ fairmark ").skip(1) {
                follow(&folder, step);
                commands += 1;
            }
        } else {
            let path =
                pair[0].trim_end().strip_suffix("`:").expect(block).rsplit_once('`').unwrap().1;
            let is_added = pair[0].trim_end().ends_with(&format!("to the end of `{path}`:"));
            let before = if is_added { folder.read(path) + "\n" } else { String::new() };
            folder.write(path, before + block);
        }
    }
    assert_eq!(commands, page.matches("\n$ ").count());
    folder
}

fn follow(folder: &Assignment, step: &str) {
    let (command, shown) = step.split_once('\n').unwrap();
    let (arguments, code) = command.split_once("# exit code ").unwrap_or((command, "0"));
    let printed = folder.run(arguments.trim(), code.parse().unwrap());
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut lines = printed.lines().map(words);
    for wanted in shown.lines().map(words).filter(|line| line != "...") {
        assert!(
            lines.any(|line| line == wanted),
            "`{command}` did not print `{wanted}`:\n{printed}"
        );
    }
}

//! Homework 3 submissions that differ from the reference in a few files.

use super::{copy_tree, fairmark, project, read_json, write};
use serde_json::Value;
use std::path::Path;
use tempfile::TempDir;

pub const CATALAN: &str = "Catalan.java";
pub const PIG: &str = "PigRollSequences.java";
pub const TOADS: &str = "ToadsAndFrogsSolver.java";

/// The body of a right, recursive `c`.
pub const RECURSIVE: &str = "return n == 0 ? 1 : c(n - 1) * (4L * n - 2) / (n + 1);";
/// The body of a right `c` that only loops.
pub const LOOP: &str =
    "long v = 1; for (int i = 1; i <= n; i++) v = v * (4 * i - 2) / (i + 1); return v;";

/// A file to add or replace. One with no content is removed.
pub type Change = (&'static str, Vec<u8>);

pub fn file(name: &'static str, content: impl AsRef<[u8]>) -> Change {
    (name, content.as_ref().to_vec())
}

pub fn reference(name: &str) -> String {
    std::fs::read_to_string(project("reference/hw3/java").join(name)).unwrap()
}

/// The body of `c` is on line 3.
pub fn catalan_source(body: &str, members: &str) -> String {
    format!(
        "import java.util.*; import java.math.*;\npublic class Catalan {{\n    public static long c(int n) {{ {body} }}\n    {members}\n}}\n"
    )
}

pub fn catalan(body: &str, members: &str) -> Change {
    file(CATALAN, catalan_source(body, members))
}

pub fn pig(body: &str, members: &str) -> Change {
    file(
        PIG,
        format!(
            "public class PigRollSequences {{\n    public static int getNumSequences(int k) {{ {body} }}\n    {members}\n}}\n"
        ),
    )
}

/// A solver whose `main` has this body. `undo` takes a move back.
pub fn toads(main: &str, undo: &str) -> Change {
    let source = format!(
        "import java.io.*; import java.util.*;
public class ToadsAndFrogsSolver {{
    static final String ASK_BOARD = \"Board position (using TF-)? \", ASK_PLAYER = \"Current player (T/F)? \";
    public static char getWinner(char[] b, char me) {{
        char other = me == 'T' ? 'F' : 'T';
        int way = me == 'T' ? 1 : -1;
        for (int i = 0; i < b.length; i++) {{
            int to = i + way;
            if (to >= 0 && to < b.length && b[to] == other) to += way;
            if (b[i] != me || to < 0 || to >= b.length || b[to] != '-') continue;
            b[i] = '-'; b[to] = me;
            boolean wins = getWinner(b.clone(), other) == me;
            {undo}
            if (wins) return me;
        }}
        return other;
    }}
    static String answer(String board, String player) {{ return \"Winner: \" + getWinner(board.toCharArray(), player.charAt(0)); }}
    public static void main(String[] args) throws Exception {{ {main} }}
}}
"
    );
    file(TOADS, source)
}

pub fn with_main(main: &str) -> Change {
    toads(main, "b[i] = me; b[to] = '-';")
}

pub fn write_submission(folder: &Path, changes: &[Change]) {
    copy_tree(&project("reference/hw3/java"), folder);
    for (name, content) in changes {
        if content.is_empty() {
            std::fs::remove_file(folder.join(name)).unwrap();
        } else {
            write(folder, name, content);
        }
    }
}

pub fn submission(changes: &[Change]) -> TempDir {
    let folder = TempDir::new().unwrap();
    write_submission(folder.path(), changes);
    folder
}

/// A folder with these submissions under `class`.
pub fn class(submissions: &[(&str, Vec<Change>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (id, changes) in submissions {
        write_submission(&folder.path().join("class").join(id), changes);
    }
    folder
}

/// Grades the submissions in one run, and gives their results in the same order.
pub fn grade(submissions: &[(&str, Vec<Change>)]) -> Vec<Value> {
    let folder = class(submissions);
    let out = folder.path().join("out");
    fairmark()
        .arg("grade")
        .arg(folder.path().join("class"))
        .arg("--out")
        .arg(&out)
        .assert()
        .success();
    let results = read_json(&out.join("results.json"));
    let find = |id: &str| {
        results["submissions"].as_array().unwrap().iter().find(|s| s["id"] == id).unwrap().clone()
    };
    submissions.iter().map(|(id, _)| find(id)).collect()
}

/// Scores, deductions and flags on one line, as in `2 -recursion, 5, 10 ?no-main`.
pub fn marks(result: &Value) -> String {
    let rules = |list: &Value, sign: char| -> String {
        list.as_array()
            .unwrap()
            .iter()
            .map(|item| format!(" {sign}{}", item["rule"].as_str().unwrap()))
            .collect()
    };
    let problems = result["problems"].as_array().unwrap().iter();
    let each: Vec<_> = problems
        .map(|p| {
            format!("{}{}{}", p["score"], rules(&p["deductions"], '-'), rules(&p["flags"], '?'))
        })
        .collect();
    each.join(", ") + &rules(&result["flags"], '!')
}

/// Grades each named submission and holds it to its [`marks`].
pub fn assert_marks(table: Vec<(&str, Vec<Change>, &str)>) -> Vec<Value> {
    let submissions: Vec<_> = table.iter().map(|(id, changes, _)| (*id, changes.clone())).collect();
    let results = grade(&submissions);
    let wrong =
        table.iter().zip(&results).filter(|((.., expected), result)| marks(result) != *expected);
    let wrong: Vec<_> = wrong
        .map(|((id, _, expected), result)| {
            format!("{id}: {}, expected {expected}\n{result}", marks(result))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    results
}

//! Jupyter notebooks as Python submissions.

use crate::support::{self, fairmark};
use crate::{Assignment, RECURSION, adder, triangle};
use serde_json::json;

const TRIANGLE: &str = "def triangle(n):\n    return n * (n + 1) // 2";

/// Its first cell is prose, so that these are cells 2, 3 and so on.
fn notebook(cells: &[&str]) -> String {
    let prose = json!({ "cell_type": "markdown", "source": "encoding: none\n\n```\ndef (\n```" });
    let code = cells.iter().map(|cell| {
        let lines: Vec<&str> = cell.split_inclusive('\n').collect();
        json!({ "cell_type": "code", "execution_count": null, "outputs": [], "source": lines })
    });
    let cells: Vec<_> = [prose].into_iter().chain(code).collect();
    let metadata = json!({ "kernelspec": { "name": "python3", "language": "python" } });
    format!("{:#}", json!({ "cells": cells, "metadata": metadata, "nbformat": 4 }))
}

#[test]
fn what_only_jupyter_runs_and_cells_that_fail_cost_nothing() {
    let cells = [
        "# Set up\nimport otter\ngrader = otter.Notebook()",
        "%matplotlib inline\n!pip install \\\n  nothing\nfiles = !ls\nimport math\nmath.floor?",
        "%%bash\necho (",
        "pip install nothing",
        "def triangle(n):\n    while n: pass",
        "from __future__ import annotations",
        "print(triangle(3)\ntext = '''",
        "%%time\nTWO = (12\n% 10)\nif TWO\\\n!= 2:\n    !echo no",
        "  def triangle(n: Later):\n      display(n)\n      return n * (n + 1) // TWO",
        "1 / 0",
        "def unfinished(n):\n    return (n +",
        "%timeit triangle(9)\nprint(triangle(int(input())))",
        "grader.check(\"q1\")",
    ];
    let rule = "require = [{ rule = 'no-loops', deduct = 3 }]";
    triangle("python", rule).mark("lab.ipynb", notebook(&cells)).perfect();
}

#[test]
fn a_notebook_is_read_however_it_was_saved() {
    let assignment = triangle("python", "module = 'lab'");
    let saved = notebook(&[TRIANGLE]);
    let windows = format!("\u{feff}{}", saved.replace("\\n", "\\r\\n").replace('\n', "\r\n"));
    assignment.mark("Copy of lab (1).ipynb.json", windows).perfect();
    let output =
        format!("\"outputs\": [{{\"data\": {{\"image/png\": \"{}\"}}}}]", "A".repeat(9 << 20));
    assignment.mark("lab.ipynb", saved.replace("\"outputs\": []", &output)).perfect();
    let export = format!("# In[1]:\n\nget_ipython().system('ls')\n{TRIANGLE}\n");
    let earlier = notebook(&["def triangle(n): pass"]);
    let checkpoint = (".ipynb_checkpoints/lab-checkpoint.ipynb", &*earlier);
    assignment.mark_all(&[("lab.ipynb", &saved), ("lab.py", &export), checkpoint]).perfect();
}

#[test]
fn a_damaged_notebook_is_left_to_a_person() {
    let saved = notebook(&[TRIANGLE]);
    for (text, cause) in [
        (&saved[..saved.len() - 9], "the file is cut short"),
        ("<!DOCTYPE html>", "line 1 of the file"),
        (r#"{"nbformat": 3, "worksheets": []}"#, "older than nbformat 4"),
    ] {
        let marked = triangle("python", "").mark("lab.ipynb", text).flags(1).says(cause);
        assert!(marked.0["score"].is_null(), "{:#}", marked.0);
    }
}

#[test]
fn messages_name_the_cell_and_its_line() {
    let mark = |rule, cell| triangle("python", rule).mark("lab.ipynb", notebook(&["x = (1", cell]));
    mark("", "%time y = 2\ndef triangle(n):\n    return n / 0").says("lab.ipynb cell 3, line 3");
    mark("", "y = 2\ndef triangle(n)\n    return n * (n + 1) // 2")
        .scores(0.0)
        .says("lab.ipynb cell 3, line 2: SyntaxError")
        .says("lab.ipynb cell 3, line 2 lacks `:`");
    let looping = "def triangle(n):\n    for _ in []: pass\n    return n * (n + 1) // 2";
    mark("require = [{ rule = 'no-loops', deduct = 3 }]", looping)
        .scores(7.0)
        .says("cell 3, line 2");
    mark(RECURSION, TRIANGLE).scores(7.0).says("(lab.ipynb cell 3, line 1)");
}

#[test]
fn variables_have_the_values_of_a_run_from_top_to_bottom() {
    let cases = "{ expr = 'early', returns = 1 }, { expr = 'late', returns = 2 }, \
        { expr = 'f()', returns = 2 }, \
        { expr = 'names', returns = ['a', 'b'] }, { expr = 'roll', returns = 82 }";
    let saved = notebook(&[
        "import random\nrandom.seed(42)\nroll = random.randint(1, 100)",
        "f = ...",
        "def f():\n    return 1\nearly = f()",
        "late = ...\nnames = ['a']",
        "def f():\n    return 2",
        "%time late = f()\nlate",
        "late = (",
        "names.append('b')\nmissing.append(3)",
    ]);
    let files = [("Untitled.ipynb", &*saved), ("aid.py", "x = 1"), ("tests/q1.py", "test = {}")];
    Assignment::new("python", "", cases).mark_all(&files).perfect();
}

#[test]
fn a_notebook_serves_for_scenarios_and_as_a_program() {
    let scenario = "case: counts\n> c = Counter()\n> c.add()\n> c.total\nreturns 1\n";
    let class = "class Counter:\n    total = 0\n    def add(self):\n        self.total += 1";
    Assignment::of_scenarios("python", "", scenario)
        .mark(
            "lab.ipynb",
            notebook(&["class Counter: pass", "!ls", class, "Counter().add(", "Counter().no()"]),
        )
        .perfect();
    let program = notebook(&["!ls", "x = (", "print(sum(map(int, input().split())))"]);
    adder("python", "").mark("lab.ipynb", program).perfect();
}

#[test]
fn a_page_shows_the_code_cell_by_cell() {
    let saved = notebook(&["def triangle(n):\n    return n / 0"]);
    let assignment = triangle("python", "").with("class/ada/lab.ipynb", &saved);
    let root = assignment.folder.path();
    fairmark().current_dir(root).args(["grade", "class", "--out", "out"]).output().unwrap();
    let results = support::read_json(&root.join("out/results.json"));
    let failure = &results["submissions"][0]["problems"][0]["groups"][0]["failures"][0];
    assert_eq!(failure["at"][0]["cell"], json!({ "number": 2, "line": 2 }));
    let files = walkdir::WalkDir::new(root.join("out")).into_iter().flatten();
    let mut pages = files.filter(|file| file.file_name() == "ada.html");
    let page = std::fs::read_to_string(pages.next().unwrap().path()).unwrap();
    assert!(
        page.contains("-9\">cell 2, line 2</a>") && page.contains("-9\" class=\"bad\""),
        "{page}"
    );
    assert!(page.contains("-7\" data-cell>") && !page.contains("cell_type"), "{page}");
}

#[test]
fn a_cell_that_fails_half_way_is_named_beside_the_wrong_value() {
    let cells = ["total = 0\nlen(total)", "for text in ['1', '$2']:\n    total += float(text)"];
    let assignment = Assignment::new("python", "", "{ expr = 'total', returns = 3 }");
    let marked = assignment.mark("lab.ipynb", notebook(&cells)).scores(0.0);
    marked.says("Before that, lab.ipynb cell 3, line 2 threw ValueError");
}

//! Every kind of file is shown, and nothing in a submission ever runs.

use super::driver::Browser;
use super::served::{Served, attribute, http};
use crate::course::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

const MARKUP: &str =
    "</pre></textarea><script>top.ran = 1</script><img src=x onerror='top.ran = 1'>";
const ONE_PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

#[test]
fn names_source_and_files_that_hold_scripts_are_only_ever_shown() {
    let id = "<img src=x onerror=top.ran=1>\"";
    let triangle =
        format!("def triangle(n):\n    # because {MARKUP}\n    raise ValueError({MARKUP:?})\n");
    let course = Course::new(&[(id, &triangle, GREET), ("twin", &triangle, GREET)]);
    let outputs = json!([
        { "data": { "text/html": MARKUP } },
        { "data": { "image/png": ONE_PIXEL } },
        { "data": { "image/png": format!("\">{MARKUP}") } },
        { "text": ["printed ", MARKUP] },
    ]);
    let cells = json!([
        { "cell_type": "markdown", "source": ["# Cells\n", MARKUP] },
        { "cell_type": "code", "source": "1", "outputs": outputs },
    ]);
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'><script>top.ran = 1</script></svg>";
    for (name, content) in [
        ("<b onclick=top.ran=1>.txt", MARKUP.into()),
        (
            "README.md",
            format!("# Mine\n\n{MARKUP}\n\n[go](javascript:top.ran=1) ![p](art/p.png)").into(),
        ),
        ("art/p.png", BASE64_STANDARD.decode(ONE_PIXEL).unwrap()),
        ("art/s.svg", svg.into()),
        ("data.bin", vec![0, 1, 2]),
        ("empty.txt", Vec::new()),
        ("notes.ipynb", json!({ "cells": cells, "nbformat": 4 }).to_string().into()),
        ("page.html", MARKUP.into()),
        ("report.pdf", MARKUP.into()),
    ] {
        course.write(&format!("class/{id}/{name}"), content);
    }
    course.write("roster.csv", format!("id,name\ntwin,{MARKUP}\n"));
    course.run("grade class --out out --roster roster.csv");
    let served = Served::start(&course, "");
    let browser = Browser::open(&served.address);
    let assert_is_inert = || {
        let script = "return [top.ran, document.querySelectorAll('[onerror], [onclick], [href^=java]').length,
            document.scripts.length]";
        assert_eq!(browser.run(script), json!([null, 0, 2]));
    };
    assert_is_inert();
    browser.keys(&format!(
        "no{{Ctrl+a}}{MARKUP}{{Enter}}i-1{{Tab}}{MARKUP}{{Enter}}c{MARKUP}{{Enter}}"
    ));
    assert_eq!(browser.text("h1, #items span"), format!("{id}|{MARKUP}"));
    for dialogue in ["g", "m"] {
        browser.keys(dialogue);
        assert_has(&browser.text("dialog[open]"), &[MARKUP]);
        assert_is_inert();
        browser.keys("{Esc}");
    }

    let mut shown = Vec::new();
    for _ in 0..11 {
        browser.keys("]");
        assert_is_inert();
        let script = "const file = document.querySelector('#file');
            const pictures = await Promise.allSettled([...file.querySelectorAll('img')].map((it) => it.decode()));
            const drawn = pictures.filter((it) => it.status == 'fulfilled').length;
            return [document.querySelector('#files [aria-current]').textContent,
                file.querySelector('.source') && 'lines', file.querySelector('h1')?.textContent,
                drawn && 'picture', file.querySelector('iframe') && 'frame',
                file.textContent.includes('top.ran') && 'text'].filter(Boolean).join(' ')";
        shown.push(browser.run(script).as_str().unwrap().to_owned());
    }
    shown.sort();
    assert_eq!(
        shown,
        [
            "<b onclick=top.ran=1>.txt lines text",
            "README.md Mine picture text",
            "art/p.png picture",
            "art/s.svg picture",
            "data.bin",
            "empty.txt lines",
            "greet.py lines",
            "notes.ipynb Cells picture text",
            "page.html lines text",
            "report.pdf frame",
            "triangle.py lines text",
        ]
    );
}

#[test]
fn large_and_refused_files_can_be_downloaded_and_an_address_opens_only_its_own_file() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    course.write("class/ann/page.html", MARKUP);
    course.write("class/ann/scan.pdf", vec![b'%'; 9 << 20]);
    course.write("class/bo.rar", b"Rar!\x1a\x07\x00work");
    course.grade();
    std::fs::remove_dir_all(course.path("class")).unwrap();
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    let mut fetch = |student: &str, file: usize| {
        tess.open(student, "*");
        tess.state["at"]["file"] = file.into();
        tess.press("show");
        let address =
            served.origin().to_owned() + &attribute(&tess.view, "id=\"download\" href=")[0];
        let mut response = http().get(&address).call().unwrap();
        let header = |name| response.headers()[name].to_str().unwrap().to_owned();
        let headers = ["content-type", "content-disposition", "x-content-type-options"].map(header);
        (address, headers.join(" "), response.body_mut().read_to_vec().unwrap().len())
    };
    let (address, headers, size) = fetch("ann", 2);
    assert_eq!(
        (headers.as_str(), size),
        ("application/octet-stream attachment nosniff", MARKUP.len())
    );
    let (_, headers, size) = fetch("ann", 3);
    assert_eq!((headers.as_str(), size), ("application/pdf inline nosniff", 9 << 20));
    assert_eq!(fetch("bo", 0).2, 11);

    let token = address.split_once('?').unwrap().1;
    for other in [address.replace("/2?", "/1?"), format!("{}/?{token}", served.origin())] {
        assert_eq!(http().get(other).call().unwrap().status(), 403);
    }
}

#[test]
fn a_folder_that_has_only_the_source_can_still_be_marked() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    std::fs::remove_dir_all(course.path("out/handed")).unwrap();
    course.strip_to_first_release();
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.press("next");
    assert_has(&tess.view, &["Grade the class again to see every file", "there is no loop"]);
    assert_has(&tess.attempt(json!({ "kind": "show-mend" })).unwrap_err(), &["fairmark grade"]);
    tess.ask(json!({ "kind": "comment", "text": "Good", "line": 2 }));
    tess.press("accept");
    assert_eq!(course.exported("out"), ["ann 10"]);
}

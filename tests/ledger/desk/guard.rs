//! Who the desk answers.

use super::served::{Served, http};
use crate::course::*;
use serde_json::json;
use std::io::{Read, Write};
use std::net::TcpStream;

#[test]
fn only_its_own_page_with_the_token_is_answered() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.run("similar class --out out");
    let served = Served::start(&course, "");
    let status = |address: &str, headers: &[(&str, &str)]| {
        let request =
            headers.iter().fold(http().get(address), |it, (name, value)| it.header(*name, *value));
        request.call().unwrap().status().as_u16()
    };
    for path in ["/", "/script/main.js", "/similarity"] {
        assert_eq!(status(&served.at(path), &[]), 200, "{path}");
    }
    for path in ["/", "/script/main.js", "/similarity", "/api", "/files/a/0", "/results.json"] {
        for query in ["", "?token=", "?token=0123"] {
            assert_eq!(
                status(&format!("{}{path}{query}", served.origin()), &[]),
                403,
                "{path}{query}"
            );
        }
    }
    for path in ["/results.json", "/script/..%2fdesk.html", "/files/..%2f..%2f/0"] {
        assert!([400, 404].contains(&status(&served.at(path), &[])), "{path}");
    }
    // Only the header names these. Every request goes to the server that this test started.
    for (header, expected) in [
        (("Host", "localhost:9"), 200),
        (("Origin", served.origin()), 200),
        (("Host", "desk.example"), 403),
        (("Host", "127.0.0.1.example:80"), 403),
        (("Origin", "http://desk.example"), 403),
        (("Origin", "http://127.0.0.1:9"), 403),
        (("Origin", "null"), 403),
    ] {
        assert_eq!(status(&served.address, &[header]), expected, "{header:?}");
    }
    assert_ne!(
        served.address.split_once('?').unwrap().1,
        Served::start(&course, "").address.split_once('?').unwrap().1
    );

    let mut tess = served.marker("Tess");
    tess.press("show");
    assert_has(&tess.view, &["/similarity?token=", "The report on similar work"]);
    let report = http().get(served.at("/similarity")).call().unwrap();
    assert_eq!(report.headers()["content-security-policy"], "sandbox allow-modals");
}

#[test]
fn a_request_that_is_too_large_or_makes_no_sense_is_refused_and_the_desk_goes_on() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    let served = Served::start(&course, "");
    let (host, path) =
        (&served.origin()["http://".len()..], &served.at("/api")[served.origin().len()..]);
    let mut stream = TcpStream::connect(host).unwrap();
    let size = 3 << 20;
    let head =
        format!("POST {path} HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json\r\n");
    // The server may stop reading before the end.
    let _ = write!(stream, "{head}Content-Length: {size}\r\n\r\n{}", " ".repeat(size));
    let mut opening = [0; 12];
    stream.read_exact(&mut opening).unwrap();
    assert_eq!(&opening, b"HTTP/1.1 413");

    let mut tess = served.marker("Tess");
    tess.press("next");
    for (action, cause) in [
        (json!({ "kind": "dance" }), "dance"),
        (json!({ "kind": "score", "points": "3", "reason": "" }), "more than the 2"),
        (json!({ "kind": "score", "points": "NaN", "reason": "" }), "from 0"),
        (json!({ "kind": "comment", "text": "x".repeat(20_001) }), "20000 characters"),
        (json!({ "kind": "comment", "text": "x", "line": 4_000_000_000_u32 }), "has 3 lines"),
        (json!({ "kind": "toggle", "id": "../x", "on": true }), "no item"),
        (
            json!({ "kind": "rerun", "texts": { "99": "" }, "deduction": "", "reason": "" }),
            "no such file",
        ),
        (json!({ "kind": "spread", "students": ["nobody"] }), "no longer in the results"),
        (json!({ "kind": "undo" }), "nothing to undo"),
    ] {
        assert_has(&tess.attempt(action).unwrap_err(), &[cause]);
    }
    assert!(!course.path("out/marks").exists());
    tess.score("2").unwrap();
}

#[test]
fn a_desk_that_cannot_start_says_why() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    let served = Served::start(&course, "");
    let port = served.origin().rsplit(':').next().unwrap();
    course.refuses(&format!("serve out --no-open --port {port}"), "cannot listen on port");
    course.refuses("serve class --no-open", "no results.json");
    course.refuses("serve out --no-open --share 4/3", "like 2/3");
    course.refuses("serve out --no-open --section A", "`section` column");
}

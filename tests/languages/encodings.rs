//! A file that is not UTF-8 is graded as it reads, and flagged only if its accents may have cost it.

use crate::{Assignment, adder, calling};

const FLAG: &str = "is not UTF-8, and was read as windows-1252";
/// One byte that makes the rest of a UTF-8 file read as Windows-1252.
const STRAY_COMMENT: &[u8] = b"# caf\xe9\n";

fn with_stray_byte(code: &str) -> Vec<u8> {
    [STRAY_COMMENT, code.as_bytes()].concat()
}

fn greeting() -> Assignment {
    calling("python", "f() -> string", "{ args = [], returns = 'café' }")
}

#[test]
fn a_windows_file_earns_what_the_same_text_in_utf8_does() {
    greeting().mark("a.py", b"def f(): return 'caf\xe9'").perfect();
    greeting().mark("a.py", b"def f(): return 'th\xe9'").scores(0.0).flags(0);
}

#[test]
fn an_answer_that_differs_only_in_its_accents_is_flagged() {
    greeting()
        .mark("a.py", with_stray_byte("def f(): return 'café'"))
        .scores(0.0)
        .flags(1)
        .says(FLAG);
    let printing = Assignment::new("python", "", r#"{ stdin = "", stdout = "one\ndéjà vu\n" }"#);
    printing
        .mark("a.py", with_stray_byte("print('one\\ndéjà vu')"))
        .scores(0.0)
        .flags(1)
        .says(FLAG);
}

#[test]
fn looking_for_an_accent_in_the_input_is_flagged() {
    let counting = calling("python", "f(s: string) -> int", "{ args = ['été'], returns = 2 }");
    counting.mark("a.py", with_stray_byte("def f(s): return s.count('é')")).scores(0.0).says(FLAG);
}

#[test]
fn accents_in_comments_excuse_nothing() {
    greeting().mark("a.py", with_stray_byte("def f(): return 'caf'")).scores(0.0).flags(0);
    adder("c", "").mark("a.c", b"int main() { /* \xe9 */ nope }").scores(0.0).flags(0);
}

#[test]
fn a_name_that_was_spoiled_in_the_reading_is_flagged() {
    let code = with_stray_byte("def f():\n    café = 'café'\n    return café\n");
    greeting().mark("a.py", code).scores(0.0).says(FLAG);
}

#[test]
fn a_spoiled_name_is_found_below_a_hidden_header() {
    let header = b";; Inserted by DrRacket.\n;; caf\xe9\n\
        #reader(lib \"htdp-beginner-reader.ss\" \"lang\")((modname a) (read-case-sensitive #t) \
        (teachpacks ()) (htdp-settings #(#t constructor repeating-decimal #f #t none #f () #f)))\n";
    // The second byte of `à` reads as a no-break space, which cuts the name in two.
    let code = [&header[..], "(define (f déjàvu) déjàvu)\n".as_bytes()].concat();
    let same = calling("racket", "f(n: int) -> int", "{ args = [1], returns = 1 }");
    same.mark("a.rkt", code).scores(0.0).says("does not compile").says(FLAG);
}

#[test]
fn utf16_with_no_byte_order_mark_is_named() {
    let code = "def f(): return 'café'".encode_utf16().flat_map(u16::to_le_bytes);
    greeting().mark("a.py", code.collect::<Vec<u8>>()).scores(0.0).says("may be UTF-16");
}

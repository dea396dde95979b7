//! Input, printing, files, provided modules and scripted draws in Python and Racket.

use crate::{Assignment, calling};

/// A case for each expression, with its draws and its result.
fn drawing(language: &str, ways: &[(&str, &str, &str)]) -> Assignment {
    let case = |(expr, draws, result): &(&str, &str, &str)| {
        format!("{{ expr = '''{expr} ''', draws = [{draws}], returns = {result} }},\n")
    };
    calling(language, "roll() -> int", &ways.iter().map(case).collect::<String>())
}

#[test]
fn draws_reach_every_way_of_drawing_in_python() {
    let code = "import random, secrets\nfrom random import random as fraction, randint\n\
        own = random.Random()\nrandom.seed(7)\ndef roll():\n    return randint(1, 6)\n\
        def seeded():\n    random.seed(3)\n    return roll()\n\
        def shuffled(items):\n    random.shuffle(items)\n    return items\n";
    let ways = [
        ("[roll(), roll(), roll()]", "0.99, 0.0, 0.5", "[6, 1, 4]"),
        ("fraction()", "0.25", "0.25"),
        ("seeded()", "0.99", "6"),
        ("random.randrange(0, 100, 10)", "0.35", "30"),
        ("random.choice('abcd')", "0.5", "'c'"),
        ("random.choices('ab', [9, 1], k=2)", "0.8, 0.95", "['a', 'b']"),
        ("random.uniform(10, 20)", "0.25", "12.5"),
        ("shuffled([1, 2, 3])", "0.0, 0.0", "[2, 3, 1]"),
        ("random.sample('abcd', 2)", "0.99, 0.0", "['d', 'a']"),
        ("[own.randint(1, 6), random.Random(5).random()]", "0.99, 0.5", "[6, 0.5]"),
        ("[random.SystemRandom().randint(1, 6), secrets.randbelow(4)]", "0.99, 0.5", "[6, 2]"),
    ];
    drawing("python", &ways).mark("dice.py", code).perfect();
}

#[test]
fn draws_reach_every_way_of_drawing_in_racket() {
    let code = "#lang racket\n(require racket/random)\n(define (roll) (random 1 7))\n\
        (define (fraction) (random))\n(define draw random)\n(define (shuffled) (shuffle '(1 2 3)))\n\
        (define (seeded) (random-seed 3) (random 6 (make-pseudo-random-generator)))\n\
        (define (chosen) (cons (random-ref '(1 2 3)) (random-sample '(4 5 6) 2 #:replacement? #f)))";
    let ways = [
        ("(list (roll) (roll) (roll))", "0.99, 0.0, 0.5", "[6, 1, 4]"),
        ("(list (fraction) (draw 10))", "0.25, 0.75", "[0.25, 7]"),
        ("(seeded)", "0.99", "5"),
        ("(shuffled)", "0.0, 0.0, 0.0", "[3, 1, 2]"),
        ("(chosen)", "0.5, 0.0, 0.0", "[2, 4, 5]"),
    ];
    drawing("racket", &ways).mark("dice.rkt", code).perfect();
}

#[test]
fn a_five_sided_die_loses_marks_in_a_program() {
    let cases = r#"{ stdin = "", draws = [0.0], stdout = "1\n" },
        { stdin = "", draws = [0.99], stdout = "6\n" }"#;
    for (language, file, code) in [
        ("python", "die.py", "import random\nprint(int(random.random() * 6) + 1)"),
        ("racket", "die.rkt", "#lang htdp/bsl\n(add1 (random 6))"),
    ] {
        let die = Assignment::new(language, "", cases);
        die.mark(file, code).perfect();
        die.mark(file, code.replace('6', "5")).scores(5.0).flags(0);
    }
}

#[test]
fn a_seed_gives_the_languages_own_numbers() {
    let python = "import random\ndef roll():\n    return random.randrange(1000)";
    let cases = "{ args = [], returns = 137 }";
    calling("python", "roll() -> int", cases).mark("die.py", python).perfect();
    let racket = "#lang racket\n(define (roll)\n  (define given (random 1000))\n  \
        (random-seed 1)\n  (- given (random 1000)))";
    let cases = "{ args = [], returns = 0 }";
    calling("racket", "roll() -> int", cases).mark("die.rkt", racket).perfect();
}

#[test]
fn a_call_reads_prints_and_leaves_a_file_open() {
    let cases = r#"{ args = ["a"], stdin = "x\ny\n", stdout = "got x\n", returns = 1,
        files = { "old.txt" = "was " }, writes = { "a" = "was x" } },
        { args = ["b"], stdin = "z\n", stdout = "got z\n", returns = 1,
        files = { "old.txt" = "" }, writes = { "b" = "z" } }"#
        .replace(",\n        files", ", files");
    let python = "kept = []\nprint('loading')\ndef note(name):\n    line = input()\n    \
        print('got', line)\n    kept.append(open(name, 'w'))\n    \
        kept[0].write(open('old.txt').read() + line)\n    return 1\nnote('trial')";
    let racket = "#lang racket\n(define table (make-hash))\n\
        (begin0 (hash-set! table 1 1) (displayln 'loading))\n\
        (define (note name)\n  (define line (read-line))\n  (printf \"got ~a\\n\" line)\n  \
        (fprintf (open-output-file name) \"~a~a\" (file->string \"old.txt\") line)\n  1)";
    for (language, file, code) in [("python", "note.py", python), ("racket", "note.rkt", racket)] {
        calling(language, "note(name: string) -> int", &cases).mark(file, code).perfect();
    }
}

#[test]
fn a_program_has_binary_streams_and_standard_error() {
    let cases = r#"{ stdin = { from = "in.bin" }, stdout = { from = "out.bin" }, stderr = "4\n", exit_code = "nonzero" }"#;
    let python = "import sys\ndata = sys.stdin.buffer.read()\nsys.stdout.buffer.write(data[::-1])\n\
        sys.exit(str(len(data)))";
    let racket = "#lang racket\n(define data (bytes->list (port->bytes)))\n\
        (display (list->bytes (reverse data)))\n(eprintf \"~a\\n\" (length data))\n(exit 2)";
    for (language, file, code) in [("python", "flip.py", python), ("racket", "flip.rkt", racket)] {
        let flip = Assignment::new(language, "", cases);
        crate::support::write(flip.folder.path(), "in.bin", [0xff, 0, b'\n', 0x80]);
        crate::support::write(flip.folder.path(), "out.bin", [0x80, b'\n', 0, 0xff]);
        flip.mark(file, code).perfect();
    }
}

#[test]
fn a_provided_module_runs_whole_and_is_never_the_students_line() {
    let python = (
        "import random\nSIDES = []\ndef fill():\n    SIDES.extend(open('sides.txt').read().split())\n\
         print(fill())\ndef throw(count):\n    return int(random.choice(SIDES)) // count\n",
        "from course import throw\ndef roll(n):\n    return throw(n)\n",
    );
    let racket = (
        "#lang racket\n(provide throw)\n(define sides (make-hash))\n\
         (displayln (hash-set! sides 0 (file->list \"sides.txt\")))\n\
         (define (throw count) (quotient (list-ref (hash-ref sides 0) (random 3)) count))",
        "#lang racket\n(require \"course.rkt\")\n(define (roll n) (throw n))",
    );
    let cases = "{ args = [1], draws = [0.99], returns = 30 }, { args = [0], returns = 0 }";
    for (language, ending, (course, own)) in [("python", "py", python), ("racket", "rkt", racket)] {
        let keys = format!(
            "function = 'roll(n: int) -> int'\nprovided = ['course.{ending}', 'sides.txt']"
        );
        let dice = Assignment::new(language, &keys, cases).with("sides.txt", "10 20 30");
        let marked =
            dice.with(&format!("course.{ending}"), course).mark(&format!("a.{ending}"), own);
        marked.scores(5.0).flags(0).says(&format!("at a.{ending}:3"));
    }
}

#[test]
fn a_racket_function_that_prints_gets_a_list_unless_it_wants_a_vector() {
    let cases = r#"{ args = [[1, 2]], stdout = "1\n2\n" }"#;
    let printing = calling("racket", "show-all(xs: int[])", cases);
    for body in [
        "(for-each displayln xs)",
        "(for ([x (in-vector xs)]) (displayln x))",
        "(vector-map displayln (list->vector xs))",
    ] {
        printing.mark("a.rkt", format!("#lang racket\n(define (show-all xs) {body})")).perfect();
    }
}

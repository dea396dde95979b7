//! What real Python submissions do.

use crate::{Assignment, RECURSION, adder, calling, triangle};

const RIGHT: &str = "def triangle(n):\n    return 0 if n == 0 else n + triangle(n - 1)\n";

#[test]
fn programs_run_as_on_a_judge() {
    let adder = adder("python", "");
    for program in [
        "import sys\nprint(sum(map(int, sys.stdin.buffer.read().split())))",
        "print(sum(map(int, open(0).read().split())))",
        "import os\nos.write(1, b'%d' % sum(map(int, os.read(0, 99).split())))",
        "print(sum(map(int, open('/dev/stdin').readline().split())))\nquit()\nprint('no')",
        "def main(): print(eval(input().replace(' ', '+')))\nif __name__ == '__main__': main()",
        "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 28)\n\
         def f(n): return n and f(n - 1)\nthreading.Thread(target=lambda: print(f(200000) + 7)).start()",
        "import sys, functools\nsys.setrecursionlimit(10**6)\n@functools.lru_cache(None)\n\
         def f(n): return n and f(n - 1)\nprint(f(50000) + 7)",
        "def f(n): return n and f(n - 1)\nprint(f(997) + 7)",
        "print(len(str(10**6999)) // 1000)",
        "import pickle\nclass A: n = 7\nprint(pickle.loads(pickle.dumps(A())).n)",
    ] {
        adder.mark("a.py", program).perfect();
    }
    adder.mark("random.py", "import random\nprint(random.randint(7, 7))").perfect();
    adder.mark("a.py", b"# coding: latin-1\nprint(ord('\xe9') - 226)\r\n").perfect();
    adder.mark("a.py.txt", b"print(ord('\xe9') - 226) # \x93quoted\x94\r\n").perfect();
    let own_json = [("main.py", "import json\nprint(json.seven)"), ("json (1).py", "seven = 7")];
    adder.mark_all(&own_json).perfect();
}

#[test]
fn a_failing_program_is_told_its_own_line() {
    let adder = adder("python", "");
    adder.mark("my sum-1.py", "print(7)\nint('x')").scores(0.0).says("ValueError at my sum-1.py:2");
    adder.mark("a.py", "x = 1\nprint 7").scores(0.0).says("a.py:2: SyntaxError");
    adder.mark("a.py", "def f(): f()\nf()").scores(0.0).says("overflowed the stack at a.py:1");
    let files = [("main.py", "from util import nothing"), ("util.py", "")];
    adder.mark_all(&files).scores(0.0).says("cannot import name 'nothing' from 'util'");
}

#[test]
fn a_file_is_read_in_the_encoding_that_it_names() {
    let euro = calling("python", "f() -> string", "{ args = [], returns = '€' }");
    euro.mark("a.py", b"# coding: iso-8859-15\ndef f(): return '\xa4'").perfect();
    euro.mark("a.py", b"#!/usr/bin/python3\n# coding=mac-roman\ndef f(): return '\xdb'").perfect();
    euro.mark("a.py", b"# -*- coding: utf-8 -*-\ndef f(): return '\x80'").perfect();
}

#[test]
fn a_program_cannot_keep_its_failure_from_being_reported() {
    let adder = adder("python", "");
    for module in ["json", "re", "enum"] {
        let main = format!("import {module}\nprint({module}.seven)\nint('x')");
        let files = [("main.py", &*main), (&*format!("{module}.py"), "seven = 7")];
        adder.mark_all(&files).scores(0.0).flags(1).says("ValueError at main.py:3");
    }
    let no_imports = "import sys\nsys.meta_path.clear()\nprint(7)\nint('x')";
    adder.mark("a.py", no_imports).scores(0.0).flags(1).says("threw");
    let patched = "import json\njson.JSONEncoder.encode = repr\nprint(7)\nint('x')";
    adder.mark("a.py", patched).scores(0.0).flags(1).says("ValueError at a.py:4");
    let traced = "import json\ndef f(n): return n and 1 + f(n - 1)\nprint(f(json.seven))";
    let files = [("main.py", traced), ("json.py", "seven = 7")];
    crate::adder("python", RECURSION).mark_all(&files).perfect();
}

#[test]
fn values_that_json_lacks_still_arrive() {
    let text = calling("python", "f() -> string", "{ args = [], returns = 'a?é' }");
    text.mark("a.py", "def f(): return 'a\\ud800é'").perfect();
    let own_json =
        [("a.py", "import json\ndef f(): return json.TEXT"), ("json.py", "TEXT = 'a?é'")];
    text.mark_all(&own_json).perfect();
    let floats = calling("python", "f() -> float[]", "{ args = [], returns = [inf, -inf, nan] }");
    floats.mark("a.py", "def f(): return [1e999, -1e999, float('nan')]").perfect();
    let case = format!("{{ args = [], returns = {{ int = '1{}' }} }}", "0".repeat(5000));
    calling("python", "f() -> bigint", &case).mark("a.py", "def f(): return 10**5000").perfect();
}

#[test]
fn a_call_that_ends_its_process_is_told_how() {
    let triangle = triangle("python", "");
    let ending = |how: &str| triangle.mark("a.py", format!("import os\ndef triangle(n): {how}"));
    ending("os._exit(139)").scores(0.0).says("called exit(139)");
    ending("os.abort()").scores(0.0).says("crashed: aborted.");
}

#[test]
fn a_syntax_error_in_a_helper_is_the_graders() {
    let assignment = triangle("python", "helpers = 'aid.py'").with("aid.py", "\nsecret secret");
    let work = crate::support::folder(&[("a.py", RIGHT)]);
    let mut command = crate::support::fairmark();
    let run = command.current_dir(assignment.folder.path()).arg("check").arg(work.path());
    let output = run.assert().code(3).get_output().clone();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("(aid.py:2): SyntaxError") && !said.contains("secret"), "{said}");
}

#[test]
fn code_around_a_function_costs_it_nothing() {
    let triangle = triangle("python", RECURSION);
    for around in [
        "print(triangle(int(input('n? '))))",
        "n = int(input())\nanswer = triangle(n)\nassert triangle(2) == 99\nraise SystemExit(1)",
        "for _ in range(10**9):\n    try: triangle(int(input()))\n    except: pass",
        "import no_such_module, time\ntime.sleep(40)\ntriangle = triangle(3)",
        "def main():\n    for _ in range(10**9): triangle(5)\nmain()",
        "import unittest\nunittest.main()",
    ] {
        triangle.mark("a.py", format!("{RIGHT}{around}\n")).perfect();
    }
    let util = format!("{RIGHT}print(input())\n");
    let main = "import util\ndef triangle(n): return util.triangle(n)";
    triangle.mark_all(&[("a.py", main), ("util.py", &util)]).perfect();
}

#[test]
fn what_a_function_needs_is_set_up() {
    let triangle = triangle("python", "");
    for code in [
        "T = [0]\nfor i in range(1, 20):\n    T.append(T[-1] + i)\ndef triangle(n): return T[n]",
        "def fill():\n    global T\n    T = [i * (i + 1) // 2 for i in range(20)]\n\
         def triangle(n): return T[n]\nfill()",
        "def triangle(n): return triangle.t[n]\ntriangle.t = {0: 0, 4: 10, 9: 45}",
        "try:\n    from nowhere import comb\nexcept ImportError:\n    from math import comb\n\
         triangle = lambda n: comb(n + 1, 2)",
        "import sys\nsys.setrecursionlimit(9000)\ndef down(n): return n and down(n - 1)\n\
         def triangle(n): return down(5000) + sum(range(n + 1))",
        "BASE = 1\nclass Sum:\n    start = BASE\n    def __init__(self, n): self.n = sum(range(self.start, n + 1))\n\
         def triangle(n): return Sum(n).n",
    ] {
        triangle.mark("a.py", code).perfect();
    }
    let asks = "k = int(input())\ndef triangle(n): return k";
    triangle.mark("a.py", asks).scores(0.0).says("waited for input");
    let imports = "import nowhere\ndef triangle(n): return nowhere.f(n)";
    triangle.mark("a.py", imports).scores(0.0).says("No module named 'nowhere'");
}

#[test]
fn recursion_is_seen_in_all_its_forms() {
    let triangle = triangle("python", RECURSION);
    for code in [
        &format!("from functools import cache\n@cache\n{RIGHT}"),
        "triangle = lambda n: n and n + triangle(n - 1)",
        "def down(n):\n    yield n\n    if n: yield from down(n - 1)\ndef triangle(n): return sum(down(n))",
        "def triangle(n):\n    'Doc.'\n    total = 0\n    def go(k):\n        nonlocal total\n        total += k\n\
         \x20       if k: go(k - 1)\n    go(n)\n    return total + len(triangle.__doc__) - 4",
    ] {
        triangle.mark("a.py", code).perfect();
    }
    for code in [
        "def up(n): yield from range(n + 1)\ndef triangle(n): return sum(a for a, _ in zip(up(n), up(n)))",
        "def traced(f):\n    def wrapper(n): return f(n)\n    return wrapper\n\
         @traced\ndef add(n): return sum(range(n + 1))\n@traced\ndef triangle(n): return add(n)",
        "def unused(n): return n and unused(n - 1)\nprint(unused(3))\n\
         def triangle(n): return n * (n + 1) // 2",
    ] {
        triangle.mark("a.py", code).scores(7.0).flags(0);
    }
    let factorials = "def f(n): return n * f(n - 1) if n else 1\n\
        def triangle(n): return n and f(n + 1) // f(n - 1) // 2";
    triangle.mark("a.py", factorials).scores(10.0).flags(1).says("a formula");
    let program = "def add(a, b): return add(a + 1, b - 1) if b else a\nprint(add(*map(int, input().split())))";
    adder("python", RECURSION).mark("a.py", program).perfect();
    adder("python", RECURSION).mark("a.py", "print(7)").scores(7.0);
}

#[test]
fn values_keep_their_types() {
    let cases = "{ args = [{ a = [1, 2] }, [3], { int = '99999999999999999999' }], \
        returns = [{ null = true }, [1, 2, 3], { int = '100000000000000000000' }], after = { s = [] } }";
    let rich = calling(
        "python",
        "f(m: map<string, int[]>, s: set<int>, b: bigint) -> (int?, set<int>, bigint)",
        cases,
    );
    rich.mark("a.py", "def f(m, s, b): return None, {s.pop(), *m['a']}, b + 1").perfect();
    rich.mark("a.py", "def f(m, s, b): return [None, {s.pop(), *m['a']}, b + 1]").scores(0.0);
    rich.mark("a.py", "def f(m, s, b): return None, s | {*m['a']}, b + 1")
        .scores(0.0)
        .says("s as {3}");
    let truth = calling("python", "f() -> bool", "{ args = [], returns = true }");
    truth.mark("a.py", "def f(): return 1").scores(0.0).says("returned 1, expected True");
    truth
        .mark("a.py", "def f(): print(True)")
        .scores(0.0)
        .says("Printing a value does not return it");
    truth.mark("a.py", "def f(): yield True").scores(0.0).says("<generator object>");
    truth
        .mark("a.py", "def f():\n    x = []\n    x += [x, x]\n    return x")
        .scores(0.0)
        .says("[..., ...]");
    let throws = calling("python", "f()", "{ args = [], throws = 'LookupError' }");
    throws.mark("a.py", "def f(): {}[1]").perfect();
}

#[test]
fn a_near_miss_names_the_difference() {
    let plain = triangle("python", "");
    let two = plain.mark("a.py", "def triangle(n, m): pass").scores(0.0).flags(1);
    two.says("a.py:1 defines triangle, but it must take 1 argument (n): ");
    plain.mark("a.py", "def Triangle(n): pass").scores(0.0).flags(1).says("defines Triangle");
    plain.mark("a.py", "def triangle(n): return len(n, n)").scores(0.0).flags(0).says("TypeError");
    let method = "class Solution:\n    def triangle(self, n): return sum(range(n + 1))";
    plain.mark("a.py", method).scores(0.0).flags(1).says("a method of Solution");
    triangle("python", "module = 'Solution'").mark("a.py", method).perfect();
}

#[test]
fn each_case_has_an_empty_folder() {
    let code = "def triangle(n):\n    open('mark', 'x').close()\n    return sum(range(n + 1))";
    triangle("python", "").mark("a.py", code).scores(10.0);
}

#[test]
fn helpers_and_expressions_see_the_students_code() {
    let cases =
        "{ args = [3], returns = 6 }, { expr = 'Box(SIZE).double() + through(1)', returns = 10 }";
    Assignment::new("python", "function = 'through(n: int) -> int'\nhelpers = 'aid.py'", cases)
        .with("aid.py", "import student\ndef through(n): return student.Box(n).double()")
        .mark("a.py", "SIZE = 4\nclass Box:\n    def __init__(s, n): s.n = n\n    def double(s): return s.n * 2")
        .perfect();
}

#[test]
fn a_marker_is_shown_the_students_own_tests() {
    let rubric = "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['python']\n\
        [[problem]]\nid = 'p'\npoints = 1\nmanual = { tests = 'triangle' }";
    let tests = "import unittest\nassert triangle(1) == 1\nassert len('other')\n\
        def test_wrong(): assert triangle(2) == 9, 'not nine'\n\
        class T(unittest.TestCase):\n    def test_text(self): self.assertEqual(triangle('x'), 1)\n";
    let assignment = Assignment::new("python", "", "").with("rubric.toml", rubric);
    let marked = assignment.mark("a.py", format!("{RIGHT}{tests}"));
    let excerpts = marked.0["manual"]["excerpts"].as_array().unwrap();
    let results: Vec<_> =
        excerpts.iter().filter_map(|excerpt| excerpt["result"].as_str()).collect();
    let raised = "raised TypeError: unsupported operand type(s) for -: 'str' and 'int'";
    assert_eq!(results, ["passed", "failed: not nine", raised]);
}

const TABLE: &str = "T = {}\ndef fill():\n    for i in range(20): T[i] = i * (i + 1) // 2\n";

#[test]
fn classes_and_other_files_are_set_up() {
    let triangle = triangle("python", "");
    let class = "class A:\n    t = {}\n    @classmethod\n    def fill(c): c.t.update({0: 0, 4: 10, 9: 45})\n\
        A.fill()\ndef triangle(n): return A.t[n]";
    triangle.mark("a.py", class).perfect();
    for main in [
        "import table\ntable.fill()\ndef triangle(n): return table.T[n]",
        "from table import T, fill\nfill()\ndef triangle(n): return T[n]",
        "from table import *\nfill()\ndef triangle(n): return T[n]",
    ] {
        triangle.mark_all(&[("a.py", main), ("table.py", TABLE)]).perfect();
    }
}

#[test]
fn set_up_beside_a_trial_call_is_kept() {
    let plain = triangle("python", "");
    for rest in [
        "print(triangle(3))",
        "print(triangle(int(input())))",
        "for _ in range(10**8):\n        try: triangle(3)\n        except: pass",
        "for _ in range(10**9): pass\n    triangle(3)",
    ] {
        let main = format!("def main():\n    fill()\n    {rest}\nmain()");
        plain.mark("a.py", format!("{TABLE}def triangle(n): return T[n]\n{main}")).perfect();
    }
    let recursive = triangle("python", RECURSION);
    let memo = "M = {}\ndef triangle(n):\n    if n not in M: M[n] = n + triangle(n - 1)\n    return M[n]\n\
        def main():\n    M[0] = 0\n    print(triangle(50))\nmain()";
    recursive.mark("a.py", memo).perfect();
    let aside = "def triangle(n): return T[n]\ndef down(n): return n and down(n - 1)\n\
        def main():\n    fill()\n    down(3)\n    triangle(3)\nmain()";
    recursive.mark("a.py", format!("{TABLE}{aside}")).scores(7.0).flags(0);
}

#[test]
fn a_variable_is_not_taken_for_a_builtin_or_an_attribute() {
    let triangle = triangle("python", "");
    for code in [
        "def triangle(n): return sum(range(n + 1))\nsum = triangle(3)\nprint(sum)",
        "def triangle(n): return ('x' * (n * (n + 1) // 2)).count('x')\n\
         count = 0\nfor k in range(10**8): count += triangle(3)",
    ] {
        triangle.mark("a.py", code).perfect();
    }
}

#[test]
fn a_long_chain_beside_the_function_is_never_its_stack_overflow() {
    let function = "def triangle(n): return n and n + triangle(n - 1)";
    let with_chain = |terms| format!("{function}\nx = 1{}\n", "+x".repeat(terms));
    triangle("python", RECURSION).mark("a.py", with_chain(2000)).perfect();
    triangle("python", "").mark("a.py", with_chain(40_000)).flags(1);
}

#[test]
fn a_function_may_rewrap_its_output_and_finds_no_input_as_it_loads() {
    let code = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\n\
        left = open(0, closefd=False).read()\n\
        def triangle(n):\n    print(n, file=sys.stdout)\n    return n * (n + 1) // 2 + len(left)";
    triangle("python", "").mark("a.py", code).perfect();
}

#[test]
fn a_mistake_that_a_helper_meets_is_still_the_students() {
    let marked = triangle("python", "module = 'box'\nhelpers = 'aid.py'")
        .with("aid.py", "import student\ndef triangle(n): return student.Box().get()")
        .mark("box.py", "class Box:\n    def get(): return 1")
        .scores(0.0)
        .flags(1)
        .says("box.py:2 defines get, but the instructor's test code calls it with other arguments");
    assert!(!marked.0.to_string().contains("aid.py"), "{:#}", marked.0);
}

#[test]
fn recursion_in_a_pools_workers_is_never_deducted() {
    let code = "from multiprocessing import Pool\ndef down(n): return n and n + down(n - 1)\n\
        def triangle(n):\n    with Pool(2) as pool: return pool.apply(down, [n])";
    triangle("python", RECURSION).mark("a.py", code).scores(10.0).flags(1);
}

#[test]
fn shared_memory_that_the_sandbox_lacks_is_flagged() {
    let code = "from multiprocessing.shared_memory import SharedMemory\n\
        SharedMemory(create=True, size=1).unlink()\nprint(7)";
    adder("python", "").mark("a.py", code).scores(0.0).flags(1).says("no shared memory");
}

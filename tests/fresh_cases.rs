//! Nothing of one case reaches the next, in any language or sandbox, though the sandbox is kept.
//!
//! Every fixture is bounded and ends by itself.
#![cfg(target_os = "linux")]

mod support;

use serde_json::Value;
use support::{fairmark, folder, problem, report_of};

const SANDBOXES: [&str; 2] = ["bubblewrap", "landlock"];
const FUNCTION: &str = "function = 'found(n: int) -> int'";
/// A right answer says that it found nothing of an earlier case.
const CALLS: &str =
    "{ args = [1], returns = 0 }, { args = [2], returns = 0 }, { args = [3], returns = 0 }";
const RUNS: &str = "{ stdin = '1', stdout = '0' }, { stdin = '2', stdout = '0' }, \
    { stdin = '3', stdout = '0' }";

/// The one group of a report.
fn group(sandbox: &str, language: &str, keys: &str, cases: &str, file: (&str, &str)) -> Value {
    group_of_files(sandbox, language, keys, cases, &[file])
}

fn group_of_files(
    sandbox: &str,
    language: &str,
    keys: &str,
    cases: &str,
    files: &[(&str, &str)],
) -> Value {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 3\nlanguages = ['{language}']\n[[problem]]\nid = 'p'\n\
         points = 3\ngroup = [{{ id = 'g', points = 3, cases = 'cases.toml' }}]\n{keys}"
    );
    let home = folder(&[("rubric.toml", &rubric), ("cases.toml", &format!("cases = [{cases}]"))]);
    let work = folder(files);
    let mut command = fairmark();
    command.env("PATH", format!("/usr/bin:{}", std::env::var("PATH").unwrap()));
    command.arg("check").arg(work.path()).args(["--sandbox", sandbox, "--rubric"]);
    let report = report_of(command.arg(home.path().join("rubric.toml")));
    problem(&report, "p")["groups"][0].clone()
}

#[track_caller]
fn all_pass(language: &str, keys: &str, cases: &str, file: (&str, &str)) {
    for sandbox in SANDBOXES {
        let group = group(sandbox, language, keys, cases, file);
        assert_eq!(group["score"], 3, "{sandbox}: {}\n{group:#}", file.1);
    }
}

/// `code` defines `found`, and `main` prints what that gives for the number that it reads.
#[track_caller]
fn calls_and_runs_pass(language: &str, name: &str, code: &str, main: &str) {
    all_pass(language, FUNCTION, CALLS, (name, &code.replace("MAIN", "")));
    all_pass(language, "", RUNS, (name, &code.replace("MAIN", main)));
}

#[track_caller]
fn python_passes(code: &str) {
    let code = format!("import os, subprocess, tempfile, time\n{code}\nMAIN\n");
    calls_and_runs_pass("python", "a.py", &code, "print(found(int(input())))");
}

#[test]
fn no_file_is_left_for_the_next_case_in_any_language() {
    python_passes(
        "def found(n):\n    paths = [f + '/mark' for f in ('.', '..', tempfile.gettempdir(), \
         os.environ['HOME'], '/dev/shm')]\n    seen = sum(map(os.path.exists, paths))\n    \
         for path in paths:\n        try: open(path, 'w').close()\n        except OSError: pass\n    \
         return seen",
    );
    let c = "#include <stdio.h>\n#include <stdlib.h>\nint found(int n) { char path[999];\n\
        sprintf(path, \"%s/mark\", getenv(\"TMPDIR\")); int seen = !!fopen(path, \"r\");\n\
        return seen + !fopen(path, \"w\"); }\nMAIN";
    calls_and_runs_pass("c", "a.c", c, "int main(void) { printf(\"%d\", found(0)); }");
    let rust = "fn found(_n: i32) -> i32 { let mut seen = 0;\n\
        for path in [std::env::temp_dir().join(\"one\"), \"two\".into()] {\n\
        seen += path.exists() as i32; std::fs::write(path, \"\").unwrap(); } seen }\nMAIN";
    calls_and_runs_pass("rust", "a.rs", rust, "fn main() { println!(\"{}\", found(0)); }");
    let java = "public class A { static int found(int n) throws Exception {\n\
        return new java.io.File(System.getenv(\"HOME\"), \"mark\").createNewFile() ? 0 : 1; } MAIN }";
    let main =
        "public static void main(String[] a) throws Exception { System.out.print(found(0)); }";
    calls_and_runs_pass("java", "A.java", java, main);
    let racket = "#lang racket\n(define (found n)\n\
        (define path (build-path (find-system-path 'temp-dir) \"mark\"))\n\
        (begin0 (if (or (file-exists? path) (getenv \"MARK\")) 1 0)\n\
        (when (even? n) (display-to-file n path #:exists 'replace)) (putenv \"MARK\" \"1\")))\nMAIN";
    calls_and_runs_pass("racket", "a.rkt", racket, "(display (found (read)))");
    let shell = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{main}']";
    all_pass("shell", shell, RUNS, ("a.sh", "ls -A \"$TMPDIR\" | wc -l; touch \"$TMPDIR/.mark\""));
}

#[test]
fn nor_is_a_mode_or_a_time() {
    python_passes(
        "MARK = 4e9\ndef found(n):\n    home = os.environ['HOME']\n    \
         seen = not os.access(home, os.W_OK) or os.stat(home).st_mtime > MARK\n    \
         for change in (lambda: os.utime(home, (0, MARK + 1)), lambda: os.chmod(home, 0o500)):\n        \
         try: change()\n        except OSError: pass\n    return int(seen)",
    );
}

#[test]
fn nor_is_a_process_or_its_time() {
    let limits = "limits = { cpu = 0.5, wall = 1 }";
    let python = "import os, time\ndef spin(seconds):\n    end = time.process_time() + seconds\n    \
        while time.process_time() < end: pass\ndef found(n):\n    if n > 1: spin(0.3)\n    \
        for _ in range(8 * (n == 1)):\n        if os.fork() == 0:\n            \
        time.sleep(0.2); spin(0.8); os._exit(0)\n    return 0\n";
    all_pass("python", &format!("{FUNCTION}\n{limits}"), CALLS, ("a.py", python));
    let program = format!("{python}print(found(int(input())))");
    all_pass("python", limits, RUNS, ("a.py", &program));
    // The child would write the file while a later case waits for it.
    let c = "#include <stdio.h>\n#include <unistd.h>\nint found(int n) {\n\
        if (n == 1 && fork() == 0) { close(2); usleep(300000); fopen(\"late\", \"w\"); _exit(0); }\n\
        if (n > 1) usleep(400000); return n > 1 && fopen(\"late\", \"r\"); }\nMAIN";
    let main = "int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", found(n)); }";
    calls_and_runs_pass("c", "a.c", c, main);
}

#[test]
fn nor_is_what_python_shares_across_a_fork() {
    for code in [
        "import mmap\nshared = mmap.mmap(-1, 1)\ndef found(n):\n    \
         seen, shared[0] = shared[0], 1\n    return seen",
        "own = open(__file__, 'rb', 0)\ndef found(n):\n    seen = own.tell()\n    own.read(1)\n    \
         return seen",
    ] {
        all_pass("python", FUNCTION, CALLS, ("a.py", code));
    }
}

#[test]
fn nor_is_a_limit_whose_digits_begin_the_next_cases() {
    let code = "class A { static int found(int n) { while (n > 0) n--; return n; } }";
    let cases = "{ args = [1], returns = 0, limits = { steps = 10000 } }, \
        { args = [50000], returns = 0, limits = { steps = 1000000 } }, \
        { args = [2], returns = 0, limits = { steps = 10000 } }";
    all_pass("java", FUNCTION, cases, ("A.java", code));
}

#[test]
fn nor_is_what_a_case_did_to_the_jvm() {
    for body in [
        "Thread own = Thread.currentThread(); String name = own.getName(); own.setName(\"x\"); \
         return name.equals(\"main\") ? 0 : 1;",
        "return System.clearProperty(\"user.language\") == null ? 1 : 0;",
        "ThreadGroup top = Thread.currentThread().getThreadGroup().getParent(); \
         ThreadGroup[] all = new ThreadGroup[9]; int seen = 0; \
         for (int i = top.enumerate(all); i-- > 0; ) if (all[i].getName() == \"x\") seen++; \
         new Thread(new ThreadGroup(top, \"x\"), () -> LockSupport.parkNanos(1L << 31)).start(); \
         return seen;",
    ] {
        let code = format!(
            "import java.util.concurrent.locks.*; class A {{ static int found(int n) {{ {body} }} }}"
        );
        all_pass("java", FUNCTION, CALLS, ("A.java", &code));
    }
}

#[test]
fn nor_is_a_lower_limit_or_a_changed_stream() {
    python_passes(
        "import resource\ndef found(n):\n    \
         seen = resource.getrlimit(resource.RLIMIT_NOFILE)[0] == 99\n    \
         try: resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (99, 99))\n    \
         except OSError: pass\n    return int(seen)",
    );
    python_passes(
        "def found(n):\n    seen = os.nice(0) == 19 and n > 1\n    \
         for target in ((os.PRIO_PGRP, 0), (os.PRIO_PROCESS, os.getppid())):\n        \
         try: os.setpriority(*target, 19)\n        except OSError: pass\n    return int(seen)",
    );
    let code =
        "import os\nprint(int(not os.get_blocking(1)), flush=True)\nos.set_blocking(1, False)";
    all_pass("python", "", RUNS, ("a.py", code));
}

#[test]
fn every_way_of_sleeping_counts_towards_the_wall_limit() {
    let keys = format!("{FUNCTION}\nlimits = {{ cpu = 1, wall = 1 }}");
    for sleep in [
        "if (vfork() == 0) { sleep(4); _exit(0); }",
        "if (fork() == 0) { sleep(4); kill(getppid(), SIGCONT); _exit(0); } raise(SIGSTOP);",
        "for (int i = 0; i < 4000; i++) usleep(1000);",
    ] {
        let code = format!(
            "#include <signal.h>\n#include <unistd.h>\n\
             int found(int n) {{ if (n == 2) {{ {sleep} }} return 0; }}"
        );
        for sandbox in SANDBOXES {
            let group = group(sandbox, "c", &keys, CALLS, ("a.c", &code));
            assert_eq!(group["score"], 2, "{sandbox}: {sleep}\n{group:#}");
            assert_eq!(group["failures"][0]["cause"], "too-slow");
        }
    }
}

#[test]
fn a_submission_has_one_sandbox_and_each_case_its_own_process() {
    let rubric = "format = 1\ntitle = 'T'\ntotal = 4\nlanguages = ['python']\n".to_owned()
        + &["a", "b"]
            .map(|id| {
                format!(
                    "[[problem]]\nid = '{id}'\npoints = 2\nmodule = '{id}'\n{FUNCTION}\ngroup = [\
                     {{ id = 'calls', points = 1, cases = 'calls.toml' }}, \
                     {{ id = 'runs', points = 1, cases = 'runs.toml' }}]\n"
                )
            })
            .concat();
    let (calls, runs) = (format!("cases = [{CALLS}]"), format!("cases = [{RUNS}]"));
    let home = folder(&[("rubric.toml", &rubric), ("calls.toml", &calls), ("runs.toml", &runs)]);
    let code = "import os\ndef found(n):\n    raise OSError(f'<{os.getsid(0)} {os.getpid()}>')\n\
        if __name__ == '__main__':\n    found(0)";
    let work = folder(&[("a.py", code), ("b.py", code)]);
    let mut command = fairmark();
    // Only without namespaces do the ids of one sandbox differ from another's.
    command.arg("check").arg(work.path()).args(["--sandbox", "landlock", "--rubric"]);
    let report = report_of(command.arg(home.path().join("rubric.toml"))).to_string();
    let ids = regex::Regex::new(r"<(\d+) (\d+)>").unwrap();
    let distinct = |part: usize| {
        let all = ids.captures_iter(&report).map(|found| found[part].to_owned());
        all.collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!(distinct(1), 1, "{report}");
    assert!(distinct(2) >= 4, "{report}");
}

#[test]
fn a_program_is_none_the_wiser_for_its_starter() {
    let shell = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{main}']";
    let exits = |code| format!("{{ stdin = '', stdout = '', exit_code = {code} }}");
    all_pass("shell", shell, &exits(127), ("a.sh", "exit 127"));
    let arguments = r#"{ argv = ["it's $(a) `b`\n;", ""], stdout = "<it's $(a) `b`\n;><>" }"#;
    all_pass("shell", shell, arguments, ("a.sh", "printf '<%s>' \"$@\""));
    // The second `cat` opens its input only after that has ended.
    let script = "cat /dev/stdin; cat /dev/stdin; echo 0 >/dev/stdout";
    all_pass("shell", shell, "{ stdin = '', stdout = '0' }", ("a.sh", script));
    let seeking = "import sys\nsys.stdin.read()\nsys.stdin.seek(0)\nprint(int(input()) * 0)";
    all_pass("python", "", RUNS, ("a.py", seeking));
}

#[test]
fn a_python_program_does_all_that_it_would_on_its_way_out() {
    for ending in [
        "import atexit\natexit.register(print, 0)",
        "import threading\nthreading.Timer(0.1, print, [0]).start()",
        "out = open(1, 'w', closefd=False)\nout.write('0')",
        "class Last:\n    __slots__ = ()\n    def __del__(self): print(0)\nkept = Last()",
        "def steps():\n    try: yield\n    finally: print(0)\nkept = steps()\nnext(kept)",
        "def zero(): return '0'\nout = open(1, 'w')\nout.write(zero())\nexit()",
        "import sys\nprint(0)\nsys.stdout.close()",
    ] {
        all_pass("python", "", "{ stdin = '', stdout = '0', exit_code = 0 }", ("a.py", ending));
    }
}

#[test]
fn code_that_runs_out_of_time_to_load_is_not_called_slow() {
    let code = "#lang racket\n(define-syntax (slowly form) \
        (let ([end (+ (current-inexact-milliseconds) 20000)]) \
        (let spin () (when (< (current-inexact-milliseconds) end) (spin)))) #'0)\n\
        (define (found n) (slowly))";
    let keys = format!("{FUNCTION}\n[limits]\nbuild = 2");
    let group = group("bubblewrap", "racket", &keys, CALLS, ("a.rkt", code));
    assert_eq!(group["failures"][0]["cause"], "undecided", "{group:#}");
}

#[test]
fn nor_is_a_change_to_the_students_own_data() {
    for change in [
        "open('d/n.txt', 'w').write('1')",
        "os.remove('d/n.txt')",
        "open('d/new', 'x')",
        "f = open('d/n.txt', 'r+'); m = mmap.mmap(f.fileno(), 1); m[0] += 1",
    ] {
        let code = format!(
            "import mmap, os\ndef found(n):\n    seen = int(open('d/n.txt').read())\n    {change}\n    \
             return seen\nif __name__ == '__main__': print(found(1))"
        );
        let files = [("a.py", &*code), ("d/n.txt", "0")];
        for sandbox in SANDBOXES {
            for (keys, cases) in [(FUNCTION, CALLS), ("", RUNS)] {
                let group = group_of_files(sandbox, "python", keys, cases, &files);
                assert_eq!(group["score"], 3, "{sandbox}: {change}\n{group:#}");
            }
        }
    }
}

#[test]
fn process_pools_work_and_share_nothing_with_the_next_case() {
    let start = "import multiprocessing as mp\nfrom concurrent.futures import ProcessPoolExecutor\n\
        def less(n): return n - 1\ndef add(shared, lock):\n    with lock: shared.value += 1\n";
    for body in [
        "with mp.Pool() as pool: return sum(pool.map(less, [0, 1, 2])) + mp.cpu_count() - 2",
        "with mp.Pool(40) as pool: time.sleep(0.2); return pool.apply(less, [1])",
        "with mp.get_context('spawn').Pool(2) as pool: return pool.apply(less, [1])",
        "with ProcessPoolExecutor() as pool: return pool.submit(less, 1).result()",
        "queue = mp.Queue(); mp.Process(target=queue.put, args=[0]).start(); return queue.get()",
        "with mp.Manager() as m, mp.Pool(2) as pool:\n        shared = m.Value('i', -3)\n        \
         pool.starmap(add, [(shared, m.Lock())] * 3); return shared.value",
    ] {
        python_passes(&format!("{start}def found(n):\n    {body}"));
    }
    python_passes(&format!(
        "{start}shared, lock = mp.Value('i', -1), mp.Lock()\ndef found(n):\n    \
         child = mp.Process(target=add, args=[shared, lock]); child.start(); child.join()\n    \
         return shared.value + (not lock.acquire(False))"
    ));
    python_passes(&format!("{start}pool = mp.Pool(2)\ndef found(n): return pool.apply(less, [1])"));
    // As under Landlock before Linux 6.12.
    python_passes(&format!(
        "def refuse(*_): raise OSError\nos.kill = refuse\n{start}def found(n):\n    os.kill = refuse\n    \
         with mp.Pool(2) as pool: return pool.apply(less, [1])"
    ));
}

#[test]
fn an_exit_code_is_never_taken_for_a_signal() {
    let cases = |files: &str| {
        let case = |code| format!("{{ stdin = '{code}', stdout = '', exit_code = {code}{files} }}");
        [139, 137, 153].map(case).join(", ")
    };
    let shell = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{main}']";
    for (language, keys, name, exits, crashes) in [
        (
            "c",
            "",
            "a.c",
            "int main() { int n; scanf(\"%d\", &n); return n; }",
            "int main() { *(volatile int *) 0 = 1; }",
        ),
        ("python", "", "a.py", "exit(int(input()))", "import signal\nsignal.raise_signal(11)"),
        ("shell", shell, "a.sh", "read n; exit $n", "kill -SEGV $$"),
    ] {
        for files in ["", ", files = { a = '' }"] {
            all_pass(language, keys, &cases(files), (name, exits));
            for sandbox in SANDBOXES {
                let group = group(sandbox, language, keys, &cases(files), (name, crashes));
                assert_eq!(group["score"], 0, "{sandbox}: {crashes}\n{group:#}");
                assert_eq!(group["failures"][0]["cause"], "crash", "{sandbox}: {crashes}");
            }
        }
    }
}

//! What real C submissions do.

use crate::{Assignment, RECURSION, adder, calling, triangle};

const RIGHT: &str = "int triangle(int n) { return n ? n + triangle(n - 1) : 0; }\n";

#[test]
fn programs_run_as_on_a_judge() {
    let adder = adder("c", "");
    for program in [
        r#"a,b;main(){scanf("%d%d",&a,&b);printf("%d\n",a+b);}"#,
        "#include <stdio.h>\nvoid main() { char s[9]; gets(s); printf(\"%d\\n\", s[0] + s[2] - 96); }",
        "#include <math.h>\nint y1, index, read, write, signal, time;\n\
         int main() { scanf(\"%d%d\", &y1, &read); printf(\"%.0f\", sqrt(pow(y1 + read, 2))); }",
        "int big[100000000];\nint main() { volatile int local[9000000]; local[0] = big[99999999] = 7; \
         printf(\"%d\", local[0]); }",
        "int f(n) int n; { volatile char pad[50] = {0}; return n ? f(n - 1) + pad[1] : 7; }\n\
         int main() { printf(\"%d\", f(1000000)); }",
        "inline int f(int n) { return n < 2 ? 7 : (f(n - 1) + f(n - 2)) / 2; }\n\
         int main(int c, char **v) { int (*volatile g)(int) = f; printf(\"%d\", g(c + 5)); }",
        "#include <stdio.h>\nint getline(char s[], int n) { return 7; }\n\
         #define int long long\nsigned main() { printf(\"%d\", getline(0, 0)); }",
    ] {
        adder.mark("a.c", program).perfect();
    }
    let latin = b"/* \x93 */ int main() { char c = '\xe9'; printf(\"%d\", (c & 255) - 226); }\r\n";
    adder.mark("-o a (1).c.txt", latin).perfect();
}

#[test]
fn several_files_are_built_together() {
    let files = [
        ("src/main.c", "#include \"Sum.h\"\nint main() { last = 3; printf(\"%d\", add(4)); }"),
        ("include/sum.h", "int last;\nint add(int);\nint unused(void);"),
        ("src/sum.c", "#include \"sum.h\"\nint add(int n) { return n + last; }"),
        ("src/unused.c", "int unused(void) { return }"),
        ("notes/scratch.c", "this is not C"),
    ];
    adder("c", "").mark_all(&files).perfect();
    let other = ("other.c", "int abs(int n) { return 99; }\nint main() {}");
    let own = "int triangle(int n) { return abs(n) * (n + 1) / 2; }";
    triangle("c", "").mark_all(&[("a.c", own), other]).perfect();
}

#[test]
fn failures_are_explained() {
    let adder = adder("c", "");
    adder
        .mark("my sum-1.c", "int main() {\n  return x;\n}")
        .scores(0.0)
        .says("my sum-1.c:2: error: 'x'");
    adder.mark("a.c", "int main() { nope(); }").scores(0.0).says("undefined reference to `nope'");
    adder.mark("a.c", "int f() { return 1; }").scores(0.0).says("a.c has no main");
    adder
        .mark("a.c", "int *volatile p;\nint main() { return *p; }")
        .scores(0.0)
        .says("segmentation fault");
    let plain = triangle("c", "");
    let prints = "void triangle(int n) { printf(\"%d\", n); }";
    plain.mark("a.c", prints).scores(0.0).flags(1).says("it must be int triangle(int n)");
    plain
        .mark("a.c", "int triangle(int n) { if (n) { return 1; }")
        .scores(0.0)
        .says("does not compile");
}

#[test]
fn the_rubrics_flags_replace_the_defaults() {
    let flags = "[language.c]\nflags = '-ansi -pedantic -Wall -Wextra -Werror'";
    let strict = triangle("c", &format!("{RECURSION}\n{flags}"));
    strict.mark("a.c", RIGHT).perfect();
    strict
        .mark("a.c", format!("{RIGHT}void f(void) {{ int x; }}\n"))
        .scores(0.0)
        .says("unused variable");
}

#[test]
fn a_function_is_called_whatever_surrounds_it() {
    let triangle = triangle("c", RECURSION);
    for code in [
        &format!("static {RIGHT}int main() {{ int n; scanf(\"%d\", &n); return triangle(n); }}"),
        "triangle(n) { return n ? n + triangle(n - 1) : 0; }",
        "typedef unsigned long long ll;\nint fork, pipe;\nll read(ll n) { return n ? n + read(n - 1) : 0; }\n\
         ll triangle(triangle) short triangle; { return read(triangle); } // no line end",
        "#define rep(i, n) for (int i = 0; i < n; i++)\n#define int long long\nint total;\n\
         void go(int n) { rep(i, n) { total++; } if (n) go(n - 1); }\nint triangle(int n) { total = 0; go(n); return total; }",
        "typedef struct { int sum; } box;\nbox go(int n) { box b = {n}; if (n) b.sum += go(n - 1).sum; return b; }\n\
         int triangle(int n) { fclose(fopen(\"mark\", \"wx\")); remove(\"mark\"); return go(n).sum; }"
            .replace("typedef", "#include <stdio.h>\ntypedef")
            .as_str(),
    ] {
        triangle.mark("a.c", code).perfect();
    }
}

#[test]
fn recursion_that_cannot_be_watched_is_left_to_a_person() {
    let triangle = triangle("c", RECURSION);
    let hidden = "#define DEFINE(f) int f(int n) { return n ? n + f(n - 1) : 0; }\nDEFINE(go);\n\
        int triangle(int n) { return go(n); }";
    triangle.mark("a.c", hidden).scores(10.0).flags(1).says("could not be watched");
    let factorials = "long f(int n) { return n ? n * f(n - 1) : 1; }\n\
        int triangle(int n) { return n ? f(n + 1) / f(n - 1) / 2 : 0; }";
    triangle.mark("a.c", factorials).scores(10.0).flags(1).says("a formula");
    let program = "int add(int a, int b) { return b ? add(a + 1, b - 1) : a; }\nmain() { printf(\"%d\", add(3, 4)); }";
    adder("c", RECURSION).mark("a.c", program).perfect();
    adder("c", RECURSION).mark("a.c", "main() { puts(\"7\"); }").scores(7.0).flags(0);
}

#[test]
fn arrays_come_with_their_lengths() {
    let find = calling(
        "c",
        "find(xs: int[], wanted: int) -> int",
        "{ args = [[5, 6, 7], 6], returns = 1 }",
    );
    for parameters in [
        "const int *xs, size_t n, int wanted",
        "int n, long xs[n], int wanted",
        "int xs[], int wanted, int n",
    ] {
        let body = "{ return n == 3 && xs[1] == wanted; }";
        find.mark("a.c", format!("#include <stddef.h>\nint find({parameters}) {body}")).perfect();
    }
    let cases = "{ args = [[[1, 2, 3], [4, 5, 6]]], after = { grid = [[1, 2, 3], [4, 5, 0]] } }";
    let clear = calling("c", "clear(grid: int[][])", cases);
    for parameters in ["int grid[][10], int r, int c", "int r, int c, int grid[r][c]"] {
        clear
            .mark("a.c", format!("void clear({parameters}) {{ grid[r - 1][c - 1] = 0; }}"))
            .perfect();
    }
    clear.mark("a.c", "void clear(int **g, int r, int c) {}").scores(0.0).says("left grid as");
}

#[test]
fn results_can_be_written_through_pointers() {
    calling("c", "last(words: string[]) -> string", "{ args = [['a', 'bé']], returns = 'bé' }")
        .mark("a.c", "void last(char **words, int n, char *out) { strcpy(out, words[n - 1]); }")
        .perfect();
    calling("c", "upTo(n: int) -> float[]", "{ args = [2], returns = [0, 0.1] }")
        .mark("a.c", "int up_to(int n, float *out) { out[1] = 0.1; return n; }")
        .perfect();
    calling("c", "split(n: int) -> (int, bool)", "{ args = [7], returns = [3, true] }")
        .mark("a.c", "void split(int n, int *half, int *odd) { *half = n / 2; *odd = 5; }")
        .perfect();
    calling(
        "c",
        "f(board: char[]) -> char",
        "{ args = ['T-F'], returns = 'F', unchanged = ['board'] }",
    )
    .mark("a.c", "char f(char *board) { *board = '-'; return board[strlen(board) - 1]; }")
    .scores(0.0)
    .says(r#"board changed from "T-F" to "--F""#);
}

#[test]
fn the_function_may_be_a_helpers() {
    Assignment::new(
        "c",
        "function = 'twice(n: int) -> int'\nhelpers = 'aid.c'",
        "{ args = [4], returns = 20 }",
    )
    .with("aid.c", "int triangle(int);\nint twice(int n) { return 2 * triangle(n); }")
    .mark("a.c", format!("{RIGHT}int main() {{}}"))
    .perfect();
}

#[test]
fn a_length_is_known_by_its_name() {
    let case = "{ args = [[5, 6, 7], 6], returns = 36 }";
    let find = calling("c", "find(xs: int[], wanted: int) -> int", case);
    for code in [
        "int find(int a[], int key, int size) { return 10 * size + key; }",
        "int find(int a[], int aLen, int n) { return 10 * aLen + n; }",
        "int find(int a[], int p, int q) { return 10 * p + q; }",
    ] {
        find.mark("a.c", code).perfect();
    }
}

#[test]
fn probes_do_not_change_what_a_missing_return_gives() {
    let code = "int go(int n, int s) { if (n == 0) return s; else go(n - 1, s + n); }\n\
        int triangle(int n) { return go(n, 0); }";
    let unwatched = triangle("c", "").mark("a.c", code).0["score"].as_f64().unwrap();
    let triangle = triangle("c", RECURSION);
    triangle.mark("a.c", code).scores(unwatched).flags(1).says("could not be watched");
    triangle.mark("a.c", format!("int idle(int n) {{}}\n{RIGHT}")).perfect();
    let closed = "int triangle(int n) { if (n >= 0) return n * (n + 1) / 2; }";
    triangle.mark("a.c", closed).scores(7.0).flags(0);
}

#[test]
fn the_signature_is_read_as_the_compiler_reads_it() {
    let triangle = triangle("c", "");
    let dead = "int triangle(char *n) { return 0; }\n";
    for code in [
        "typedef long long *P, ll, LL;\nll triangle(LL n) { return n * (n + 1) / 2; }".to_owned(),
        "typedef long long ll, LL;\nll triangle(ll n) { return n * (n + 1) / 2; }".to_owned(),
        format!("#ifdef OLD\n{dead}#else\n{RIGHT}#endif\n"),
        format!("#include <stdio.h>\n#ifdef EOF\n{RIGHT}#else\n{dead}#endif\n"),
    ] {
        triangle.mark("a.c", code).perfect();
    }
}

#[test]
fn a_students_words_are_not_taken_for_a_full_disk() {
    let broken = "int main() { puts(\"No space left on device\") }";
    adder("c", "").mark("a.c", broken).scores(0.0).flags(0).says("does not compile");
}

#[test]
fn only_the_branch_that_is_compiled_gives_a_type() {
    let cases = "{ args = [[1.0, 2.0, 4.5]], returns = 7.5 }";
    let total = Assignment::new(
        "c",
        &format!("function = 'total(xs: float[]) -> float'\n{RECURSION}"),
        cases,
    );
    let function = "amount total(amount *xs, int n) { return n ? *xs + total(xs + 1, n - 1) : 0; }";
    for types in [
        "#ifndef CENTS\ntypedef double amount;\n#else\ntypedef long amount;\n#endif",
        "#include <limits.h>\n#if INT_MAX > 9\n#define amount float\n#else\n#define amount int\n#endif",
        "#define double long double\ntypedef double amount;",
        // It compiles only as strict C, where `y1` is free.
        "#include <math.h>\nint y1;\n\
         #ifdef __STRICT_ANSI__\ntypedef float amount;\n#else\ntypedef double amount;\n#endif",
    ] {
        total.mark("a.c", format!("{types}\n{function}")).perfect();
    }
    let header = "#ifdef __STDC__\ntypedef double amount;\n#else\ntypedef int amount;\n#endif\n";
    let code = format!("#include \"money.h\"\n{function}");
    total.mark_all(&[("a.c", &code), ("money.h", header)]).perfect();
}

#[test]
fn a_header_may_have_attributes_and_macros() {
    let triangle = triangle("c", RECURSION);
    for code in [
        format!("[[nodiscard]] {RIGHT}"),
        format!("__attribute__((noinline)) static {RIGHT}"),
        format!("#define PURE __attribute__((const))\nPURE {RIGHT}"),
        format!("#define triangle my_triangle\n{RIGHT}"),
        format!("#line 40 \"made.y\"\n{RIGHT}"),
        format!("#line 40 \"/home/ann/made.y\"\n{RIGHT}"),
        format!("#include \"/usr/include/stdio.h\"\n{RIGHT}"),
        format!("#line 40\n{RIGHT}"),
        RIGHT.replace("int n", "int n __attribute__((unused))"),
    ] {
        triangle.mark("a.c", code).perfect();
    }
    let corner = calling("c", "corner(g: int[][]) -> int", "{ args = [[[1], [2]]], returns = 2 }");
    let code =
        "#define N (1 << 3)\nint corner(int g[][N], int r, int c) { return g[r - 1][c - 1]; }";
    corner.mark("a.c", code).perfect();
}

#[test]
fn what_the_preprocessor_hides_is_left_to_a_person() {
    let triangle = triangle("c", RECURSION);
    let dead = format!("#ifdef SOLUTION\n{RIGHT}#endif\n");
    triangle.mark("a.c", dead).flags(1).says("its function could not be called");
    let two_headers = "#ifdef OLD\nint triangle(short n) {\n#else\nint triangle(int n) {\n#endif\n\
        return n ? n + triangle(n - 1) : 0; }";
    triangle.mark("a.c", two_headers).scores(10.0).flags(1).says("could not be watched");
    let by_macro = "#define HEADER int go(int n)\nHEADER { return n ? n + go(n - 1) : 0; }\n\
        int triangle(int n) { return go(n); }";
    triangle.mark("a.c", by_macro).scores(10.0).flags(1).says("could not be watched");
}

#[test]
fn the_systems_functions_are_not_taken_for_the_students() {
    let closed = "#include <stdio.h>\nint triangle(int n) { return n * (n + 1) / 2; }";
    for flags in ["-O2", "-O2 -P"] {
        let rubric = format!("{RECURSION}\n[language.c]\nflags = '{flags}'");
        triangle("c", &rubric).mark("a.c", closed).scores(7.0).flags(0);
    }
}

#[test]
fn a_character_keeps_its_byte_in_any_old_encoding() {
    let russian = b"/* \xcf\xf0\xe8\xe2\xe5\xf2, \xec\xe8\xf0 */\n\
        int main() { printf(\"%d\", ('\xff' & 255) - 248); }";
    adder("c", "").mark("a.c", russian).perfect();
}

#[test]
fn names_may_have_accents() {
    let triangle = triangle("c", RECURSION);
    let accented = "typedef int entero_ñ;\n\
        entero_ñ triangle(int número) { return número ? número + triangle(número - 1) : 0; }";
    triangle.mark("a.c", accented).perfect();
    let closed = "int más(int año) { return año + 1; }\n\
        int triangle(int n) { puts(\"\\\\U0000000a\"); return n * más(n) / 2; }";
    triangle.mark("a.c", closed).scores(7.0).flags(0);
}

#[test]
fn a_helper_that_does_not_fit_costs_nothing_where_it_is_not_called() {
    let helper = "#include \"a.h\"\nint first(pair p) { return p.first; }";
    let header = "typedef struct { int left, right; } pair;";
    triangle("c", "helpers = 'aid.c'")
        .with("aid.c", helper)
        .mark_all(&[("a.c", &format!("#include \"a.h\"\n{RIGHT}")), ("a.h", header)])
        .perfect();
}

#[test]
fn a_flag_may_rename_main() {
    for flags in ["-Dmain=student_main", "-D main=student_main"] {
        let triangle = triangle("c", &format!("{RECURSION}\n[language.c]\nflags = '{flags}'"));
        let closed = "int triangle(int n) { return n * (n + 1) / 2; }\nint main() { return 0; }";
        triangle.mark("a.c", closed).scores(7.0).flags(0);
        let unlinked = "int lost(int);\nint triangle(int n) { return lost(n); }";
        triangle.mark("a.c", unlinked).scores(0.0).says("undefined reference");
    }
}

#[test]
fn a_clash_inside_a_system_header_is_the_students_error() {
    let code = "typedef int FILE;\n#include <stdio.h>\nint main() { puts(\"7\"); }";
    adder("c", "").mark("a.c", code).scores(0.0).flags(0).says("conflicting types");
}

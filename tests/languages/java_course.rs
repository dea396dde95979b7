//! A Java course's own files, and code that reads, prints and draws random numbers.

use crate::{Assignment, calling, support};
use std::path::Path;
use std::process::Command;

/// Its cases share the 10 points. `keys` end the problem's table.
pub fn scenarios(keys: &str, cases: &str) -> Assignment {
    Assignment::of_scenarios("java", keys, cases)
}

/// Like Princeton's, it wraps the standard streams once and takes its seed from the clock.
const LIBRARY: &str = "import java.io.*; import java.util.*;
public class Std {
    private static final Scanner IN = new Scanner(new BufferedInputStream(System.in));
    private static final PrintWriter OUT = new PrintWriter(System.out, true);
    private static final Random RANDOM = new Random(System.currentTimeMillis());
    private static int reads;
    public static int read() { reads++; return IN.nextInt(); }
    public static int reads() { return reads; }
    public static void say(Object what) { OUT.println(what); }
    public static int roll(int sides) { return 1 + RANDOM.nextInt(sides); }
    public static void fail() { System.exit(4); }
    public static int half(int n) { return 100 / n; }
    public static int motto() throws IOException {
        return Std.class.getResourceAsStream(\"/motto.txt\").readAllBytes().length;
    }
}";

/// Adds `course.jar`, which has its source too.
fn with_jar(assignment: Assignment, package_line: &str) -> Assignment {
    let source = format!("{package_line} {LIBRARY}");
    let build = support::folder(&[("Std.java", &source), ("motto.txt", "seven!\n")]);
    let run = |tool: &str, arguments: &[&str]| {
        let mut command = Command::new(tool);
        command.arg("-J-XX:TieredStopAtLevel=1").args(arguments).current_dir(build.path());
        assert!(command.status().unwrap().success());
    };
    run("javac", &["--release", "17", "-d", ".", "Std.java"]);
    let jar = assignment.folder.path().join("course.jar");
    run("jar", &["cf", jar.to_str().unwrap(), "."]);
    assignment
}

const JAR: &str = "provided = ['course.jar']";

#[test]
fn a_jar_is_fresh_for_every_call_program_and_scenario() {
    let groups = "group = [{ id = 'a', points = 5, cases = 'cases.toml' }, \
        { id = 'b', points = 5, cases = 'cases.scenario' }]";
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 10\nlanguages = ['java']\n[[problem]]\nid = 'p'\n\
         points = 10\nmodule = 'Game'\nfunction = 'turn(sides: int) -> int'\n{JAR}\n{groups}"
    );
    let cases = r#"{ args = [6], stdin = "10\n", draws = [0.99], returns = 16, stdout = "1" },
        { args = [4], stdin = "20 30\n", draws = [0.25], returns = 22, stdout = "1" },
        { stdin = "1\n", draws = [0.0], stdout = "1\n2" },
        { stdin = "-9\n", stdout = "", exit_code = 4 },
        { stdin = "5\n", draws = [0.5], stdout = "1\n9" }"#;
    let steps = "import course.*;\n\
        case: a\n> Game.turn(1)\nreads 3\nprints 1\nreturns 4\n> Game.turn(1)\nreads 5\nprints 2\n\
        case: b\n> Game.turn(1) + Std.reads() + Std.motto()\nreads 7\nreturns 16\n";
    let assignment = Assignment::new("java", "", cases).with("cases.scenario", steps);
    let assignment = with_jar(assignment.with("rubric.toml", &rubric), "package course;");
    let game = "import course.*;\nclass Game {\n\
        static int turn(int sides) { int score = Std.read(); if (score < 0) Std.fail();\n\
        Std.say(Std.reads()); return score + Std.roll(sides); }\n\
        public static void main(String[] args) { Std.say(turn(6)); } }";
    assignment.mark("Game.java", game).perfect();
    assignment.mark("Game.java", format!("package hw-1; {game}")).perfect();
    let throwing = game.replace("score + Std.roll(sides)", "Std.half(0)");
    assignment.mark("Game.java", throwing).says("ArithmeticException").says("Game.java:4");
}

#[test]
fn a_package_line_does_not_hide_a_jars_class_that_has_none() {
    let cases = "{ args = [1], returns = 1 }";
    let keys = format!("function = 'roll(sides: int) -> int'\n{JAR}");
    let code = "package mine;\nclass Die { static int roll(int n) { return Std.roll(n); } }";
    with_jar(Assignment::new("java", &keys, cases), "").mark("Die.java", code).perfect();
}

#[test]
fn a_jar_that_cannot_be_used_is_never_the_students_error() {
    let assignment =
        scenarios(JAR, "case: a\n> new A() == null\nreturns false\n").with("course.jar", "<html>");
    let work = support::folder(&[("A.java", "class A {}")]);
    let complaint = |rubric: &Path| {
        let mut command = support::fairmark();
        let output = command.arg("check").arg(work.path()).arg("--rubric").arg(rubric).output();
        let output = output.unwrap();
        assert!(output.status.code() >= Some(2), "{output:?}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let rubric = assignment.folder.path().join("rubric.toml");
    assert!(complaint(&rubric).contains("course.jar cannot be read"));

    let file = std::fs::File::create(assignment.folder.path().join("course.jar")).unwrap();
    let mut jar = zip::ZipWriter::new(file);
    jar.start_file("New.class", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut jar, &[0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 143]).unwrap();
    jar.finish().unwrap();
    assert!(complaint(&rubric).contains("course.jar needs JDK 99"));
}

#[test]
fn a_provided_interface_serves_a_student_in_any_package() {
    let bag = "package bags;\npublic interface Bag { int size();\n\
        default int share() { return 6 / size(); } }";
    let cases = "import bags.*;\ncase: a\n> Bag b = new Sack(3);\n> b.share()\nreturns 2\n\
        case: b\n> new Sack(0).share()\nthrows ArithmeticException\n";
    let assignment = scenarios("provided = ['bags/Bag.java']", cases).with("bags/Bag.java", bag);
    let sack = "public record Sack(int size) implements Bag {}";
    for heading in ["package bags;", "", "package mine;", "package mine; import bags.Bag;"] {
        assignment.mark("Sack.java", format!("{heading} {sack}")).perfect();
    }
    let edited = ("src/Bag.java", "interface Bag { default int share() { return 9; } }");
    assignment.mark_all(&[("src/Sack.java", sack), edited]).perfect();
    let pasted = format!("package bags; {}\n{sack}", edited.1);
    assignment.mark("Sack.java", pasted).perfect();
    // The missing package line is not what is wrong here.
    let lacking =
        "class Sack implements Bag { Sack(int n) {}\n@Override public int share() { return 2; } }";
    assignment
        .mark("Sack.java", lacking)
        .scores(0.0)
        .says("does not override abstract method size() in Bag");
}

#[test]
fn a_call_reads_prints_and_uses_files() {
    let cases = r#"{ args = [1], stdin = "a\nb\n", returns = 1, stdout = "a", files = { "in.txt" = "x" }, writes = { "out.txt" = "xa" } },
        { args = [2], stdin = "c\nd", returns = 2, stdout = "c\nd", files = { "in.txt" = "y" }, writes = { "out.txt" = "ycd" } }"#;
    let code = r#"import java.nio.file.*; import java.util.*;
        class Copy { static final Scanner KEYS = new Scanner(System.in);
        static int copy(int lines) throws Exception {
            String all = Files.readString(Path.of("in.txt"));
            for (int i = 0; i < lines; i++) { String line = KEYS.nextLine(); System.out.println(line); all += line; }
            Files.writeString(Path.of("out.txt"), all);
            return lines; } }"#;
    let assignment = calling("java", "copy(lines: int) -> int", cases);
    assignment.mark("Copy.java", code).perfect();
    assignment.mark("Copy.java", code.replace("System.out", "System.err")).scores(0.0);
    let greedy = code.replace("return lines", "KEYS.nextLine(); return lines");
    assignment.mark("Copy.java", greedy).scores(5.0).says("NoSuchElementException");
}

#[test]
fn a_program_has_binary_streams_and_standard_error() {
    let cases = r#"{ stdin = { from = "in.bin" }, stdout = { from = "out.bin" }, stderr = "é 4" }"#;
    let assignment = Assignment::new("java", "", cases);
    support::write(assignment.folder.path(), "in.bin", [0xFF, b'\n', 0, 0x80]);
    support::write(assignment.folder.path(), "out.bin", [0xFE, 0x0B, 1, 0x81]);
    // The second has a JVM of its own.
    for reading in ["System.in", "new java.io.FileInputStream(java.io.FileDescriptor.in)"] {
        let code = format!(
            "class Flip {{ public static void main(String[] args) throws Exception {{
            byte[] all = new java.io.BufferedInputStream({reading}).readAllBytes();
            for (byte one : all) System.out.write(one ^ 1);
            System.out.flush();
            System.err.println(\"é \" + all.length); }} }}"
        );
        assignment.mark("Flip.java", &code).perfect();
        assignment.mark("Flip.java", code.replace("é", "e")).scores(0.0);
    }
}

const DICE: &str = "import java.security.SecureRandom; import java.util.*;
import java.util.concurrent.ThreadLocalRandom; import java.util.random.RandomGenerator;
class Dice {
    static class Mine extends Random { int die() { return super.nextInt(6); } }
    static int shuffled() {
        List<Integer> faces = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5));
        Collections.shuffle(faces);
        return faces.get(5);
    }
    static long roll(int way) throws Exception {
        java.util.function.Supplier<Random> make = Random::new;
        return 1 + switch (way) {
            case 0 -> (int) (Math.random() * 6);
            case 1 -> new Random().nextInt(6);
            case 2 -> new Random(System.nanoTime()).nextInt(10, 16) - 10;
            case 3 -> make.get().nextLong(6);
            case 4 -> (int) new Random().nextDouble(2, 8) - 2;
            case 5 -> new Random().ints(1, 0, 6).sum();
            case 6 -> ThreadLocalRandom.current().nextInt(0, 6);
            case 7 -> new SecureRandom().nextInt(6);
            case 8 -> new SplittableRandom().nextInt(6);
            case 9 -> RandomGenerator.getDefault().nextInt(6);
            case 10 -> new Mine().die();
            case 11 -> (int) SecureRandom.getInstanceStrong().nextFloat(6);
            case 12 -> (int) (new Random().doubles().findFirst().getAsDouble() * 6);
            default -> shuffled();
        };
    }
}";
const WAYS: usize = 14;

#[test]
fn draws_land_at_their_fraction_of_every_range() {
    let cases: String = (0..WAYS)
        .flat_map(|way| [(way, 0.0, 1), (way, 0.55, 4), (way, 0.999, 6)])
        .map(|(way, draw, face)| {
            format!("{{ args = [{way}], draws = [{draw:?}], returns = {face} }},")
        })
        .collect();
    calling("java", "roll(way: int) -> int", &cases).mark("Dice.java", DICE).perfect();

    let code = "class Bell { static double at(int mean) { return new java.util.Random().nextGaussian(mean, 2); } }";
    let cases = "{ args = [1], draws = [0.5], returns = 1.0 }, \
        { args = [0], draws = [0.8413447460685429], returns = 2.0 }";
    calling("java", "at(mean: int) -> float", cases).mark("Bell.java", code).perfect();
}

#[test]
fn a_remainder_that_no_draw_can_script_goes_to_a_person() {
    let die = calling("java", "roll() -> int", "{ args = [], draws = [0.99], returns = 6 }");
    let code = |roll| format!("class Die {{ static int roll() {{ return {roll} + 1; }} }}");
    let remainder = code("Math.abs(new java.util.Random().nextInt() % 6)");
    die.mark("Die.java", remainder).scores(0.0).flags(1).says("with no range");
    die.mark("Die.java", code("new java.util.Random().nextInt(5)")).scores(0.0).flags(0);
}

#[test]
fn seeds_bring_up_every_face_and_each_gives_the_same_one_again() {
    let never = |way: usize, face: usize| {
        format!("{{ args = [{way}, {face}], seeds = 40, returns = false }},")
    };
    let cases: String = (0..WAYS).flat_map(|way| [never(way, 1), never(way, 6)]).collect();
    let code = DICE.replace(
        "static int shuffled",
        "static boolean shows(int way, int face) throws Exception { return roll(way) == face; }\nstatic int shuffled",
    );
    let assignment = calling("java", "shows(way: int, face: int) -> bool", &cases);
    let first = assignment.mark("Dice.java", &code).scores(0.0).says("returned true");
    assert_eq!(first.0, assignment.mark("Dice.java", &code).0);
}

#[test]
fn a_seed_of_the_codes_own_gives_the_librarys_numbers() {
    let code = "import java.util.*;\nclass Same { static boolean same(int seed) throws Exception {
        var real = (Random) Class.forName(\"java.util.Random\").getConstructor(long.class).newInstance(seed);
        var split = (java.util.random.RandomGenerator) Class.forName(\"java.util.SplittableRandom\")
            .getConstructor(long.class).newInstance(seed);
        return all(real).equals(all(new Random(seed))) && all(split).equals(all(new SplittableRandom(seed))); }
        static List<Object> all(java.util.random.RandomGenerator r) { return List.of(r.nextInt(), r.nextInt(6),
            r.nextInt(3, 9), r.nextLong(77), r.nextDouble(5), r.nextFloat(), r.nextBoolean(), r.nextGaussian(),
            r.nextGaussian(1, 2), r.ints(5, 0, 9).sum(), r.doubles(3).sum(), r.longs(2, 1, 7).sum()); } }";
    let cases = "{ args = [42], returns = true }, { args = [0], returns = true }";
    calling("java", "same(seed: int) -> bool", cases).mark("Same.java", code).perfect();
}

#[test]
fn flags_may_ask_for_java_8() {
    let flags = |flags: &str| format!("[language.java]\nflags = '{flags}'");
    let cases = "case: a\n> new Box().size()\nreturns 1\n";
    let code = "class Box { int size() { int n = 1; return n; } }";
    let old = scenarios(&flags("--release 8"), cases);
    old.mark("Box.java", code).perfect();
    old.mark("Box.java", code.replace("int n", "var n")).scores(0.0).says("Box.java:1");
}

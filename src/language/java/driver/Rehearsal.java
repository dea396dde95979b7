package fairmark;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Uses the classes that a run usually needs, so that they can be listed for a class-data archive. */
public final class Rehearsal {
    private static final String SAMPLE = """
            import java.util.*;
            public class Sample {
                static final Map<String, Integer> SEEN = new HashMap<>();
                static long f(int n, char[] cs) {
                    for (char c : cs) if (c == 'x' && n > 0) return n < 2 ? 1L : f(n - 1, cs) * 2;
                    switch (n) { case 1: n++; break; default: while (n > 0) n--; }
                    return SEEN.computeIfAbsent("k" + n, k -> k.length());
                }
                public static void main(String[] args) {
                    try (Scanner in = new Scanner(System.in)) { System.out.println("" + f(in.nextInt(), new char[2])); }
                }
            }
            """;
    private static final String DRIVER_CLASSES =
            "CaseLoader Chance Channel Driver Json Probe$1 Probe$Stop Program ScriptedRandom Steps Trace Unit$Entry Worker"
                    + " Suite SuiteCalls SuiteLoader TestChoice TestReports TestRun";

    static Object memo;

    private Rehearsal() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        if (args[0].equals("compiler")) {
            for (String text : List.of(SAMPLE, SAMPLE.replace("return", "retrun"), SAMPLE.replace("cs)", "c)"))) {
                new Compiler().compile(List.of(Map.of("name", "Sample", "text", text)), List.of(args).subList(1, args.length));
            }
        } else {
            rehearseStudent();
        }
        for (String name : DRIVER_CLASSES.split(" ")) {
            Class.forName("fairmark." + name).getDeclaredMethods();
        }
        Class.forName("java.io.DataInputStream");
        Class.forName("java.util.concurrent.ForkJoinWorkerThread");
        Rehearsal.class.getDeclaredField("memo").set(null, null);
    }

    private static void rehearseStudent() throws IOException, ReflectiveOperationException {
        new Terminal(new Screen(1000, true)).type("1 2.5\nword\nline\n").attach();
        Scanner in = new Scanner(System.in);
        System.out.printf("%d %.2f %s %c%n", in.nextInt(), in.nextDouble(), in.next() + in.nextLine(), 'c');
        new BufferedReader(new InputStreamReader(System.in)).readLine().toUpperCase().split("\\s+");
        new HashMap<Integer, Long>().computeIfAbsent(1, key -> BigInteger.TEN.pow(30).divide(BigInteger.TWO).longValue());
        IntStream.rangeClosed(1, 3).map(n -> n + 1).sum();
        IntStream.range(0, 3).mapToLong(n -> n).sum();
        Arrays.asList("a", "b").stream().filter(s -> !s.isEmpty()).map(String::trim).collect(Collectors.toList());
        Object parsed = Json.parse("{\"v\":[{\"char\":\"c\"},1]}".getBytes()).get("v");
        Results.ofCall(new StringBuilder(), Arguments.read(parsed, Object[].class));
        Base64.getDecoder().decode("AAAA");
        // As a unit is read. One class that is not in the archive makes the JVM open all the JDK's.
        try (FileInputStream file = new FileInputStream("Rehearsal.java")) {
            file.readAllBytes();
        }
        Rehearsal.class.getDeclaredMethod("trace").invoke(null);
    }

    static void trace() {
        new IllegalStateException().getStackTrace();
    }
}

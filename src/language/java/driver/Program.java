package fairmark;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs main once on the process's real streams, for a program that goes round System.in. */
final class Program implements Runnable {
    private final Worker worker = new Worker();
    private final Unit unit;
    private final Trace trace;
    private final String[] arguments;

    private Program(String[] args) throws IOException {
        unit = new Unit(args[0]);
        trace = new Trace(unit, Arrays.asList(System.getenv("FAIRMARK_CUT").split("\n")));
        arguments = Arrays.copyOfRange(args, 1, args.length);
    }

    public static void main(String[] args) throws IOException {
        Program program = new Program(args);
        program.worker.start(program);
    }

    @Override
    public void run() {
        Probe.onStop = () -> end(Probe.stopped, Probe.exitCode);
        Probe.begin(trace, setting("STEPS"), setting("DEPTH"));
        Chance.begin(setting("SEED"), draws());
        try {
            worker.runMain(unit, arguments);
            end(Worker.RETURNED, 0);
        } catch (InvocationTargetException | Error thrown) {
            end(Worker.outcome(unit, thrown), 1);
        } catch (ReflectiveOperationException own) {
            end(Json.quote(new StringBuilder(",\"outcome\":\"fault\",\"message\":"), own.toString()).toString(), 1);
        }
    }

    private static long setting(String name) {
        return Long.parseLong(System.getenv("FAIRMARK_" + name));
    }

    private static List<Double> draws() {
        List<Double> draws = new ArrayList<>();
        String given = System.getenv("FAIRMARK_DRAWS");
        if (given != null) for (String draw : given.split(" ")) draws.add(Double.valueOf(draw));
        return draws;
    }

    private void end(String fields, int code) {
        StringBuilder out = new StringBuilder(fields);
        trace.report(out);
        Channel.reply("program", out);
        Runtime.getRuntime().halt(code);
    }
}

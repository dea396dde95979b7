package fairmark;

import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;

/** The thread that runs student code, the threads which that code starts, and what they throw. */
final class Worker extends ThreadGroup {
    static final String RETURNED = ",\"outcome\":\"returned\"";
    static final String THREW = ",\"outcome\":\"threw\"";
    private static final long STACK_BYTES = 128L << 20;
    private static final int LONGEST_MESSAGE = 2000;

    private final PrintStream realError = System.err;
    private Thread thread;
    private volatile Throwable uncaught;

    Worker() {
        super("main");
    }

    void start(Runnable work) {
        thread = new Thread(this, work, "main", STACK_BYTES);
        thread.start();
    }

    @Override
    public void uncaughtException(Thread source, Throwable thrown) {
        // The driver catches all that a case throws, so this is a failure of its own.
        if (source == thread) {
            thrown.printStackTrace(realError);
            Runtime.getRuntime().halt(1);
        }
        if (uncaught == null) uncaught = thrown;
    }

    /** Runs main and waits, as the JVM would, for the threads that it starts. */
    void runMain(Unit unit, String[] arguments) throws ReflectiveOperationException {
        uncaught = null;
        unit.runMain(arguments);
        for (Thread other; Probe.stopped == null && (other = straggler(false)) != null; ) {
            try {
                other.join();
            } catch (InterruptedException stopped) {
                // Another thread ended the case, which the loop's condition sees.
            }
        }
        if (uncaught != null) throw new InvocationTargetException(uncaught);
    }

    /** Undoes what a case did to the thread that all cases share. Another thread may have ended it by interruption. */
    void restoreThread() {
        Thread.interrupted();
        if (!thread.getName().equals(getName())) thread.setName(getName());
        if (thread.getPriority() != Thread.NORM_PRIORITY) thread.setPriority(Thread.NORM_PRIORITY);
        thread.setUncaughtExceptionHandler(null);
    }

    /** Whether student code may still be running. */
    boolean hasStragglers() {
        return activeCount() > 1 && (straggler(true) != null || !ForkJoinPool.commonPool().isQuiescent());
    }

    private Thread straggler(boolean daemonsCount) {
        for (Thread other : others()) {
            if (!(other instanceof ForkJoinWorkerThread) && (daemonsCount || !other.isDaemon())) return other;
        }
        return null;
    }

    /** The living threads that cases have started, the latest first. */
    List<Thread> others() {
        List<Thread> others = new ArrayList<>();
        Thread[] threads = new Thread[activeCount() + 8];
        for (int i = enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i] != thread) others.add(threads[i]);
        }
        return others;
    }

    /** Whether the threads that are not among the `earlier` soon end, or else wait as a pool's do unless they `mustEnd`. */
    boolean settles(List<Thread> earlier, boolean mustEnd, int mostMilliseconds) {
        for (int waited = 0; waited < mostMilliseconds; waited++) {
            boolean isBusy = false;
            for (Thread other : others()) {
                isBusy |= !earlier.contains(other) && (mustEnd || other.getState() == Thread.State.RUNNABLE);
            }
            if (!isBusy) return true;
            Thread.interrupted();
            LockSupport.parkNanos(1_000_000);
        }
        return false;
    }

    /** The fields of the reply for something that was thrown. */
    static String outcome(Unit unit, Throwable thrown) {
        try {
            return describe(unit, thrown);
        } catch (RuntimeException | Error unreadable) {
            // An exception's message may be the student's own code.
            return THREW + ",\"types\":[]";
        }
    }

    private static String describe(Unit unit, Throwable thrown) {
        while ((thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError)
                && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        StringBuilder out = new StringBuilder(",\"outcome\":");
        if (thrown instanceof OutOfMemoryError) {
            return out + (String.valueOf(thrown.getMessage()).contains("native thread") ? "\"processes\"" : "\"memory\"");
        } else if (thrown instanceof VerifyError || thrown instanceof ClassFormatError) {
            return Json.quote(out.append("\"fault\",\"message\":"), "a rewritten class was refused: " + thrown).toString();
        } else if (thrown instanceof NullPointerException && String.valueOf(thrown.getMessage()).contains("java.io.Console")) {
            return out + "\"blocked\",\"kind\":\"near-miss\",\"message\":"
                    + "\"System.console() is null except at a real terminal. Read System.in in its place.\"";
        } else if (thrown instanceof StackOverflowError) {
            // The innermost frame was only just entered; the one before it holds the recursive call.
            return place(out.append("\"deep\""), unit, thrown, 1);
        }
        String before = "\"threw\",\"types\":[";
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            Json.quote(out.append(before), unit.nameOf(type));
            before = ",";
        }
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        Json.quote(out.append("],\"message\":"), unit.inOwnTerms(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))));
        return place(out, unit, thrown, 0);
    }

    /** Adds the innermost line of the student's, after passing over `skipped` of them. */
    static String place(StringBuilder out, Unit unit, Throwable thrown, int skipped) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String file = unit.fileOf(frame.getClassName());
            if (file != null && !file.isEmpty() && frame.getLineNumber() > 0 && skipped-- == 0) {
                return Json.quote(out.append(",\"at\":{\"file\":"), file) + ",\"line\":" + frame.getLineNumber() + "}";
            }
        }
        return out.toString();
    }
}

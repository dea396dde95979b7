package fairmark;

/** What the rewritten student classes call: it counts steps, follows calls and catches exits. */
public final class Probe {
    /** A JVM's usual stack holds a fifth of this, and unwinding more would pass for slowness. */
    private static final int DEEPEST = 100_000;

    private static long stepsLeft;
    private static int depth;
    private static int depthLimit;
    private static Thread worker;
    private static Trace trace;
    private static int[] active;
    private static ThreadLocal<int[]> activeElsewhere;

    /** The fields of the reply, once the case has been stopped. */
    static volatile String stopped;
    static int exitCode;
    static Runnable onStop;

    private Probe() {}

    static void begin(Trace fresh, long steps, long depthAllowed) {
        stepsLeft = steps;
        depth = 0;
        depthLimit = (int) Math.min(depthAllowed, DEEPEST);
        stopped = null;
        worker = Thread.currentThread();
        trace = fresh;
        active = new int[fresh.size()];
        if (activeElsewhere != null) activeElsewhere.remove();
        // A new thread carries on the calls of the one that started it.
        activeElsewhere = new InheritableThreadLocal<>() {
            @Override
            protected int[] childValue(int[] parent) {
                return parent.clone();
            }

            @Override
            protected int[] initialValue() {
                return new int[fresh.size()];
            }
        };
        activeElsewhere.set(active);
    }

    /** Gives steps that do not count, for the driver's own calls of the student's code. Returns those that were left. */
    static long lend(long steps) {
        long before = stepsLeft;
        stepsLeft = steps;
        return before;
    }

    /** Lets the case go on, even if that code was stopped. */
    static void takeBack(long before) {
        stepsLeft = before;
        stopped = null;
    }

    static long stepsRemaining() {
        return Math.max(0, stepsLeft);
    }

    /** Ends the case. Every later step throws too, so no catch block can carry on. */
    static Error stop(String fields) {
        if (stopped == null) {
            stopped = fields;
            if (onStop != null) onStop.run();
            if (Thread.currentThread() != worker) worker.interrupt();
        }
        stepsLeft = Math.min(stepsLeft, 0);
        return new Stop();
    }

    public static void step() {
        if (--stepsLeft < 0) throw stop(",\"outcome\":\"slow\"");
    }

    /** Says whether this call is cut, and must return at once. */
    public static boolean enter(int function) {
        step();
        boolean onWorker = Thread.currentThread() == worker;
        int[] counts = onWorker ? active : activeElsewhere.get();
        if (counts[function] > 0) {
            trace.reentered[function] = true;
            if (trace.cut[function]) return true;
        }
        if (onWorker) {
            if (depth == depthLimit) throw new StackOverflowError();
            depth++;
        }
        counts[function]++;
        return false;
    }

    /** A constructor cannot return a default, so cutting one ends the case. */
    public static void enterConstructor(int function) {
        if (enter(function)) throw new StackOverflowError();
    }

    public static void leave(int function) {
        if (Thread.currentThread() == worker) {
            depth--;
            active[function]--;
        } else {
            activeElsewhere.get()[function]--;
        }
    }

    /** Undoes the `leave` with which a constructor calls its parent's. */
    public static void resume(int function) {
        if (Thread.currentThread() == worker) {
            depth++;
            active[function]++;
        } else {
            activeElsewhere.get()[function]++;
        }
    }

    /** A test may catch an exit with a security manager, on a JDK that has them. */
    @SuppressWarnings("removal")
    public static void exit(int code) {
        if (System.getSecurityManager() != null) System.getSecurityManager().checkExit(code);
        exitCode = code;
        throw stop(",\"outcome\":\"exited\",\"code\":" + code);
    }

    public static void exit(Runtime runtime, int code) {
        exit(code);
    }

    static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super(null, null, false, false);
        }
    }
}

package fairmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One request's run of a suite. No framework can be told to stop, so a test that is left out, and all that follows
 * one which spoils the state, is made to throw at its first step.
 */
final class TestRun implements Referee, Runnable {
    /** fairmark asks again for the tests that are left. */
    private static final String CUT_SHORT = ",\"outcome\":\"unreported\"";
    private static final String SKIPPED = ",\"outcome\":\"skipped\"";
    private static final String WAS_ONLY_LATE =
            ",\"left_out\":\"The code finished, but after a test's own time limit, which a busy machine can use up\"";
    private static final int MILLISECONDS_TO_SETTLE = 250;
    private static final int MILLISECONDS_TO_FINISH_LATE = 700;

    final Suite suite;
    final ClassLoader loader;
    private final Map<?, ?> request;
    private final Worker worker;
    private final TestChoice choice;
    private final List<Class<?>> entered = new ArrayList<>();
    private Trace trace;
    private Heading running;
    private List<Thread> earlierThreads = List.of();
    private boolean hasReported;
    private boolean isCutShort;
    /** Why a class could not be initialised, which the JVM tells only once. */
    private Throwable initialiserFailure;
    /** The report of a test that has reached code which did not compile. */
    private volatile String blocked;
    /** Holds the stack at which the test was stopped or blocked. */
    private volatile Throwable stoppedAt;

    private TestRun(Suite suite, Map<?, ?> request, Worker worker) {
        this.suite = suite;
        this.request = request;
        this.worker = worker;
        loader = suite.freshLoader();
        choice = new TestChoice(request);
    }

    /** Gives the fields of the reply. */
    static String answer(Suite suite, Map<?, ?> request, Worker worker) throws IOException, ClassNotFoundException {
        new Terminal(null).attach();
        String end;
        try {
            end = new TestRun(suite, request, worker).runAll();
        } catch (OutOfMemoryError full) {
            end = null;
        } finally {
            SuiteCalls.run = null;
            Probe.onStop = null;
            Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
        }
        // A constant, since what filled the heap may still be held.
        if (end == null) return ",\"outcome\":\"memory\",\"spent\":true";
        worker.restoreThread();
        return suite.unit.spoilsProcess || worker.hasStragglers() ? end + ",\"spent\":true" : end;
    }

    private String runAll() throws IOException, ClassNotFoundException {
        SuiteCalls.run = this;
        Probe.onStop = this;
        Thread.currentThread().setContextClassLoader(loader);
        afresh();
        List<Class<?>> classes = suite.testClasses(loader);
        for (Framework framework : suite.frameworks) {
            if (!isCutShort) framework.run(classes, suite.settings(), this);
        }
        for (Object entry : suite.list("set_aside")) {
            Map<?, ?> part = (Map<?, ?>) entry;
            if (isCutShort || (choice.takesAll() && part.get("has_tests") != Boolean.TRUE)) continue;
            block(((Long) part.get("reason")).intValue(), null);
            finishAll(new Heading((String) part.get("key"), (String) part.get("key"), null), List.of(), null, false);
        }
        return isCutShort ? CUT_SHORT : Worker.RETURNED;
    }

    /** The probes have stopped the test, on this thread. */
    @Override
    public void run() {
        if (blocked == null) stoppedAt = new Throwable();
    }

    void block(int reason, Throwable at) {
        if (blocked != null || Probe.stopped != null) return;
        stoppedAt = at;
        blocked = (String) suite.list("reasons").get(reason);
    }

    private void afresh() {
        Thread.interrupted();
        blocked = null;
        stoppedAt = null;
        trace = new Trace(suite.unit, (List<?>) request.get("cut"));
        Probe.begin(trace, (Long) request.get("steps"), (Long) request.get("depth"));
        Chance.begin((Long) request.get("seed"), null);
        earlierThreads = worker.others();
    }

    @Override
    public String keyOf(String className) {
        return suite.keyOf(className);
    }

    @Override
    public boolean isOverloaded(String key) {
        return suite.list("overloaded").contains(key);
    }

    @Override
    public boolean wants(String key) {
        return !isCutShort && choice.wants(key);
    }

    @Override
    public void enter(Class<?> type) {
        entered.add(type);
    }

    @Override
    public boolean recover() {
        boolean wasStopped = Probe.stopped != null || blocked != null;
        if (wasStopped && !isCutShort) afresh();
        return wasStopped;
    }

    @Override
    public void start(Heading test) {
        if (isCutShort) return;
        if (!choice.take(test.key())) {
            leaveOut(test);
            return;
        }
        running = test;
        Channel.reply(request.get("id"), TestReports.heading(test, suite));
        if (Probe.stopped == null) Probe.lend((Long) request.get("steps"));
        // The same numbers whatever ran before, and others for each repetition.
        Chance.begin((Long) request.get("seed") + test.key().hashCode(), null);
    }

    /** A class whose initialiser was stopped could never be used again. */
    private void leaveOut(Heading test) {
        for (Class<?> type : test.method() == null ? new Class<?>[0] : test.method().getParameterTypes()) {
            if (type.isEnum()) entered.add(type);
        }
        for (Class<?> type : entered) {
            try {
                Class.forName(type.getName(), true, type.getClassLoader());
            } catch (ClassNotFoundException | Error failure) {
                if (initialiserFailure == null) initialiserFailure = failure;
            }
        }
        entered.clear();
        Probe.stop(SKIPPED);
    }

    @Override
    public void finish(Throwable thrown, boolean isSkipped) {
        if (isCutShort) return;
        if (running == null) {
            afresh();
            return;
        }
        boolean hasEndedLate = TestReports.isTimeOut(thrown) && worker.settles(earlierThreads, false, MILLISECONDS_TO_FINISH_LATE);
        report(outcome(running, thrown, isSkipped) + (hasEndedLate && Probe.stopped == null ? WAS_ONLY_LATE : ""));
        running = null;
        carryOn(thrown);
    }

    @Override
    public void finishAll(Heading holder, List<Heading> known, Throwable thrown, boolean isSkipped) {
        if (isCutShort) return;
        List<Heading> tests = new ArrayList<>(known.isEmpty() ? List.of(holder) : known);
        for (String key : choice.listedIn(holder.key())) tests.add(new Heading(key, key, null));
        String outcome = outcome(holder, thrown, isSkipped);
        for (Heading test : tests) {
            if (!choice.take(test.key())) continue;
            Channel.reply(request.get("id"), TestReports.heading(test, suite));
            report(outcome);
        }
        carryOn(thrown);
    }

    private String outcome(Heading test, Throwable thrown, boolean isSkipped) {
        if (isSkipped && thrown == null) return SKIPPED;
        if (blocked != null) return blocked;
        if (thrown != null) {
            // The framework may balk at a test whose signature had to be changed, before it reaches the body.
            for (Object entry : suite.list("set_aside")) {
                Map<?, ?> part = (Map<?, ?>) entry;
                if (!TestChoice.holdersOf(test.key()).contains(part.get("key"))) continue;
                return (String) suite.list("reasons").get(((Long) part.get("reason")).intValue());
            }
        }
        if (Probe.stopped != null) return TestReports.stopped(Probe.stopped, stoppedAt, test, suite);
        if (isSkipped) return SKIPPED;
        if (thrown instanceof NoClassDefFoundError && initialiserFailure != null) thrown = initialiserFailure;
        return thrown == null ? Worker.RETURNED : TestReports.failure(thrown, test, suite);
    }

    private void report(String outcome) {
        StringBuilder out = new StringBuilder(outcome);
        trace.report(out);
        out.append(",\"steps\":").append((Long) request.get("steps") - Probe.stepsRemaining());
        Channel.reply(request.get("id"), ",\"step\":{" + out.substring(1) + "}");
        hasReported = true;
    }

    /** A test that was stopped has had no tear-down, and a class that failed to initialise is lost to this loader. */
    private void carryOn(Throwable thrown) {
        boolean isSpoilt = Probe.stopped != null || TestReports.spoilsState(thrown) || TestReports.spoilsState(stoppedAt);
        // A thread that is still at work may be stopped while this waits for it.
        isSpoilt |= !worker.settles(earlierThreads, thrown != null, MILLISECONDS_TO_SETTLE);
        if (!isSpoilt || !hasReported) {
            afresh();
            return;
        }
        isCutShort = true;
        Probe.stop(CUT_SHORT);
    }
}

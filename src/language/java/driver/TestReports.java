package fairmark;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Words a test's heading, and how it failed. Each result is fields that open with a comma. */
final class TestReports {
    private static final int LONGEST_TEXT = 2000;
    private static final int MOST_CAUSES = 20;
    private static final long STEPS_FOR_TEXT = 1_000_000;
    /** Whether the test's own clock or the limit on steps came first depends on the machine. */
    private static final String TIMED_OUT = ",\"outcome\":\"failed\",\"message\":\"it did not finish in the time that the test allows.\"";

    private TestReports() {}

    static String heading(Referee.Heading test, Suite suite) {
        StringBuilder out = Json.quote(new StringBuilder(",\"test\":{\"key\":"), test.key());
        String name = test.name();
        for (Annotation graded : test.method() == null ? new Annotation[0] : test.method().getAnnotations()) {
            if (!graded.annotationType().getSimpleName().equals("GradedTest")) continue;
            if (element(graded, "name") instanceof String given && !given.isBlank() && !given.startsWith("Unnamed ")) {
                name = test.key().endsWith("]") ? given + " " + test.key().substring(test.key().indexOf('[')) : given;
            }
            for (String element : List.of("points", "max_score")) {
                if (!(element(graded, element) instanceof Number weight) || !Double.isFinite(weight.doubleValue())) continue;
                out.append(",\"weight\":").append(weight);
                break;
            }
            Object visibility = element(graded, "visibility");
            if (visibility != null && !visibility.toString().equalsIgnoreCase("visible")) out.append(",\"hidden\":true");
        }
        if (test.method() != null) {
            String written = suite.keyOf(test.method().getDeclaringClass().getName()) + "::" + test.method().getName();
            if (suite.table("lines").get(written) instanceof Long line) out.append(",\"line\":").append(line);
        }
        return Json.quote(out.append(",\"name\":"), repeatable(name)).append('}').toString();
    }

    /** Each version of Gradescope's annotation is in a package of its own. Null if it has no such element. */
    private static Object element(Annotation annotation, String name) {
        try {
            Method element = annotation.annotationType().getMethod(name);
            element.setAccessible(true);
            return element.invoke(annotation);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }

    static String stopped(String outcome, Throwable at, Referee.Heading test, Suite suite) {
        if (at == null) return outcome;
        if (!outcome.contains("\"slow\"")) return outcome + shown(List.of(at), test, suite);
        // JUnit runs a test on another thread to give it a time limit.
        boolean isTimed = false;
        for (StackTraceElement frame : at.getStackTrace()) {
            if (frame.getClassName().equals(Driver.class.getName())) return outcome;
            isTimed |= frame.getClassName().startsWith("org.junit.") && frame.getClassName().contains("Timeout");
        }
        return isTimed ? TIMED_OUT : outcome;
    }

    static String failure(Throwable thrown, Referee.Heading test, Suite suite) {
        // A message may be the student's own code.
        long stepsLeft = Probe.lend(STEPS_FOR_TEXT);
        try {
            return describe(causesOf(thrown), test, suite);
        } catch (RuntimeException | StackOverflowError | Probe.Stop unreadable) {
            return Worker.THREW + ",\"types\":[]";
        } finally {
            Probe.takeBack(stepsLeft);
        }
    }

    private static String describe(List<Throwable> causes, Referee.Heading test, Suite suite) {
        Throwable thrown = causes.get(0);
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        if (isTimeOut(thrown)) return TIMED_OUT;
        for (Throwable cause : causes) {
            if (cause instanceof VerifyError || cause instanceof ClassFormatError) return Worker.outcome(suite.unit, cause);
        }
        boolean isUnexpected = thrown.getClass() == Exception.class && message.startsWith("Unexpected exception, expected<");
        if (!(thrown instanceof AssertionError) && !isUnexpected) {
            return withoutMachine(Worker.outcome(suite.unit, thrown)) + lacks(causes, suite) + shown(causes, test, suite);
        }
        StringBuilder out = Json.quote(new StringBuilder(",\"outcome\":\"failed\",\"message\":"), repeatable(suite.unit.inOwnTerms(message)));
        int length = out.length();
        for (Throwable cause : causes) {
            if (out.length() == length) Worker.place(out, suite.unit, cause, 0);
        }
        return out + lacks(causes, suite) + shown(causes, test, suite);
    }

    /** Whether it says that a time limit of the test's own ran out. */
    static boolean isTimeOut(Throwable thrown) {
        // The message of a class of the student's would be their code.
        if (thrown == null || thrown.getClass().getClassLoader() instanceof CaseLoader) return false;
        String type = thrown.getClass().getSimpleName();
        String message = String.valueOf(thrown.getMessage());
        return type.equals("TestTimedOutException")
                || (type.equals("TimeoutException") && message.contains(" timed out after "))
                || (type.equals("AssertionFailedError")
                        && (message.contains("execution timed out after ") || message.contains("execution exceeded timeout of ")));
    }

    /** The name that the suite's own reflection asked for in vain. */
    private static String lacks(List<Throwable> causes, Suite suite) {
        for (Throwable cause : causes) {
            boolean isAbsence = cause instanceof NoSuchMethodException || cause instanceof NoSuchFieldException
                    || cause instanceof ClassNotFoundException;
            if (!isAbsence || cause.getMessage() == null || !Worker.place(new StringBuilder(), suite.unit, cause, 0).isEmpty()) continue;
            String name = cause.getMessage().replaceAll("\\(.*", "").replaceAll(".*[.$]", "");
            if (!name.startsWith("<")) return Json.quote(new StringBuilder(",\"lacks\":"), name).toString();
        }
        return "";
    }

    /** The test's own line says more than that of a helper which it called. */
    private static String shown(List<Throwable> causes, Referee.Heading test, Suite suite) {
        String method = test.method() == null ? "" : test.method().getName();
        String shown = null;
        for (Throwable cause : causes) {
            for (StackTraceElement frame : cause.getStackTrace()) {
                boolean isTest = frame.getMethodName().equals(method) || frame.getMethodName().startsWith("lambda$" + method + "$");
                String statement = isTest || shown == null ? suite.statementAt(frame) : null;
                if (statement == null) continue;
                shown = statement;
                if (isTest) break;
            }
            if (shown != null) return Json.quote(new StringBuilder(",\"shown\":"), shortened(shown)).toString();
        }
        return "";
    }

    static boolean spoilsState(Throwable thrown) {
        for (Throwable cause : causesOf(thrown)) {
            if (cause instanceof OutOfMemoryError || cause instanceof ExceptionInInitializerError) return true;
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (frame.getMethodName().equals("<clinit>")) return true;
            }
        }
        return false;
    }

    /** Itself first. Empty for null. */
    private static List<Throwable> causesOf(Throwable thrown) {
        List<Throwable> causes = new ArrayList<>();
        try {
            for (; thrown != null && causes.size() < MOST_CAUSES; thrown = thrown.getCause()) causes.add(thrown);
        } catch (RuntimeException | Error ownCode) {
            // A student's exception may have a getCause of its own, which a stopped test cannot run.
        }
        return causes;
    }

    private static String shortened(String text) {
        if (text.length() <= LONGEST_TEXT) return text;
        return text.substring(0, LONGEST_TEXT - (Character.isHighSurrogate(text.charAt(LONGEST_TEXT - 1)) ? 1 : 0));
    }

    private static String repeatable(String text) {
        return shortened(withoutMachine(text));
    }

    /** Takes out addresses, the working folder and the random names of temporary files. */
    private static String withoutMachine(String text) {
        if (text.contains("$$Lambda")) text = text.replaceAll("\\$\\$Lambda[$/\\w]*", "\\$\\$Lambda");
        if (text.contains("@")) text = text.replaceAll("(?<=[\\w;])@[0-9a-f]{5,8}\\b(?!\\.\\w)", "@...");
        if (text.contains("/")) text = text.replace(System.getProperty("user.dir") + "/", "").replaceAll("\\bjunit-?\\d{6,}", "junit");
        return text;
    }
}

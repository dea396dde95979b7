package fairmark.junit;

import fairmark.Referee;
import fairmark.Referee.Heading;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.Parameterized;
import org.junit.runners.Suite;

/** Runs JUnit 4's tests, and those in the style of JUnit 3, each class under the runner that JUnit chooses for it. */
public final class Classic implements Referee.Framework {
    /** What JUnit calls the one test of a class that it cannot run. */
    private static final String UNRUNNABLE = "initializationError";
    /** The class of a test that JUnit 3 makes up to carry a complaint. */
    private static final String COMPLAINT = "junit.framework.TestSuite$";

    public Classic() {}

    @Override
    public void prepare(List<Class<?>> classes) {
        // Making a runner calls the methods that give its parameters, and so perhaps the student's code.
    }

    /** A class that gathers others comes first, since it may set them up. No test is run twice. */
    @Override
    public void run(List<Class<?>> classes, Map<String, String> settings, Referee referee) {
        for (Class<?> type : classes) {
            if (!gathersOthers(type)) continue;
            Runner runner = Request.aClass(type).getRunner();
            // The class at fault is told so in its own turn.
            if (!referee.recover()) new Listener(referee, type).run(runner);
        }
        for (Class<?> type : classes) {
            if (gathersOthers(type) || !hasTests(type) || !referee.wants(referee.keyOf(type.getName()))) continue;
            new Listener(referee, type).run(Request.aClass(type).getRunner());
            referee.recover();
        }
    }

    private static boolean gathersOthers(Class<?> type) {
        RunWith choice = type.getAnnotation(RunWith.class);
        if (choice != null) return Suite.class.isAssignableFrom(choice.value()) && !Parameterized.class.isAssignableFrom(choice.value());
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals("suite") && junit.framework.Test.class.isAssignableFrom(method.getReturnType())) return true;
        }
        return false;
    }

    private static boolean hasTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) return false;
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) return true;
            }
        }
        return TestCase.class.isAssignableFrom(type) || type.isAnnotationPresent(RunWith.class);
    }

    private static final class Listener extends RunListener {
        private final Referee referee;
        private final Class<?> type;
        /** Two variants may have one name, and their descriptions are then equal. */
        private final Map<Description, Heading> headings = new IdentityHashMap<>();
        /** For a runner that describes a test anew each time. */
        private final Map<Description, Heading> byName = new HashMap<>();
        private final Map<String, Integer> variants = new HashMap<>();
        private boolean isListed;
        private Description running;
        private Throwable thrown;
        private boolean isSkipped;

        Listener(Referee referee, Class<?> type) {
            this.referee = referee;
            this.type = type;
        }

        void run(Runner runner) {
            testsIn(runner.getDescription(), new ArrayList<>());
            isListed = true;
            Filter wanted = new Filter() {
                @Override
                public boolean shouldRun(Description part) {
                    return testsIn(part, new ArrayList<>()).stream().anyMatch(test -> referee.wants(test.key()));
                }

                @Override
                public String describe() {
                    return "the tests that are asked for";
                }
            };
            try {
                wanted.apply(runner);
            } catch (NoTestsRemainException none) {
                return;
            }
            RunNotifier notifier = new RunNotifier();
            notifier.addListener(this);
            runner.run(notifier);
        }

        private List<Heading> testsIn(Description part, List<Heading> found) {
            if (part.isTest()) found.add(headingOf(part));
            for (Description inside : part.getChildren()) testsIn(inside, found);
            return found;
        }

        /** A variant is numbered, since its name may hold what the student's `toString` gave. */
        private Heading headingOf(Description test) {
            Heading known = headings.getOrDefault(test, isListed ? byName.get(test) : null);
            if (known != null) return known;
            String owner = referee.keyOf(test.getClassName().startsWith(COMPLAINT) ? type.getName() : test.getClassName());
            String name = test.getMethodName();
            if (isWholeClass(test)) return new Heading(owner, owner, null);
            String method = name.split("[\\[(]", 2)[0].strip();
            String key = owner + "::" + method;
            if (!method.equals(name)) key += "[" + (variants.merge(key, 1, Integer::sum) - 1) + "]";
            Heading heading = new Heading(key, name, methodOf(test, method));
            headings.put(test, heading);
            byName.putIfAbsent(test, heading);
            return heading;
        }

        private static boolean isWholeClass(Description part) {
            return part.getMethodName() == null || part.getMethodName().equals(UNRUNNABLE) || part.getClassName().startsWith(COMPLAINT);
        }

        private Method methodOf(Description test, String name) {
            try {
                return type.getClassLoader().loadClass(test.getClassName()).getMethod(name);
            } catch (ReflectiveOperationException unknown) {
                return null;
            }
        }

        @Override
        public void testStarted(Description test) {
            if (isWholeClass(test)) return;
            running = test;
            thrown = null;
            isSkipped = false;
            Heading heading = headingOf(test);
            if (heading.method() != null) referee.enter(heading.method().getDeclaringClass());
            referee.start(heading);
        }

        @Override
        public void testFinished(Description test) {
            if (running != null) referee.finish(thrown, isSkipped);
            running = null;
        }

        @Override
        public void testFailure(Failure failure) {
            end(failure.getDescription(), failure.getException(), false);
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            end(failure.getDescription(), failure.getException(), true);
        }

        @Override
        public void testIgnored(Description test) {
            end(test, null, true);
        }

        private void end(Description part, Throwable cause, boolean isSkip) {
            // Any other is of a method that is no test, and the class's tests run all the same.
            if (part.getClassName().startsWith(COMPLAINT) && !String.valueOf(cause).contains("Exception in constructor")) return;
            if (running == null) {
                referee.finishAll(headingOf(part), testsIn(part, new ArrayList<>()), cause, isSkip);
            } else if (thrown == null || isSkipped) {
                thrown = cause;
                isSkipped = isSkip;
            }
        }
    }
}

package fairmark.junit;

import fairmark.Referee;
import fairmark.Referee.Heading;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit 5's tests through its launcher. It uses nothing that is newer than JUnit 5.3. */
public final class Jupiter implements Referee.Framework {
    private final Launcher launcher = LauncherFactory.create();

    public Jupiter() {}

    @Override
    public void prepare(List<Class<?>> classes) {
        try {
            launcher.discover(request(classes).build());
        } catch (RuntimeException | Error needsToRunCode) {
            // The run itself finds the tests again, and reports whatever is wrong then.
        }
    }

    @Override
    public void run(List<Class<?>> classes, Map<String, String> settings, Referee referee) {
        Listener listener = new Listener(referee);
        LauncherDiscoveryRequestBuilder request = request(classes).filters(listener).configurationParameters(settings);
        // Each test must end before the next is headed.
        launcher.execute(request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false").build(), listener);
    }

    private static LauncherDiscoveryRequestBuilder request(List<Class<?>> classes) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> type : classes) {
            boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
            if (!isInner) request.selectors(DiscoverySelectors.selectClass(type));
        }
        // The first has a runner of its own here, and the second would only run the same tests again.
        return request.filters(EngineFilter.excludeEngines("junit-vintage", "junit-platform-suite"));
    }

    private static final class Listener implements TestExecutionListener, PostDiscoveryFilter {
        private final Referee referee;
        private TestPlan plan;
        private String started;

        Listener(Referee referee) {
            this.referee = referee;
        }

        @Override
        public FilterResult apply(TestDescriptor test) {
            return FilterResult.includedIf(referee.wants(keyOf(test.getUniqueId())));
        }

        @Override
        public void testPlanExecutionStarted(TestPlan whole) {
            plan = whole;
        }

        /** The test's object is made after this, and before it is said to have started. */
        @Override
        public void dynamicTestRegistered(TestIdentifier test) {
            if (test.isTest()) start(test);
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            if (test.isTest()) start(test);
            else if (test.getSource().orElse(null) instanceof ClassSource source) referee.enter(source.getJavaClass());
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            if (test.isTest()) start(test);
            finish(test, null, true);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            TestExecutionResult.Status status = result.getStatus();
            Throwable thrown = result.getThrowable().orElse(null);
            if (status == TestExecutionResult.Status.FAILED && thrown == null) thrown = new AssertionError();
            if (test.isTest() || status != TestExecutionResult.Status.SUCCESSFUL) {
                finish(test, thrown, status == TestExecutionResult.Status.ABORTED);
            }
        }

        private void start(TestIdentifier test) {
            if (test.getUniqueId().equals(started)) return;
            started = test.getUniqueId();
            referee.start(headingOf(test));
        }

        private void finish(TestIdentifier test, Throwable thrown, boolean isSkipped) {
            if (test.isTest()) {
                referee.finish(thrown, isSkipped);
                return;
            }
            List<Heading> known = new ArrayList<>();
            for (TestIdentifier inside : plan.getDescendants(test)) {
                if (plan.getChildren(inside).isEmpty()) known.add(headingOf(inside));
            }
            referee.finishAll(headingOf(test), known, thrown, isSkipped);
        }

        /** A variant's own name, such as `[1] 5`, does not say whose it is. */
        private Heading headingOf(TestIdentifier test) {
            String key = keyOf(UniqueId.parse(test.getUniqueId()));
            TestIdentifier parent = plan.getParent(test).orElse(null);
            if (key.endsWith("]") && parent != null) {
                Heading holder = headingOf(parent);
                String name = holder.name();
                if (holder.method() != null && name.startsWith(holder.method().getName() + "(")) name = holder.method().getName();
                return new Heading(key, name + " " + test.getDisplayName(), holder.method());
            }
            boolean hasMethod = test.getSource().orElse(null) instanceof MethodSource;
            return new Heading(key, test.getDisplayName(), hasMethod ? methodOf((MethodSource) test.getSource().get()) : null);
        }

        private static Method methodOf(MethodSource source) {
            try {
                Class<?> owner = Thread.currentThread().getContextClassLoader().loadClass(source.getClassName());
                return ReflectionSupport.findMethod(owner, source.getMethodName(), source.getMethodParameterTypes()).orElse(null);
            } catch (ClassNotFoundException | RuntimeException unknown) {
                return null;
            }
        }

        /** `Outer::Nested::method[2]`. It holds no package, since that may be the student's. */
        private String keyOf(UniqueId id) {
            StringBuilder key = new StringBuilder();
            for (UniqueId.Segment segment : id.getSegments().subList(1, id.getSegments().size())) {
                String part = segment.getValue();
                int parameters = part.indexOf('(');
                if (key.length() == 0) {
                    key.append(referee.keyOf(part));
                } else if (part.startsWith("#")) {
                    key.append('[').append(part.substring(1)).append(']');
                } else if (parameters < 0) {
                    key.append("::").append(part);
                } else if (referee.isOverloaded(key.append("::").append(part, 0, parameters).toString())) {
                    key.append(part.substring(parameters).replaceAll("[\\w.]+\\.", "").replace('[', '_'));
                }
            }
            return key.toString();
        }
    }
}

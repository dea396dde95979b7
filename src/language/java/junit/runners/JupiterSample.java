package fairmark.junit;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What suites commonly use, for the rehearsal. */
final class JupiterSample {
    @BeforeAll static void first() {}
    @BeforeEach void before() {}
    @AfterEach void after() {}
    @AfterAll static void last() {}
    @Test void unwanted() {}
    @Test @Disabled void disabled() {}
    @RepeatedTest(2) void repeated() {}

    @Test
    @Tag("tag")
    @DisplayName("fails")
    void fails() {
        assertThrows(NumberFormatException.class, () -> Integer.parseInt(""));
        assertTimeoutPreemptively(Duration.ofSeconds(9), () -> assertEquals("a", "a"));
        assertAll(() -> assertEquals(1, 2));
    }

    @TestFactory
    Stream<DynamicTest> made() {
        return Stream.of(DynamicTest.dynamicTest("one", () -> assertEquals(1.0, 1.0, 0.1)));
    }

    @Nested
    final class Inside {
        @Test void passes() {}
    }
}

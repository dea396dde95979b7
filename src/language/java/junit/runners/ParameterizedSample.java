package fairmark.junit;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** For the rehearsal. These annotations are in a jar that a course may do without. */
final class ParameterizedSample {
    @ParameterizedTest @ValueSource(ints = {1, 2}) void values(int number) {}
    @ParameterizedTest(name = "{0} and {1}") @CsvSource("1, a") void table(int number, String text) {}
    @ParameterizedTest @MethodSource("pairs") void given(double number, String text) {}

    static Stream<Arguments> pairs() {
        return Stream.of(Arguments.of(1.5, "a"));
    }
}

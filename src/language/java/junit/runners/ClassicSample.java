package fairmark.junit;

import static org.junit.Assert.assertEquals;

import org.junit.Before;
import org.junit.Test;

/** What suites commonly use, for the rehearsal. */
public final class ClassicSample {
    public ClassicSample() {}

    @Before public void before() {}
    @Test public void unwanted() {}

    @Test(timeout = 9000)
    public void fails() {
        assertEquals("a", "b");
    }
}

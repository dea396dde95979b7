package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Discards what a function prints, but for its start. */
final class OutputStart extends OutputStream {
    private final ByteArrayOutputStream start = new ByteArrayOutputStream();
    private final long room;

    OutputStart(long room) {
        this.room = room;
    }

    void attach() {
        System.setOut(new PrintStream(this, false, UTF_8));
    }

    @Override
    public void write(int value) {
        if (start.size() < room) start.write(value);
    }

    void report(StringBuilder out) {
        Json.quote(out.append(",\"stdout\":"), start.toString(UTF_8));
    }
}

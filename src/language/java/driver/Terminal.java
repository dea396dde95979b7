package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** A program's keyboard and screen. Input comes as a person types it: a line each time it is waited for. */
final class Terminal {
    /** For a function, which has no one at the keyboard. */
    private static final Terminal UNATTENDED = new Terminal(null, 0);
    private static final PrintStream DISCARD = new Discard();
    /** Java 25's IO keeps the first System.in that it meets, so every case must have the same one. */
    private static final InputStream KEYBOARD = new Keyboard();
    private static final boolean HAS_IO_CLASS = Runtime.version().feature() >= 25;
    private static volatile Terminal attached;

    private final byte[] input;
    private final long outputLimit;
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final List<Integer> typedAt = new ArrayList<>();
    private int next;
    private int lineEnd;
    private boolean isClosed;

    Terminal(String input, long outputLimit) {
        this.input = input == null ? null : input.getBytes(UTF_8);
        this.outputLimit = outputLimit;
    }

    static void detach() {
        install(UNATTENDED, DISCARD);
    }

    void attach() {
        install(this, new PrintStream(new Screen(), false, UTF_8));
    }

    private static void install(Terminal terminal, PrintStream out) {
        attached = terminal;
        if (System.in != KEYBOARD) System.setIn(KEYBOARD);
        if (System.out != out) System.setOut(out);
        if (System.err != DISCARD) System.setErr(DISCARD);
    }

    void report(StringBuilder out) {
        Json.quote(out.append(",\"stdout\":"), screen.toString(UTF_8)).append(",\"typed_at\":").append(typedAt);
    }

    /** IO's reader also ends a line at a carriage return, and would keep the rest for the next case. */
    boolean mayLeaveInputBehind() {
        return HAS_IO_CLASS && new String(input, UTF_8).indexOf('\r') >= 0;
    }

    private synchronized int read(byte[] buffer, int offset, int length) throws IOException {
        if (input == null) throw Probe.stop(",\"outcome\":\"input\"");
        if (isClosed) throw new IOException("Stream closed");
        if (length == 0) return 0;
        if (next == input.length) return -1;
        if (next == lineEnd) {
            typedAt.add(screen.size());
            do lineEnd++; while (lineEnd < input.length && input[lineEnd - 1] != '\n');
        }
        int count = Math.min(length, lineEnd - next);
        System.arraycopy(input, next, buffer, offset, count);
        next += count;
        return count;
    }

    private static final class Keyboard extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return attached.read(buffer, offset, length);
        }

        @Override
        public int available() {
            return attached.lineEnd - attached.next;
        }

        @Override
        public void close() {
            attached.isClosed = true;
        }
    }

    private final class Screen extends OutputStream {
        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            // A real exit would have skipped the finally blocks that ours runs.
            if (Probe.stopped != null || screen.size() + length > outputLimit) throw Probe.stop(",\"outcome\":\"output\"");
            screen.write(bytes, offset, length);
        }
    }
}

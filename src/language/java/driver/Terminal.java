package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** One case's keyboard and screen. Input comes as a person types it: a line each time it is waited for. */
final class Terminal {
    private static final PrintStream DISCARD = new Discard();
    /** Java 25's IO keeps the first System.in that it meets, so every case must have the same one. */
    private static final InputStream KEYBOARD = new Keyboard();
    private static final boolean HAS_IO_CLASS = Runtime.version().feature() >= 25;
    private static volatile Terminal attached;

    /** Null where printing is discarded. */
    final Screen screen;
    private Screen errors;
    private boolean isBinary;
    /** Only for a program. */
    private List<Integer> typedAt;
    /** Null where no one is at the keyboard. */
    private byte[] input;
    private int next;
    private int lineEnd;
    private boolean isClosed;
    private boolean mayLeaveInputBehind;

    Terminal(Screen screen) {
        this.screen = screen;
    }

    static Terminal forCall(Map<?, ?> request) {
        Screen screen = request.get("keep_bytes") instanceof Long room
                ? new Screen(room, room >= (Long) request.get("output_bytes"))
                : null;
        return new Terminal(screen).type((String) request.get("input"));
    }

    static Terminal forScenario(Map<?, ?> request) {
        return new Terminal(limitedScreen(request));
    }

    static Terminal forProgram(Map<?, ?> request) {
        Terminal terminal = new Terminal(limitedScreen(request));
        terminal.typedAt = new ArrayList<>();
        terminal.isBinary = request.get("binary_stdout") == Boolean.TRUE;
        if (request.get("keep_stderr") == Boolean.TRUE) terminal.errors = limitedScreen(request);
        return request.get("stdin_bytes") instanceof String encoded
                ? terminal.typeBytes(Base64.getDecoder().decode(encoded))
                : terminal.type((String) request.get("stdin"));
    }

    private static Screen limitedScreen(Map<?, ?> request) {
        return new Screen((Long) request.get("output_bytes"), true);
    }

    void attach() {
        attached = this;
        PrintStream out = screen == null ? DISCARD : screen.printer();
        PrintStream err = errors == null ? DISCARD : errors.printer();
        if (System.in != KEYBOARD) System.setIn(KEYBOARD);
        if (System.out != out) System.setOut(out);
        if (System.err != err) System.setErr(err);
    }

    /** Replaces whatever is still unread. After null, reading ends the case. */
    Terminal type(String text) {
        return typeBytes(text == null ? null : text.getBytes(UTF_8));
    }

    private synchronized Terminal typeBytes(byte[] bytes) {
        input = bytes;
        next = 0;
        lineEnd = 0;
        if (HAS_IO_CLASS && bytes != null) mayLeaveInputBehind |= new String(bytes, UTF_8).indexOf('\r') >= 0;
        return this;
    }

    /** Takes back all that has been read and printed. */
    void rewind() {
        typeBytes(input);
        isClosed = false;
        if (screen != null) screen.clear();
    }

    void report(StringBuilder out) {
        if (isBinary) Json.quote(out.append(",\"stdout_bytes\":"), Base64.getEncoder().encodeToString(screen.take()));
        else if (screen != null) screen.report(out, "stdout");
        if (typedAt != null && !isBinary) out.append(",\"typed_at\":").append(typedAt);
        if (errors != null) errors.report(out, "stderr");
    }

    /** IO's reader also ends a line at a carriage return, and would keep the rest for the next case. */
    boolean mayLeaveInputBehind() {
        return mayLeaveInputBehind;
    }

    private synchronized int read(byte[] buffer, int offset, int length) throws IOException {
        if (input == null) throw Probe.stop(",\"outcome\":\"input\"");
        if (isClosed) throw new IOException("Stream closed");
        if (length == 0) return 0;
        if (next == input.length) return -1;
        if (next == lineEnd) {
            if (typedAt != null) typedAt.add(screen.size());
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
}

package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Keeps what is printed to one stream. */
final class Screen extends OutputStream {
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    /** Whether more than there is room for ends the case. If not, the rest is dropped. */
    private final boolean isLimit;
    private long room;

    Screen(long room, boolean isLimit) {
        this.room = room;
        this.isLimit = isLimit;
    }

    PrintStream printer() {
        return new PrintStream(this, false, UTF_8);
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        // A real exit would have skipped the finally blocks that ours runs.
        if (isLimit && (Probe.stopped != null || length > room)) throw Probe.stop(",\"outcome\":\"output\"");
        int count = (int) Math.min(length, room);
        kept.write(bytes, offset, count);
        room -= count;
    }

    int size() {
        return kept.size();
    }

    /** What has been printed since the last time. */
    synchronized byte[] take() {
        byte[] bytes = kept.toByteArray();
        kept.reset();
        return bytes;
    }

    /** Forgets what has not been taken, as if it had never been printed. */
    synchronized void clear() {
        room += take().length;
    }

    StringBuilder report(StringBuilder out, String field) {
        return Json.quote(out.append(",\"").append(field).append("\":"), new String(take(), UTF_8));
    }
}

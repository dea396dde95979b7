package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;

/** The line to fairmark: requests on the real standard input, replies on the real standard error. */
final class Channel {
    private static final OutputStream REPLIES = new FileOutputStream(FileDescriptor.err);
    private final InputStream requests = new FileInputStream(FileDescriptor.in);
    private byte[] buffer = new byte[8192];

    /** The next request, which is never sent before the last is answered. The process ends when there are no more. */
    Map<?, ?> next() {
        try {
            for (int length = 0; length == 0 || buffer[length - 1] != '\n'; ) {
                if (length == buffer.length) buffer = Arrays.copyOf(buffer, length * 2);
                int count = requests.read(buffer, length, buffer.length - length);
                if (count < 0) Runtime.getRuntime().halt(0);
                length += count;
            }
            return Json.parse(buffer);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Each of the fields opens with a comma. */
    static void reply(Object id, CharSequence fields) {
        try {
            REPLIES.write(("\n@fairmark {\"id\":\"" + id + "\"" + fields + "}\n").getBytes(UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

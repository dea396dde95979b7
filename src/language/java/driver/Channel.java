package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** The line to fairmark: requests on the real standard input, replies on the real standard error. */
final class Channel {
    private static final OutputStream REPLIES = new FileOutputStream(FileDescriptor.err);
    private final BufferedReader requests =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8));

    /** The next request. The process ends when there are no more. */
    Map<?, ?> next() {
        try {
            String line = requests.readLine();
            if (line == null) Runtime.getRuntime().halt(0);
            return Json.parse(line);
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

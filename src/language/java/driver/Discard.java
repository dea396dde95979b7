package fairmark;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;

/** Drops output before it is even encoded, so that debugging prints cannot make a function too slow. */
final class Discard extends PrintStream {
    Discard() {
        super(OutputStream.nullOutputStream());
    }

    @Override public void close() {}
    @Override public void print(char value) {}
    @Override public void print(int value) {}
    @Override public void print(long value) {}
    @Override public void print(double value) {}
    @Override public void print(char[] value) {}
    @Override public void print(String value) {}
    @Override public void print(Object value) {}
    @Override public void println() {}
    @Override public void println(boolean value) {}
    @Override public void println(char value) {}
    @Override public void println(int value) {}
    @Override public void println(long value) {}
    @Override public void println(double value) {}
    @Override public void println(char[] value) {}
    @Override public void println(String value) {}
    @Override public void println(Object value) {}

    @Override
    public PrintStream format(String format, Object... arguments) {
        return this;
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... arguments) {
        return this;
    }
}

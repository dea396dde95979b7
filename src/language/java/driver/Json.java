package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the JSON that fairmark sends, which is compact, and quotes strings.
 * It works on bytes, since a JVM lives too briefly to make String's methods quick.
 */
final class Json {
    private final byte[] text;
    private int at;

    private Json(byte[] text) {
        this.text = text;
    }

    static Map<?, ?> parse(byte[] text) {
        return (Map<?, ?>) new Json(text).value();
    }

    private Object value() {
        switch (text[at]) {
            case '{':
                Map<String, Object> table = new HashMap<>();
                while (hasItem('}')) {
                    String key = string();
                    at++;
                    table.put(key, value());
                }
                return table;
            case '[':
                List<Object> items = new ArrayList<>();
                while (hasItem(']')) items.add(value());
                return items;
            case '"':
                return string();
            case 't':
                at += 4;
                return Boolean.TRUE;
            case 'f':
                at += 5;
                return Boolean.FALSE;
            case 'n':
                at += 4;
                return null;
            default:
                int start = at;
                long sign = text[at] == '-' ? -1 : 1;
                long number = 0;
                if (sign < 0) at++;
                while (text[at] >= '0' && text[at] <= '9') number = number * 10 + sign * (text[at++] - '0');
                if (text[at] != '.' && text[at] != 'e') return number;
                while (text[at] != ',' && text[at] != ']' && text[at] != '}') at++;
                return Double.valueOf(new String(text, start, at - start, UTF_8));
        }
    }

    /** Steps over the bracket or comma at hand, and says whether an item follows it. */
    private boolean hasItem(char closer) {
        if (text[at++] == closer) return false;
        if (text[at] != closer) return true;
        at++;
        return false;
    }

    private String string() {
        int start = ++at;
        boolean isPlain = true;
        for (; text[at] != '"'; at++) {
            if (text[at] == '\\') {
                isPlain = false;
                at++;
            }
        }
        String raw = new String(text, start, at++ - start, UTF_8);
        return isPlain ? raw : unescaped(raw.toCharArray());
    }

    private static String unescaped(char[] chars) {
        int length = 0;
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            if (c == '\\' && chars[i + 1] == 'u') {
                c = (char) Integer.parseInt(new String(chars, i + 2, 4), 16);
                i += 5;
            } else if (c == '\\') {
                int control = "bfnrt".indexOf(chars[++i]);
                c = control < 0 ? chars[i] : "\b\f\n\r\t".charAt(control);
            }
            chars[length++] = c;
        }
        return new String(chars, 0, length);
    }

    static StringBuilder quote(StringBuilder out, String text) {
        out.append('"');
        int start = 0;
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            if (c < ' ' || c == '"' || c == '\\') {
                out.append(chars, start, i - start).append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
                start = i + 1;
            }
        }
        return out.append(chars, start, chars.length - start).append('"');
    }
}

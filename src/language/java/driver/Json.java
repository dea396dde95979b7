package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the JSON that fairmark sends, which is compact, and quotes strings.
 * It works on bytes, since a JVM lives too briefly to make String's methods quick.
 */
final class Json {
    private static final int LONGEST_KEPT_FIELD = 256;
    /** By its place in the last request. Most, such as the limits, are the same in the next. */
    private static final Field[] LAST_FIELDS = new Field[32];

    private final byte[] text;
    private int at;

    private static final class Field {
        /** With the comma or bracket after it, without which a number could go on. */
        byte[] text;
        String key;
        Object value;
    }

    private Json(byte[] text) {
        this.text = text;
    }

    static Map<?, ?> parse(byte[] text) {
        Json json = new Json(text);
        Map<String, Object> request = new HashMap<>(LAST_FIELDS.length);
        for (int place = 0; json.hasItem('}'); place++) {
            Field field = json.field(place % LAST_FIELDS.length);
            request.put(field.key, field.value);
        }
        return request;
    }

    private Field field(int place) {
        if (LAST_FIELDS[place] != null && stepsOver(LAST_FIELDS[place].text)) return LAST_FIELDS[place];
        int start = at;
        Field field = new Field();
        field.key = string();
        at++;
        field.value = value();
        // The strings in a list reach the student's code, and no two cases may share an object.
        boolean mayReachCode = field.value instanceof List<?> items && !items.isEmpty();
        if (at - start < LONGEST_KEPT_FIELD && !mayReachCode) {
            field.text = Arrays.copyOfRange(text, start, at + 1);
            LAST_FIELDS[place] = field;
        }
        return field;
    }

    /** If this field is at hand. It differs by the end of the line at the latest. */
    private boolean stepsOver(byte[] field) {
        for (int i = 0; i < field.length; i++) {
            if (text[at + i] != field[i]) return false;
        }
        at += field.length - 1;
        return true;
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

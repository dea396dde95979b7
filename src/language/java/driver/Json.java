package fairmark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the JSON that fairmark sends, which is compact and holds no fractions, and quotes strings. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Map<?, ?> parse(String text) {
        return (Map<?, ?>) new Json(text).value();
    }

    private Object value() {
        switch (text.charAt(at)) {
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
                int start = at++;
                while (Character.isDigit(text.charAt(at))) at++;
                return Long.parseLong(text, start, at, 10);
        }
    }

    /** Steps over the bracket or comma at hand, and says whether an item follows it. */
    private boolean hasItem(char closer) {
        if (text.charAt(at++) == closer) return false;
        if (text.charAt(at) != closer) return true;
        at++;
        return false;
    }

    private String string() {
        int end = text.indexOf('"', ++at);
        String plain = text.substring(at, end);
        if (plain.indexOf('\\') < 0) {
            at = end + 1;
            return plain;
        }
        StringBuilder out = new StringBuilder();
        for (char c; (c = text.charAt(at++)) != '"'; ) {
            if (c != '\\') {
                out.append(c);
            } else if ((c = text.charAt(at++)) == 'u') {
                out.append((char) Integer.parseInt(text, at, at += 4, 16));
            } else {
                int control = "bfnrt".indexOf(c);
                out.append(control < 0 ? c : "\b\f\n\r\t".charAt(control));
            }
        }
        return out.toString();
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

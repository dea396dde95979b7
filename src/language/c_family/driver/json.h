/* Reads a request. Requests come from fairmark, so they are known to be well formed. */

#include "fairmark.h"
#include <stdlib.h>
#include <string.h>

static void *resized(void *memory, size_t size) {
    memory = realloc(memory, size);
    if (!memory) abort();
    return memory;
}

/* fairmark writes \u only for control codes. */
static char json_escape(const char **at) {
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    char digits[5] = {0}, c = *(*at)++;
    const char *letter = strchr(letters, c);
    if (c != 'u') return letter ? meanings[letter - letters] : c;
    memcpy(digits, *at, 4);
    *at += 4;
    return (char)strtol(digits, NULL, 16);
}

static void json_string(const char **at, struct fairmark_json *value) {
    const char *end = ++*at;
    while (*end != '"') end += *end == '\\' ? 2 : 1;
    value->text = resized(NULL, (size_t)(end - *at) + 1);
    while (*at < end) {
        char c = *(*at)++;
        value->text[value->count++] = c == '\\' ? json_escape(at) : c;
    }
    value->text[value->count] = 0;
    ++*at;
}

static struct fairmark_json json_read(const char **at) {
    struct fairmark_json value = {.kind = **at, .source = *at};
    if (value.kind == '"') {
        json_string(at, &value);
    } else if (value.kind == '[' || value.kind == '{') {
        for (++*at; **at != ']' && **at != '}'; *at += **at == ',' || **at == ':') {
            /* The room doubles whenever the count reaches a power of two. */
            if ((value.count & (value.count - 1)) == 0)
                value.items = resized(value.items, (value.count * 2 + 1) * sizeof value);
            value.items[value.count++] = json_read(at);
        }
        ++*at;
    } else {
        size_t length = strcspn(*at, ",]}");
        value.text = memcpy(resized(NULL, length + 1), *at, length);
        value.text[length] = 0;
        *at += length;
    }
    value.source_length = (size_t)(*at - value.source);
    return value;
}

static const struct fairmark_json *json_field(const struct fairmark_json *object, const char *name) {
    static const struct fairmark_json nothing = {.kind = 'n', .text = ""};
    for (size_t index = 0; index < object->count; index += 2)
        if (strcmp(object->items[index].text, name) == 0) return &object->items[index + 1];
    return &nothing;
}

static void json_free(struct fairmark_json *value) {
    for (size_t index = 0; value->items && index < value->count; index++)
        json_free(&value->items[index]);
    free(value->items);
    free(value->text);
}

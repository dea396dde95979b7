/* Turns a request's arguments into C's, and C's results into JSON. */

#include "fairmark.h"
#include "json.h"
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

/* Zeroes after a string or an array, for code that appends to it. */
#define SPARE_ITEMS 4096
#define ROOM_ITEMS (1 << 20)

struct argument {
    void *storage;
    int depth, class;
    size_t size, row;
};

static const struct json *given;
static struct argument *arguments;
/* The reply is gathered first, so that a bad pointer cannot leave half of it written. */
static struct { char *text; size_t length, room; int parts; } answer;

static void put(const char *format, ...) {
    va_list values;
    if (answer.room - answer.length < 100) answer.text = resized(answer.text, answer.room += answer.room + 100);
    va_start(values, format);
    answer.length += (size_t)vsnprintf(answer.text + answer.length, 100, format, values);
    va_end(values);
}

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size ? size : 1);
    if (!memory) abort();
    return memory;
}

static void store(void *place, size_t size, int class, const struct json *value) {
    const struct json *inner = value->kind == '{' ? &value->items[1] : value;
    int is_char = value->kind == '{' && strcmp(value->items[0].text, "char") == 0;
    int64_t whole = is_char ? inner->text[0] : value->kind == 't' ? 1 : strtoll(inner->text, NULL, 10);
    if (class == 'f' && size == sizeof(float)) *(float *)place = strtof(inner->text, NULL);
    else if (class == 'f' && size == sizeof(double)) *(double *)place = strtod(inner->text, NULL);
    else if (class == 'f') *(long double *)place = strtold(inner->text, NULL);
    else if (size == 1) *(int8_t *)place = (int8_t)whole;
    else if (size == 2) *(int16_t *)place = (int16_t)whole;
    else if (size == 4) *(int32_t *)place = (int32_t)whole;
    else *(int64_t *)place = whole;
}

static char *store_row(char *row, size_t size, int class, const struct json *value) {
    if (value->kind == '"') memcpy(row, value->text, value->count);
    for (size_t index = 0; value->kind == '[' && index < value->count; index++)
        store(row + index * size, size, class, &value->items[index]);
    return row;
}

static char *new_row(size_t size, int class, const struct json *value, size_t spare) {
    return value->kind == 'n' ? NULL : store_row(zeroed(value->count + spare, size), size, class, value);
}

static void *take_argument(int index, int depth, size_t size, int class, size_t row) {
    const struct json *value = &given->items[index];
    char *storage = NULL;
    if (depth == 0) store(storage = zeroed(1, size), size, class, value);
    if (depth == 1) storage = new_row(size, class, value, value->count + SPARE_ITEMS);
    if (depth == 2) storage = zeroed(value->count + SPARE_ITEMS, row ? row : sizeof storage);
    for (size_t at = 0; depth == 2 && at < value->count; at++) {
        if (row) store_row(storage + at * row, size, class, &value->items[at]);
        else ((char **)storage)[at] = new_row(size, class, &value->items[at], 64);
    }
    arguments[index] = (struct argument){storage, depth, class, size, row};
    return storage;
}

static fairmark_whole take_length(int index, int depth) {
    const struct json *value = &given->items[index];
    return (fairmark_whole)(depth == 1 || value->count == 0 ? value : &value->items[0])->count;
}

static void *take_room(size_t size) { return zeroed(ROOM_ITEMS, size); }

/* The length of the UTF-8 sequence that starts here, or 0 where there is none. */
static int sequence_length(const unsigned char *at) {
    int length = *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : *at < 0xf5 ? 4 : 0;
    int low = *at == 0xe0 ? 0xa0 : *at == 0xf0 ? 0x90 : 0x80;
    int high = *at == 0xed ? 0x9f : *at == 0xf4 ? 0x8f : 0xbf;
    for (int index = 1; index < length; index++, low = 0x80, high = 0xbf)
        if (at[index] < low || at[index] > high) return 0;
    return length;
}

static void put_byte(unsigned char byte) {
    put(byte < ' ' || byte > '~' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
}

static void put_string(const unsigned char *at) {
    if (!at) return put("null");
    put("\"");
    while (*at) {
        int length = sequence_length(at);
        if (length) put("%.*s", length, at);
        else put_byte(*at);
        at += length ? length : 1;
    }
    put("\"");
}

/* A float gets no more digits than it holds, so that 0.1f reads as 0.1. */
static void put_real(const void *place, size_t size) {
    char digits[40];
    double real = size == sizeof(float) ? *(const float *)place
                : size == sizeof(double) ? *(const double *)place : (double)*(const long double *)place;
    for (int precision = size == sizeof(float) ? 6 : 17; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (strtof(digits, NULL) == (float)real) break;
    }
    /* The student's locale may write a comma for the point. */
    if (strchr(digits, ',')) *strchr(digits, ',') = '.';
    put("{\"float\":\"%s\"}", isnan(real) ? "NaN" : digits);
}

static void put_scalar(const void *place, size_t size, int class) {
    if (class == 'f') return put_real(place, size);
    if (class == 's') return put_string(*(const unsigned char *const *)place);
    long long whole = size == 1 ? *(const int8_t *)place : size == 2 ? *(const int16_t *)place
                    : size == 4 ? *(const int32_t *)place : *(const int64_t *)place;
    if (class == 'b') return put(whole ? "true" : "false");
    if (class == 'u' && size < 8) whole &= (1LL << size * 8) - 1;
    if (class == 'u' && whole < 0) return put("{\"int\":\"%llu\"}", (unsigned long long)whole);
    if (class != 'c' || whole < -128 || whole > 255) return put("%lld", whole);
    put("{\"char\":\"");
    put_byte((unsigned char)whole);
    put("\"}");
}

static void put_array(const char *items, fairmark_whole count, size_t size, int class) {
    if (!items && count != 0) return put("null");
    if (count < 0 && size == 1) count = (fairmark_whole)strlen(items);
    if (count < 0 || count > 8 * ROOM_ITEMS) return put("{\"other\":\"an array of length %lld\"}", count);
    put("[");
    for (fairmark_whole index = 0; index < count; index++) {
        if (index) put(",");
        put_scalar(items + (size_t)index * size, size, class);
    }
    put("]");
}

static void give_scalar(const void *place, size_t size, int class) {
    if (answer.parts++) put(",");
    put_scalar(place, size, class);
}

static void give_array(const void *items, fairmark_whole count, size_t size, int class) {
    if (answer.parts++) put(",");
    put_array(items, count, size, class);
}

static const struct fairmark_host host = {take_argument, take_length, take_room, give_scalar, give_array};

static void put_row(const char *row, const struct argument *argument, const struct json *was) {
    if (was->kind == '[') put_array(row, (fairmark_whole)was->count, argument->size, argument->class);
    else put_string((const unsigned char *)row);
}

static void put_argument(const struct argument *argument, const struct json *was) {
    char *storage = argument->storage;
    if (argument->depth == 1) return put_row(storage, argument, was);
    for (size_t at = 0; argument->depth == 0 && at < was->source_length; at++) put("%c", was->source[at]);
    if (argument->depth == 0) return;
    put("[");
    for (size_t at = 0; at < was->count; at++) {
        if (at) put(",");
        put_row(argument->row ? storage + at * argument->row : ((char **)storage)[at], argument, &was->items[at]);
    }
    put("]");
}

/* Makes the call, and gives the JSON fields that follow the outcome. */
static const char *call_with(void (*call)(const struct fairmark_host *), const struct json *values, int watch) {
    static const char tuple[] = "{\"tuple\":[";
    answer.length = 0;
    answer.parts = 0;
    given = values;
    arguments = zeroed(values->count + 1, sizeof *arguments);
    put("\"value\":%s", tuple);
    call(&host);
    if (answer.parts < 2) memset(strchr(answer.text, '{'), ' ', strlen(tuple));
    put("%s", answer.parts == 0 ? "null" : answer.parts == 1 ? "" : "]}");
    for (size_t index = 0; watch && index < values->count; index++) {
        put(index ? "," : ",\"args\":[");
        put_argument(&arguments[index], &values->items[index]);
        if (index + 1 == values->count) put("]");
    }
    return answer.text;
}

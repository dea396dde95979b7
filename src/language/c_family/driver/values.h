/* Turns a request's arguments into C's, and C's results into JSON. */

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
    int depth, sort;
    size_t size, row;
};

static const struct fairmark_json *given;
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

static void put_raw(const char *text, size_t length) {
    if (answer.room - answer.length <= length) answer.text = resized(answer.text, answer.room += answer.room + length + 1);
    memcpy(answer.text + answer.length, text, length);
    answer.text[answer.length += length] = 0;
}

static void put_json(const char *json) { put_raw(json, strlen(json)); }

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size ? size : 1);
    if (!memory) abort();
    return memory;
}

static void store(void *place, size_t size, int sort, const struct fairmark_json *value) {
    const struct fairmark_json *inner = value->kind == '{' ? &value->items[1] : value;
    int is_char = value->kind == '{' && strcmp(value->items[0].text, "char") == 0;
    int64_t whole = is_char ? inner->text[0] : value->kind == 't' ? 1 : strtoll(inner->text, NULL, 10);
    if (sort == 'f' && size == sizeof(float)) *(float *)place = strtof(inner->text, NULL);
    else if (sort == 'f' && size == sizeof(double)) *(double *)place = strtod(inner->text, NULL);
    else if (sort == 'f') *(long double *)place = strtold(inner->text, NULL);
    else if (size == 1) *(int8_t *)place = (int8_t)whole;
    else if (size == 2) *(int16_t *)place = (int16_t)whole;
    else if (size == 4) *(int32_t *)place = (int32_t)whole;
    else *(int64_t *)place = whole;
}

static char *store_row(char *row, size_t size, int sort, const struct fairmark_json *value) {
    if (value->kind == '"') memcpy(row, value->text, value->count);
    for (size_t index = 0; value->kind == '[' && index < value->count; index++)
        store(row + index * size, size, sort, &value->items[index]);
    return row;
}

static char *new_row(size_t size, int sort, const struct fairmark_json *value, size_t spare) {
    return value->kind == 'n' ? NULL : store_row(zeroed(value->count + spare, size), size, sort, value);
}

static void *take_argument(int index, int depth, size_t size, int sort, size_t row, int is_exact) {
    const struct fairmark_json *value = &given->items[index];
    char *storage = NULL;
    if (depth == 0) store(storage = zeroed(1, size), size, sort, value);
    if (depth == 1) storage = new_row(size, sort, value, is_exact ? sort == 'c' : value->count + SPARE_ITEMS);
    if (depth == 2) storage = zeroed(value->count + (is_exact ? sort == 'c' : SPARE_ITEMS), row ? row : sizeof storage);
    for (size_t at = 0; depth == 2 && at < value->count; at++) {
        if (row) store_row(storage + at * row, size, sort, &value->items[at]);
        else ((char **)storage)[at] = new_row(size, sort, &value->items[at], is_exact && sort != 'c' ? 0 : 64);
    }
    arguments[index] = (struct argument){storage, depth, sort, size, row};
    return storage;
}

static fairmark_whole take_length(int index, int depth) {
    const struct fairmark_json *value = &given->items[index];
    return (fairmark_whole)(depth == 1 || value->count == 0 ? value : &value->items[0])->count;
}

static void *take_room(size_t size) { return zeroed(ROOM_ITEMS, size); }

/* The length of the UTF-8 sequence that starts here, or 0 where there is none. */
static int sequence_length(const unsigned char *at, size_t left) {
    int length = *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : *at < 0xf5 ? 4 : 0;
    int low = *at == 0xe0 ? 0xa0 : *at == 0xf0 ? 0x90 : 0x80;
    int high = *at == 0xed ? 0x9f : *at == 0xf4 ? 0x8f : 0xbf;
    if ((size_t)length > left) return 0;
    for (int index = 1; index < length; index++, low = 0x80, high = 0xbf)
        if (at[index] < low || at[index] > high) return 0;
    return length;
}

static void put_byte(unsigned char byte) {
    if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\') put("\\u%04x", byte);
    else put_raw((const char *)&byte, 1);
}

static void put_text(const char *bytes, size_t count) {
    put("\"");
    for (size_t at = 0; at < count;) {
        size_t length = (size_t)sequence_length((const unsigned char *)bytes + at, count - at);
        if (length) put_raw(bytes + at, length);
        else put_byte((unsigned char)bytes[at]);
        at += length ? length : 1;
    }
    put("\"");
}

static void put_string(const char *text) {
    if (text) put_text(text, strlen(text));
    else put("null");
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

static void put_scalar(const void *place, size_t size, int sort) {
    if (sort == 'f') return put_real(place, size);
    if (sort == 's') return put_string(*(const char *const *)place);
    /* An address would differ from one machine to the next. */
    if (sort == 'p') return put(*(void *const *)place ? "{\"other\":\"a pointer\"}" : "null");
    if (sort == 'o') return put("{\"other\":\"a struct\"}");
    if (size > 8) return put("{\"other\":\"a number of %d bits\"}", (int)size * 8);
    long long whole = size == 1 ? *(const int8_t *)place : size == 2 ? *(const int16_t *)place
                    : size == 4 ? *(const int32_t *)place : *(const int64_t *)place;
    if (sort == 'b') return put(whole ? "true" : "false");
    if (sort == 'u' && size < 8) whole &= (1LL << size * 8) - 1;
    if (sort == 'u' && whole < 0) return put("{\"int\":\"%llu\"}", (unsigned long long)whole);
    if (sort != 'c' || whole < -128 || whole > 255) return put("%lld", whole);
    put("{\"char\":\"");
    put_byte((unsigned char)whole);
    put("\"}");
}

static void put_array(const char *items, fairmark_whole count, size_t size, int sort) {
    if (!items && count != 0) return put("null");
    if (count < 0 && size == 1) count = (fairmark_whole)strlen(items);
    if (count < 0 || count > 8 * ROOM_ITEMS) return put("{\"other\":\"an array of length %lld\"}", count);
    put("[");
    for (fairmark_whole index = 0; index < count; index++) {
        if (index) put(",");
        put_scalar(items + (size_t)index * size, size, sort);
    }
    put("]");
}

static void give_scalar(const void *place, size_t size, int sort) {
    if (answer.parts++) put(",");
    put_scalar(place, size, sort);
}

static void give_array(const void *items, fairmark_whole count, size_t size, int sort) {
    if (answer.parts++) put(",");
    put_array(items, count, size, sort);
}

static void put_row(const char *row, const struct argument *argument, const struct fairmark_json *was) {
    if (was->kind == '[') put_array(row, (fairmark_whole)was->count, argument->size, argument->sort);
    else put_string(row);
}

static void put_argument(const struct argument *argument, const struct fairmark_json *was) {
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

/* Makes the call, and puts the fields of its reply. */
static void call_with(void (*call)(const struct fairmark_host *), const struct fairmark_host *host,
                      const struct fairmark_json *values, int watch) {
    static const char tuple[] = "{\"tuple\":[";
    answer.parts = 0;
    given = values;
    arguments = zeroed(values->count + 1, sizeof *arguments);
    put("\"outcome\":\"returned\",\"value\":%s", tuple);
    call(host);
    if (answer.parts < 2) memset(strchr(answer.text, '{'), ' ', strlen(tuple));
    put("%s", answer.parts == 0 ? "null" : answer.parts == 1 ? "" : "]}");
    for (size_t index = 0; watch && index < values->count; index++) {
        put(index ? "," : ",\"args\":[");
        put_argument(&arguments[index], &values->items[index]);
        if (index + 1 == values->count) put("]");
    }
}

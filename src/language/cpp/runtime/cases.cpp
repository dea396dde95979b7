// Linked with a student's calls or scenarios: stands between the templates and the driver.

#include "prelude.hpp"
#include "thrown.hpp"
#include <iostream>
#include <sstream>

namespace {

const fairmark_host *host;
bool watches, has_value;
// Noting a stack is slow, and some code throws in a loop.
int stacks_left;
const int MOST_STACKS = 1000;

// A value is gathered here first, since the student's iterator or operator<< may throw halfway.
// Each piece is its sort, its length and its bytes. `new` is not used, as a scenario may count it.
struct { char *bytes; size_t length, room; } pieces;
const char JSON = 'j', TEXT = 't';

void gather(char sort, const void *bytes, size_t count) {
    size_t end = pieces.length + 1 + sizeof count + count;
    if (end > pieces.room) pieces.bytes = static_cast<char *>(std::realloc(pieces.bytes, pieces.room = 2 * end));
    if (!pieces.bytes) fairmark_end_with("\"outcome\":\"memory\"}");
    pieces.bytes[pieces.length] = sort;
    std::memcpy(pieces.bytes + pieces.length + 1, &count, sizeof count);
    std::memcpy(pieces.bytes + end - count, bytes, count);
    pieces.length = end;
}

void put_gathered() {
    for (size_t at = 0, count; at < pieces.length; at += 1 + sizeof count + count) {
        const char sort = pieces.bytes[at], *bytes = pieces.bytes + at + 1 + sizeof count;
        std::memcpy(&count, pieces.bytes + at + 1, sizeof count);
        long double aligned;
        if (sort == JSON) host->fairmark_put(bytes);
        else if (sort == TEXT) host->fairmark_put_string(bytes, count);
        else host->fairmark_put_scalar(std::memcpy(&aligned, bytes, count), count, sort);
    }
}

void begin() {
    pieces.length = 0;
    has_value = false;
    stacks_left = MOST_STACKS;
    std::cin.clear();
}

void put_returned(const char *without_value) {
    std::cout.flush();
    host->fairmark_put("\"outcome\":\"returned\",");
    if (!has_value) host->fairmark_put(without_value);
    put_gathered();
}

void put_thrown() {
    std::cout.flush();
    describe_thrown(host->fairmark_put, host->fairmark_put_string);
}

// `{"float":"1.5"}`, `{"set":[...]}` and the like hold their content under one key.
const fairmark_json &content(const fairmark_json &given) { return given.kind == '{' ? given.items[1] : given; }

bool is_tagged(const fairmark_json &given, const char *tag) {
    return given.kind == '{' && std::strcmp(given.items[0].text, tag) == 0;
}

std::ostringstream *stream;

}  // namespace

namespace fairmark {

void put(const char *json) { gather(JSON, json, std::strlen(json) + 1); }
void put_text(const char *bytes, Size count) { gather(TEXT, bytes, count); }
void put_c_text(const char *bytes, Size most) { bytes ? put_text(bytes, strnlen(bytes, most)) : put("null"); }
void put_letter(unsigned long code) { gather('c', &code, sizeof code); }

void put_whole(bool is_negative, Widest bits) {
    long long small = static_cast<long long>(bits);
    if (static_cast<Widest>(small) == bits && (small < 0) == is_negative) return gather('i', &small, sizeof small);
    char digits[48] = "", *first = digits + sizeof digits - 1;
    for (Widest rest = is_negative ? -bits : bits; rest; rest /= 10) *--first = static_cast<char>('0' + rest % 10);
    put(is_negative ? "{\"int\":\"-" : "{\"int\":\"");
    put(first);
    put("\"}");
}

void put_real(long double number, bool is_float) {
    float narrow = static_cast<float>(number);
    double wide = static_cast<double>(number);
    is_float ? gather('f', &narrow, sizeof narrow) : gather('f', &wide, sizeof wide);
}

void put_symbol(const char *name) {
    put("{\"symbol\":\"");
    put(name);
    put("\"}");
}

void *open_stream() { return static_cast<std::ostream *>(stream = new std::ostringstream); }

void put_stream() {
    std::string printed = stream->str();
    delete stream;
    put("{\"other\":");
    put_text(printed.data(), printed.size());
    put("}");
}

void open_value() {
    has_value = true;
    put("\"value\":");
}

bool open_arguments() {
    if (watches) put(",\"args\":[");
    return watches;
}

bool is_null(const Given &given) { return given.kind == 'n'; }
bool is_text(const Given &given) { return given.kind == '"'; }
bool is_scalar(const Given &given) { return !is_text(given) && content(given).kind != '['; }
Size count_of(const Given &given) { return content(given).count; }

const Given &item_of(const Given &given, Size index) {
    static Given bytes[256];
    if (content(given).kind != '"') return content(given).items[index];
    unsigned char byte = static_cast<unsigned char>(content(given).text[index]);
    bytes[byte].kind = 'b';
    bytes[byte].count = byte;
    return bytes[byte];
}

Widest whole_of(const Given &given) {
    if (given.kind == 'b') return given.count;
    if (is_text(given) || is_tagged(given, "char")) return static_cast<unsigned char>(*content(given).text);
    if (given.kind == 't') return 1;
    const char *text = content(given).text;
    return *text == '-' ? static_cast<Widest>(std::strtoll(text, nullptr, 10)) : std::strtoull(text, nullptr, 10);
}

// The number is a double's, and reading it as a wider type would round it twice.
long double real_of(const Given &given) { return std::strtod(content(given).text, nullptr); }

void *room_for(Size count, Size size) { return std::calloc(count, size); }

void check_room(const Given &given, Size room) {
    if (count_of(given) <= room) return;
    fairmark_end_with("\"outcome\":\"blocked\",\"kind\":\"near-miss\",\"message\":"
                      "\"The function takes an array of a fixed size, which is too small for this case.\"}");
}

}  // namespace fairmark

void fairmark_begin_step() {
    host->fairmark_begin_step();
    begin();
}

void fairmark_end_step() {
    put_returned("\"void\":true");
    host->fairmark_end_step();
}

void fairmark_step_threw() {
    put_thrown();
    host->fairmark_end_step();
}

void fairmark_scenario(const fairmark_host *driver, int script) {
    host = driver;
    fairmark_run(script, nullptr);
}

void fairmark_answer(const fairmark_host *driver, int function, const fairmark_json *arguments, int watch) {
    host = driver;
    watches = watch;
    begin();
    try {
        fairmark_run(function, arguments);
        put_returned("\"value\":null");
    } catch (...) {
        put_thrown();
    }
}

// Where the exception is caught, the calls that led to it are gone. throwing.cpp tells of it sooner.
extern "C" void fairmark_note_throw() {
    if (stacks_left > 0 && stacks_left--) host->fairmark_note_stack();
}

// Linked with a student's program: shows its prompts, and reports an exception that nothing catches.

#include "fairmark.h"
#include "thrown.hpp"
#include <cstdio>
#include <iostream>

namespace {

std::string *fields;

void put(const char *json) { *fields += json; }

void put_text(const char *bytes, fairmark_size count) {
    *fields += '"';
    for (const char *at = bytes; at < bytes + count; at++) {
        char escape[8];
        std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned char>(*at));
        bool is_plain = static_cast<unsigned char>(*at) >= ' ' && *at != '"' && *at != '\\';
        is_plain ? *fields += *at : *fields += escape;
    }
    *fields += '"';
}

void report_uncaught() {
    if (!std::current_exception()) std::abort();
    fields = new std::string;
    describe_thrown(put, put_text);
    std::cout.flush();
    fairmark_end_with((*fields + "}").c_str());
}

struct Start {
    Start() {
        const char *typed = std::getenv("FAIRMARK_TYPED");
        // After `sync_with_stdio(false)`, cout has a buffer of its own.
        if (typed && *typed == '1') std::cout << std::unitbuf;
        std::set_terminate(report_uncaught);
    }
} start;

}  // namespace

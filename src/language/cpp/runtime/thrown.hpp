// Describes the exception that is being handled.

#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <exception>
#include <string>
#include <typeinfo>
#include <vector>

namespace {

// The layouts of the Itanium C++ ABI, which not every library declares.
struct TypeHeader { const void *table, *name; };
struct WithOneBase : TypeHeader { const std::type_info *base; };
struct WithBases : TypeHeader {
    unsigned flags, count;
    struct { const std::type_info *base; long offset; } bases[1];
};

std::string name_of(const std::type_info &type) {
    if (type == typeid(std::string)) return "std::string";
    if (type == typeid(const char *)) return "const char*";
    char *demangled = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    std::string name = demangled ? demangled : type.name();
    std::free(demangled);
    for (const char *noise : {"[abi:cxx11]", "__cxx11::", "__1::", "(anonymous namespace)::"})
        for (size_t at; (at = name.find(noise)) != name.npos;) name.erase(at, std::strlen(noise));
    return name;
}

// Its class, and then that class's ancestors.
std::vector<std::string> thrown_types() {
    std::vector<const std::type_info *> types = {abi::__cxa_current_exception_type()};
    std::vector<std::string> names;
    for (size_t at = 0; at < types.size() && types[at]; at++) {
        const std::type_info &type = *types[at];
        const char *layout = typeid(type).name();
        names.push_back(name_of(type));
        if (std::strstr(layout, "__si_class")) types.push_back(reinterpret_cast<const WithOneBase &>(type).base);
        if (!std::strstr(layout, "__vmi_class")) continue;
        const WithBases &several = reinterpret_cast<const WithBases &>(type);
        const auto *base = several.bases;
        for (unsigned left = several.count; left > 0; left--) types.push_back(base++->base);
    }
    return names;
}

std::string thrown_message() {
    try {
        throw;
    } catch (const std::exception &error) {
        return error.what() ? error.what() : "";
    } catch (const std::string &text) {
        return text;
    } catch (const char *text) {
        return text ? text : "";
    } catch (int number) {
        return std::to_string(number);
    } catch (...) {
        return "";
    }
}

// Gives the fields of a reply, as JSON to `put` and as bytes to `put_text`.
void describe_thrown(void (*put)(const char *), void (*put_text)(const char *, fairmark_size)) {
    const char *comma = "";
    std::string message = thrown_message();
    put("\"outcome\":\"threw\",\"types\":[");
    for (const std::string &name : thrown_types()) {
        put(comma);
        put_text(name.data(), name.size());
        comma = ",";
    }
    put("],\"message\":");
    put_text(message.data(), message.size());
}

}  // namespace

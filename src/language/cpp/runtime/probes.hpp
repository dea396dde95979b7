// What is added to each function that is watched for recursion.

#pragma GCC system_header

// One for each function as it is written, which all the instances of a template share.
template <fairmark_whole Number> struct fairmark_site { static fairmark_probe fairmark_own; };
template <fairmark_whole Number> fairmark_probe fairmark_site<Number>::fairmark_own;

struct fairmark_visit {
    fairmark_probe *site;
    bool fairmark_is_cut;

    fairmark_visit(fairmark_probe &probe, const char *key, const char *name, const char *at) : site(&probe) {
        probe.key = key;
        probe.name = name;
        probe.at = at;
        fairmark_is_cut = fairmark_enter(site);
    }
    ~fairmark_visit() { fairmark_leave(&site); }
};

// For a call that is cut short and has no default value to give. The case then has another answer.
[[noreturn]] inline void fairmark_give_up() {
    fairmark_end_with("\"outcome\":\"crashed\",\"message\":\"a call was cut short\"}");
    __builtin_unreachable();
}

// Becomes the default value of any type.
struct fairmark_blank {
    template <class T> static auto made(fairmark::Rank<1>) -> decltype(T()) { return T(); }
    template <class T> static T made(fairmark::Rank<0>) { fairmark_give_up(); }
    template <class T> operator T() const { return made<T>(fairmark::Rank<1>()); }
};

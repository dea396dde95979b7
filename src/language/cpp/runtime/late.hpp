// Read after the student's code, any of whose macros may then be in force.

#pragma GCC system_header

template <class fairmark_type> struct fairmark_streams {
#if defined(_GLIBCXX_OSTREAM) || defined(_LIBCPP_OSTREAM)
    typedef std::ostream fairmark_output;
#endif
};

// Defines a function that says whether a value is the constant of this name, in its own enumeration.
#define FAIRMARK_CONSTANT(name)                                                            \
    template <class fairmark_type>                                                         \
    auto fairmark_is_##name(fairmark_type fairmark_value, fairmark_type *)                 \
        -> decltype(fairmark_type::name, true) {                                           \
        return fairmark_whole(fairmark_type::name) == fairmark_whole(fairmark_value);      \
    }                                                                                      \
    template <class fairmark_type> bool fairmark_is_##name(fairmark_type, void *) { return false; }

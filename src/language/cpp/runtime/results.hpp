// Writes any value as the JSON of docs/drivers.md.

#pragma GCC system_header

// Defined after the student's code, once it is known whether that has streams, and which constants
// its enumerations have.
template <class T> struct fairmark_streams;
template <class T> const char *fairmark_name_of(T value);

namespace fairmark {

void put(const char *json);
void put_whole(bool is_negative, Widest bits);
void put_real(long double number, bool is_float);
void put_letter(unsigned long code);
void put_text(const char *bytes, Size count);
void put_c_text(const char *bytes, Size most);
// A std::ostream, whose content `put_stream` then writes.
void *open_stream();
void put_stream();

void put_symbol(const char *name);
// Opens the field for a value, in place of saying that there is none.
void open_value();

template <class T> void put_value(T &value);

template <class T> void put_form(T &value, Truth) { put(value ? "true" : "false"); }
template <class T> void put_form(T &value, Letter) { put_letter(sizeof value == 1 ? value & 0xff : value); }
template <class T> void put_form(T &value, Whole) { put_whole(value < bare<T>(), static_cast<Widest>(value)); }
template <class T> void put_form(T &value, Real) { put_real(value, sizeof value == sizeof(float)); }
template <class T> void put_form(T &value, Enumerator) {
    const char *name = fairmark_name_of<bare<T>>(value);
    name ? put_symbol(name) : put_form(value, Whole());
}
template <class T> void put_form(T &, Null) { put("null"); }
template <class T> void put_form(T &value, CText) { put_c_text(value, Size(-1)); }
template <class T, Size Count> void put_form(T (&value)[Count], CText) { put_c_text(value, Count); }
template <class T> void put_form(T &value, Text) { put_text(value.data(), value.size()); }
template <class T> void put_form(T &value, Pointer) { put(value ? "{\"other\":\"a pointer\"}" : "null"); }
template <class T> void put_form(T &value, Owner) { put(value.get() ? "{\"other\":\"a pointer\"}" : "null"); }
template <class T> void put_form(T &value, Maybe) { value.has_value() ? put_value(*value) : put("null"); }

template <class T> void put_items(const char *opening, T &items, const char *closing) {
    const char *comma = "";
    put(opening);
    for (auto &&item : items) {
        put(comma);
        put_value(item);
        comma = ",";
    }
    put(closing);
}

// A student's `begin` may well not be const.
template <class T> void put_form(T &value, Sequence) { put_items("[", const_cast<bare<T> &>(value), "]"); }
template <class T> void put_form(T &value, Array) { put_items("[", value, "]"); }
template <class T> void put_form(T &value, Set) { put_items("{\"set\":[", const_cast<bare<T> &>(value), "]}"); }

template <class T> void put_two(const char *opening, T &pair, const char *closing) {
    put(opening);
    put_value(pair.first);
    put(",");
    put_value(pair.second);
    put(closing);
}

template <class T> void put_form(T &value, Pair) { put_two("{\"tuple\":[", value, "]}"); }

template <class T> void put_form(T &value, Map) {
    const char *opening = "[";
    put("{\"map\":[");
    for (auto &&entry : const_cast<bare<T> &>(value)) {
        put_two(opening, entry, "]");
        opening = ",[";
    }
    put("]}");
}

template <class T, Size... At> void put_parts(T &value, Places<At...>) {
    int in_order[] = {(put(At ? "," : "{\"tuple\":["), put_value(get<At>(value)), 0)...};
    (void)in_order;
    put("]}");
}

template <class T> void put_form(T &value, Tuple) { put_parts(value, typename Upto<TupleSize<bare<T>>::value>::type()); }

// A stack from its bottom, and a queue from its front.
template <class T> void put_form(T &value, Adapter) {
    struct Opened : bare<T> {
        static const typename bare<T>::container_type &inside(T &outer) { return outer.*&Opened::c; }
    };
    put_value(Opened::inside(value));
}

// Only an operator of the type's own counts: the stream's members would print a conversion of it.
template <class T, class Stream = typename fairmark_streams<T>::fairmark_output>
auto put_object(T &value, Rank<2>) -> decltype(void(operator<<(any<Stream>(), value))) {
    operator<<(*static_cast<Stream *>(open_stream()), value);
    put_stream();
}

template <class T> auto put_object(T &value, Rank<1>) -> decltype(void(any<long double>() = value)) {
    auto converted = +value;
    put_value(converted);
}

template <class T> void put_object(T &, Rank<0>) { put("{\"other\":\"an object with no operator<<\"}"); }
template <class T> void put_form(T &value, Object) { put_object(const_cast<bare<T> &>(value), Rank<2>()); }

template <class T> void put_value(T &value) { put_form(value, form_of<T>()); }

// `(expression, Result())` writes the value, and does nothing where there is none: a void
// expression takes the built-in comma.
struct Result {};

template <class T> typename If<!IsSingle<form_of<T>>::value>::type operator,(T &&value, Result) {
    open_value();
    put_value(value);
}

// A copy, since no reference can be made to a bit-field or to a constant that has no storage.
template <class T> typename If<IsSingle<form_of<T>>::value>::type operator,(T value, Result) {
    open_value();
    put_value(value);
}

}  // namespace fairmark

typedef fairmark::Result fairmark_result;

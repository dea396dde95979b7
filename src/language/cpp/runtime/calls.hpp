// What the code that is written for a call uses.

#pragma GCC system_header

namespace fairmark {

// What an argument holds after the call, in the shape that it was given in.
template <class T> void put_after(T &place, const Given &given);

template <class T> void put_row(T *row, Size count, const Given &given) {
    put("[");
    for (Size at = 0; at < count; at++) {
        if (at) put(",");
        put_after(row[at], item_of(given, at));
    }
    put("]");
}

template <class T, class Form> void put_after(T &place, const Given &, Form) { put_value(place); }
template <class T> void put_after(T &place, const Given &given, Array) { put_row(place, count_of(given), given); }

template <class T> void put_after(T &place, const Given &given, Pointer) {
    if (!place) put("null");
    else if (is_scalar(given)) put_value(*place);
    else put_row(place, count_of(given), given);
}

template <class T> void put_after(T &place, const Given &given, CText) {
    if (is_scalar(given) || is_text(given)) put_value(place);
    else put_row(&*place, count_of(given), given);
}

template <class T> void put_after(T &place, const Given &given, Text) {
    if (is_text(given)) put_value(place);
    else put_form(place, Sequence());
}

template <class T> void put_after(T &place, const Given &given) { put_after(place, given, form_of<T>()); }

// One argument, for a parameter of type `Parameter`.
template <class Shape, class Parameter> struct Argument {
    typedef bare<Parameter> Held;
    struct Slot { Held value; };
    const Given &given;
    Slot *slot;

    explicit Argument(const Given &from) : given(from), slot(new Slot()) { fill<Shape>(slot->value, given); }
    template <class T> static T &pass(Held &value, Types<T>) { return value; }
    template <class T> static T &pass(Held &value, Types<T &>) { return value; }
    template <class T> static T pass(Held &value, Types<T &&>) { return value; }
    auto passed() -> decltype(pass(slot->value, Types<Parameter>())) { return pass(slot->value, Types<Parameter>()); }
    void put_again() { put_after(slot->value, given); }
};

// The length of a list, or with `depth` 2 of its first row.
template <class Parameter> struct Length {
    typedef decltype(holds(form_of<Parameter>(), Whole())) OnlyNumbers;
    bare<Parameter> value;

    Length(const Given &given, int depth) : value(count_of(depth == 1 || count_of(given) == 0 ? given : item_of(given, 0))) {}
    bare<Parameter> &passed() { return value; }
};

// Where a function is to leave its result, or a part of it.
template <class Parameter> struct Output;
template <class T> struct Output<T &> {
    T value = T();
    T &passed() { return value; }
};
template <class T> struct Output<T *> : Output<T &> {
    T *passed() { return &this->value; }
};
template <class T> struct Output<const T &>;

// A result of another sort than the rubric's does not compile, which makes the function a near miss.
template <class T, class Form, class Shape> void put_as(T &value, Form, Shape) {
    static_assert(IsSingle<Form>::value == IsSingle<Shape>::value, "");
    put_value(value);
}
template <class T, class Shape> void put_as(T &value, Object, Shape) = delete;
template <class T, class Shape> void put_as(T &value, Pointer, Shape) = delete;
template <class T, class Shape> void put_as(T &value, Enumerator, Shape shape) { put_as(value, Whole(), shape); }
template <class T> void put_as(T &value, Enumerator, Text) { put_value(value); }
template <class T> void put_as(T &value, Whole, Whole) { put_form(value, Whole()); }
template <class T> void put_as(T &value, Whole, Truth) { put_form(value, Truth()); }
template <class T> void put_as(T &value, Whole, Letter) { put_letter(static_cast<unsigned char>(value)); }
template <class T> void put_as(T &value, Letter, Whole) { put_form(value, Whole()); }
template <class T> void put_as(T &value, Text, ListOf<Letter>) { put_form(value, Sequence()); }

template <class T, class Shape> void put_result(T &&value, Shape shape) { put_as(value, form_of<T>(), shape); }
template <class T, class Item> void put_result(T &&value, MaybeOf<Item>) { put_value(value); }

template <class T, class Count> void put_counted(T *items, Count count) {
    if (!items && count != 0) return put("null");
    put("[");
    for (Count at = 0; at < count; at++) {
        if (at) put(",");
        put_value(items[at]);
    }
    put("]");
}

// Opens the list of the arguments after the call, if that is wanted, and says whether it is.
bool open_arguments();

template <Size At, class List> struct ParameterAt;
template <class First, class... Rest> struct ParameterAt<0, Types<First, Rest...>> { typedef First type; };
template <Size At, class First, class... Rest>
struct ParameterAt<At, Types<First, Rest...>> : ParameterAt<At - 1, Types<Rest...>> {};

}  // namespace fairmark

// Makes a value of the type that a function takes from a request's argument. A type that cannot
// hold what the rubric gives does not compile, which makes the function a near miss.

#pragma GCC system_header

namespace fairmark {

// One value of the request. A string's items are its bytes, and a map's are pairs.
typedef fairmark_json Given;
bool is_null(const Given &given);
bool is_text(const Given &given);
bool is_scalar(const Given &given);
Size count_of(const Given &given);
const Given &item_of(const Given &given, Size index);
Widest whole_of(const Given &given);
long double real_of(const Given &given);
// Zeroed, and never freed by fairmark.
void *room_for(Size count, Size size);
// Ends the case as a near miss, unless there is room for the items.
void check_room(const Given &given, Size room);

template <class Shape> struct ItemShape {};
template <class Item> struct ItemShape<ListOf<Item>> { typedef Item type; };
template <> struct ItemShape<Text> { typedef Letter type; };
template <> struct ItemShape<Anything> { typedef Anything type; };

template <class Shape> struct Inside { typedef Shape type; };
template <class Item> struct Inside<MaybeOf<Item>> { typedef Item type; };

template <class Shape, Size At> struct PartShape {};
template <Size At> struct PartShape<Anything, At> { typedef Anything type; };
template <class Key, class Item, Size At> struct PartShape<MapOf<Key, Item>, At> : PartShape<TupleOf<Key, Item>, At> {};
template <class First, class... Rest> struct PartShape<TupleOf<First, Rest...>, 0> { typedef First type; };
template <class First, class... Rest, Size At>
struct PartShape<TupleOf<First, Rest...>, At> : PartShape<TupleOf<Rest...>, At - 1> {};

// Which of the rubric's scalars each form can hold.
void holds(Whole, Whole);
void holds(Real, Whole);
void holds(Real, Real);
void holds(Truth, Truth);
void holds(Whole, Truth);
void holds(Letter, Letter);
void holds(Whole, Letter);
template <class Form> void holds(Form, Anything);

template <class Shape, class T> void fill(T &place, const Given &given);

template <class Shape, class T> T made(const Given &given) {
    T value = T();
    fill<Shape>(value, given);
    return value;
}

template <class Shape, class T, class Form>
auto fill_form(T &place, const Given &given, Form form) -> decltype(holds(form, Shape())) {
    place = static_cast<T>(whole_of(given));
}

template <class Shape, class T> auto fill_form(T &place, const Given &given, Real form) -> decltype(holds(form, Shape())) {
    place = static_cast<T>(real_of(given));
}

template <class Shape, class T> void fill_row(T *row, const Given &given) {
    for (Size at = 0; at < count_of(given); at++) fill<typename ItemShape<Shape>::type>(row[at], item_of(given, at));
}

template <class Shape, class T, Size Count> void fill_form(T (&place)[Count], const Given &given, Array) {
    check_room(given, Count);
    fill_row<Shape>(place, given);
}

template <class Shape, Size Count> void fill_form(char (&place)[Count], const Given &given, CText) {
    fill_form<Shape>(place, given, Array());
}

// With room to spare, for code that appends. It comes from `new`, so the code may delete it.
template <class Shape, class T, class = typename ItemShape<Shape>::type> T *new_row(const Given &given, Rank<1>) {
#ifdef FAIRMARK_WATCHED
    // The sanitizer is to see an access just past the end.
    T *row = new T[count_of(given) + (sizeof(T) == 1)]();
#else
    T *row = new T[2 * count_of(given) + 64]();
#endif
    fill_row<Shape>(row, given);
    return row;
}

template <class Shape, class T> T *new_row(const Given &given, Rank<0>) { return new T(made<Shape, T>(given)); }

template <class Shape, class T> void fill_form(T *&place, const Given &given, Pointer) {
    place = is_null(given) ? nullptr : new_row<typename Inside<Shape>::type, bare<T>>(given, Rank<1>());
}

template <class Shape, class T> void fill_form(T *&place, const Given &given, CText) {
    char *text = is_null(given) ? nullptr : static_cast<char *>(room_for(2 * count_of(given) + 4096, 1));
    if (text) fill_row<typename Inside<Shape>::type>(text, given);
    place = text;
}

template <class Shape, class T> void fill_form(T &place, const Given &given, Text) {
    char *text = static_cast<char *>(room_for(count_of(given) + 1, 1));
    fill_row<Shape>(text, given);
    place = T(text, count_of(given));
}

template <class Shape, class T> void fill_form(T &place, const Given &given, Maybe) {
    if (!is_null(given)) place = made<typename Inside<Shape>::type, typename T::value_type>(given);
}

#define FAIRMARK_ITEM(at) made<typename ItemShape<Shape>::type, typename T::value_type>(item_of(given, at))

template <class Shape, class T>
auto fill_items(T &place, const Given &given, Rank<2>) -> decltype(void(place.push_back(any<typename T::value_type>()))) {
    for (Size at = 0; at < count_of(given); at++) place.push_back(FAIRMARK_ITEM(at));
}

template <class Shape, class T>
auto fill_items(T &place, const Given &given, Rank<1>) -> decltype(void(place.push_front(any<typename T::value_type>()))) {
    for (Size at = count_of(given); at > 0; at--) place.push_front(FAIRMARK_ITEM(at - 1));
}

template <class Shape, class T> void fill_items(T &place, const Given &given, Rank<0>) {
    check_room(given, place.size());
    fill_row<Shape>(place.data(), given);
}

template <class Shape, class T> void fill_form(T &place, const Given &given, Sequence) {
    fill_items<Shape>(place, given, Rank<2>());
}

template <class Shape, class T> void fill_form(T &place, const Given &given, Set) {
    for (Size at = 0; at < count_of(given); at++) place.insert(FAIRMARK_ITEM(at));
}

template <class Shape, class T> void fill_form(T &place, const Given &given, Adapter) {
    for (Size at = 0; at < count_of(given); at++) place.push(FAIRMARK_ITEM(at));
}
#undef FAIRMARK_ITEM

template <class Shape, class T> void fill_form(T &place, const Given &given, Map) {
    for (Size at = 0; at < count_of(given); at++) {
        const Given &entry = item_of(given, at);
        place.emplace(made<typename PartShape<Shape, 0>::type, typename T::key_type>(item_of(entry, 0)),
                      made<typename PartShape<Shape, 1>::type, typename T::mapped_type>(item_of(entry, 1)));
    }
}

template <class Shape, class T> void fill_form(T &place, const Given &given, Pair) {
    check_room(given, 2);
    fill<typename PartShape<Shape, 0>::type>(place.first, item_of(given, 0));
    fill<typename PartShape<Shape, 1>::type>(place.second, item_of(given, 1));
}

template <class Shape, class T, Size... At> void fill_parts(T &place, const Given &given, Places<At...>) {
    check_room(given, sizeof...(At));
    int in_order[] = {(fill<typename PartShape<Shape, At>::type>(get<At>(place), item_of(given, At)), 0)...};
    (void)in_order;
}

template <class Shape, class T> void fill_form(T &place, const Given &given, Tuple) {
    fill_parts<Shape>(place, given, typename Upto<TupleSize<T>::value>::type());
}

template <class Shape, class T> void fill(T &place, const Given &given) { fill_form<Shape>(place, given, form_of<T>()); }

}  // namespace fairmark

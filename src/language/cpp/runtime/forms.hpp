// Tells what form of value a type holds, by what can be done with it.

#pragma GCC system_header

namespace fairmark {

typedef __SIZE_TYPE__ Size;

template <class T> T &any();
template <bool, class T = void> struct If {};
template <class T> struct If<true, T> { typedef T type; };
template <class... T> struct Types {};

template <class T> struct Bare { typedef T type; };
template <class T> struct Bare<const T> : Bare<T> {};
template <class T> struct Bare<volatile T> : Bare<T> {};
template <class T> struct Bare<T &> : Bare<T> {};
template <class T> struct Bare<T &&> : Bare<T> {};
template <class T> using bare = typename Bare<T>::type;

template <Size... At> struct Places {};
template <Size Count, Size... At> struct Upto : Upto<Count - 1, Count - 1, At...> {};
template <Size... At> struct Upto<0, At...> { typedef Places<At...> type; };

// Of overloads that all fit, the one with the highest rank is chosen.
template <int Height> struct Rank : Rank<Height - 1> {};
template <> struct Rank<0> {};

struct Truth {};
struct Letter {};
struct Whole {};
struct Enumerator : Whole {};
struct Real {};
struct Null {};
struct CText {};
struct Pointer {};
struct Array {};
struct Text {};
struct Maybe {};
struct Map {};
struct Set {};
struct Pair {};
struct Tuple {};
struct Sequence {};
struct Adapter {};
struct Owner {};
struct Object {};

// Lets `get<0>(tuple)` be read as a call, which then finds the library's.
template <Size> void get(Null);

template <class T> struct TupleSize {};
template <template <class...> class Holder, class... T> struct TupleSize<Holder<T...>> {
    static const Size value = sizeof...(T);
};

template <class T> auto form(Rank<12>) -> typename If<__is_enum(T), Enumerator>::type;
// An item of a vector<bool>.
template <class T> auto form(Rank<11>) -> decltype(any<T>().flip(), any<bool>() = any<T>(), Truth());
template <class T, class = typename T::traits_type>
auto form(Rank<10>) -> decltype(any<const char *>() = any<T>().data(), any<T>().size(), Text());
template <class T, class = typename T::value_type>
auto form(Rank<9>) -> decltype(any<T>().has_value(), void(*any<T>()), Maybe());
template <class T, class = typename T::mapped_type>
auto form(Rank<8>) -> decltype(void(any<T>().begin()->second), Map());
template <class T, class = typename T::key_type> auto form(Rank<7>) -> decltype(void(any<T>().begin()), Set());
template <class T> auto form(Rank<6>) -> decltype(void(any<T>().begin() != any<T>().end()), Sequence());
template <class T, class = typename T::first_type> auto form(Rank<5>) -> decltype(void(any<T>().second), Pair());
// A variant, which would pass for a tuple.
template <class T> auto form(Rank<5>) -> decltype(any<T>().valueless_by_exception(), Object());
template <class T, Size = TupleSize<T>::value>
auto form(Rank<4>) -> decltype(void(get<0>(any<T>())), Tuple());
template <class T, class = typename T::container_type> auto form(Rank<3>) -> decltype(any<T>().pop(), Adapter());
template <class T, class = typename T::element_type> auto form(Rank<2>) -> decltype(any<T>().get(), Owner());
template <class T> Object form(Rank<0>);

template <class T> struct FormOf { typedef decltype(form<T>(Rank<12>())) type; };
template <class T> struct FormOf<T *> { typedef Pointer type; };
template <class T, Size Count> struct FormOf<T[Count]> { typedef Array type; };
template <Size Count> struct FormOf<char[Count]> { typedef CText type; };
#define FAIRMARK_FORM(T, Form) template <> struct FormOf<T> { typedef Form type; };
FAIRMARK_FORM(bool, Truth)
FAIRMARK_FORM(char, Letter)
FAIRMARK_FORM(wchar_t, Letter)
FAIRMARK_FORM(char16_t, Letter)
FAIRMARK_FORM(char32_t, Letter)
FAIRMARK_FORM(signed char, Whole)
FAIRMARK_FORM(unsigned char, Whole)
FAIRMARK_FORM(short, Whole)
FAIRMARK_FORM(unsigned short, Whole)
FAIRMARK_FORM(int, Whole)
FAIRMARK_FORM(unsigned, Whole)
FAIRMARK_FORM(long, Whole)
FAIRMARK_FORM(unsigned long, Whole)
FAIRMARK_FORM(long long, Whole)
FAIRMARK_FORM(unsigned long long, Whole)
#ifdef __SIZEOF_INT128__
FAIRMARK_FORM(__int128, Whole)
FAIRMARK_FORM(unsigned __int128, Whole)
typedef unsigned __int128 Widest;
#else
typedef unsigned long long Widest;
#endif
FAIRMARK_FORM(float, Real)
FAIRMARK_FORM(double, Real)
FAIRMARK_FORM(long double, Real)
FAIRMARK_FORM(decltype(nullptr), Null)
FAIRMARK_FORM(char *, CText)
FAIRMARK_FORM(const char *, CText)
#undef FAIRMARK_FORM
template <class T> using form_of = typename FormOf<bare<T>>::type;

// The rubric's types are `Truth`, `Letter`, `Whole`, `Real`, `Text` and these.
struct Anything {};
template <class Item> struct ListOf {};
template <class Key, class Item> struct MapOf {};
template <class... Parts> struct TupleOf {};
template <class Item> struct MaybeOf {};

constexpr bool is_single(Truth *) { return true; }
constexpr bool is_single(Letter *) { return true; }
constexpr bool is_single(Whole *) { return true; }
constexpr bool is_single(Real *) { return true; }
constexpr bool is_single(void *) { return false; }
template <class Form> struct IsSingle { static const bool value = is_single(static_cast<Form *>(nullptr)); };

}  // namespace fairmark

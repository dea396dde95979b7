//! Pairs off the items of two sets or maps without trying each against all.
//!
//! Close numbers are equal, so items cannot simply be hashed. Each gets a fingerprint that any item
//! equal to it shares, and is tried only against those with the same one.

use crate::rubric::Tolerance;
use crate::value::Value;
use std::cmp::Ordering;
use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Which expected numbers may be missed by a little.
#[derive(Clone, Copy)]
pub enum NumberSlack {
    OfFloats(Tolerance),
    OfAllNumbers(Tolerance),
}

/// An item of a set, or an entry of a map.
pub trait UnorderedItem {
    fn parts(&self) -> impl Iterator<Item = &Value>;
}

impl UnorderedItem for Value {
    fn parts(&self) -> impl Iterator<Item = &Value> {
        std::iter::once(self)
    }
}

impl UnorderedItem for (Value, Value) {
    fn parts(&self) -> impl Iterator<Item = &Value> {
        [&self.0, &self.1].into_iter()
    }
}

struct SortedItem<'a, T> {
    fingerprint: u64,
    numbers: Vec<f64>,
    item: &'a T,
}

pub fn in_any_order<T: UnorderedItem>(
    expected: &[T],
    actual: &[T],
    slack: NumberSlack,
    equal: impl Fn(&T, &T) -> bool,
) -> bool {
    if expected.len() != actual.len() {
        return false;
    }
    if expected.iter().zip(actual).all(|(a, b)| equal(a, b)) {
        return true;
    }
    let bands = NumberBands::around(expected, slack);
    let (expected, actual) = (bands.sorted(expected), bands.sorted(actual));
    if expected.iter().zip(&actual).any(|(a, b)| a.fingerprint != b.fingerprint) {
        return false;
    }
    // Where each item has one number and all are judged alike, the smallest pairs with the smallest.
    let keeps_order = matches!(slack, NumberSlack::OfAllNumbers(own) if own.relative < 1.0);
    let mut unmatched: VecDeque<&SortedItem<T>> = actual.iter().collect();
    for wanted in &expected {
        let most = if keeps_order && wanted.numbers.len() == 1 { 1 } else { usize::MAX };
        let mut alike =
            unmatched.iter().take(most).take_while(|own| own.fingerprint == wanted.fingerprint);
        let Some(position) = alike.position(|own| equal(wanted.item, own.item)) else {
            return false;
        };
        unmatched.remove(position);
    }
    true
}

/// The stretches of the number line that the expected numbers' tolerances cover, joined where they
/// overlap. Numbers that count as equal lie in the same one.
struct NumberBands(Vec<(f64, f64)>);

impl NumberBands {
    fn around<T: UnorderedItem>(expected: &[T], slack: NumberSlack) -> Self {
        let mut reaches = Vec::new();
        for part in expected.iter().flat_map(T::parts) {
            for_each_number(part, &mut |value, number| {
                let tolerance = match slack {
                    NumberSlack::OfFloats(_) if !matches!(value, Value::Float(_)) => return,
                    NumberSlack::OfFloats(tolerance) | NumberSlack::OfAllNumbers(tolerance) => {
                        tolerance
                    }
                };
                // A little more, for the rounding of this very sum.
                let reach = tolerance.absolute.max(tolerance.relative * number.abs()) * 1.001;
                if number.is_finite() {
                    reaches.push(((number - reach).next_down(), (number + reach).next_up()));
                }
            });
        }
        reaches.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut bands: Vec<(f64, f64)> = Vec::new();
        for (low, high) in reaches {
            match bands.last_mut() {
                Some(last) if low <= last.1 => last.1 = last.1.max(high),
                _ => bands.push((low, high)),
            }
        }
        Self(bands)
    }

    fn sorted<'a, T: UnorderedItem>(&self, items: &'a [T]) -> Vec<SortedItem<'a, T>> {
        let mut sorted = Vec::new();
        for item in items {
            let mut numbers = Vec::new();
            for part in item.parts() {
                // Adding zero makes one number of -0.0 and 0.0.
                for_each_number(part, &mut |_, number| numbers.push(number + 0.0));
            }
            sorted.push(SortedItem { fingerprint: self.in_turn(item.parts()), numbers, item });
        }
        sorted.sort_by(|a, b| {
            let mut orders = a.numbers.iter().zip(&b.numbers).map(|(a, b)| a.total_cmp(b));
            let by_numbers = || orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal);
            (a.fingerprint, a.numbers.len())
                .cmp(&(b.fingerprint, b.numbers.len()))
                .then_with(by_numbers)
        });
        sorted
    }

    fn fingerprint(&self, value: &Value) -> u64 {
        match value {
            Value::Null => hash("null"),
            Value::Bool(truth) => hash(("bool", truth)),
            Value::Int(_) | Value::BigInt(_) | Value::Float(_) => self.of_number(value),
            Value::Char(c) => hash(("text", c.to_string())),
            Value::String(text) | Value::Symbol(text) => hash(("text", text)),
            Value::Other(text) => hash(("name", text)),
            Value::List(items) | Value::Tuple(items) => self.in_turn(items.iter()),
            Value::Set(items) => self.in_no_order(items),
            Value::Map(pairs) => self.in_no_order(pairs),
        }
    }

    fn in_turn<'a>(&self, parts: impl Iterator<Item = &'a Value>) -> u64 {
        parts.fold(0, |so_far, part| hash((so_far, self.fingerprint(part))))
    }

    fn in_no_order<T: UnorderedItem>(&self, items: &[T]) -> u64 {
        hash(items.iter().map(|item| self.in_turn(item.parts())).fold(0, u64::wrapping_add))
    }

    fn of_number(&self, value: &Value) -> u64 {
        let number = value.as_f64().unwrap_or_default();
        let band = self.0.partition_point(|(_, high)| *high < number);
        if self.0.get(band).is_some_and(|(low, _)| *low <= number) {
            return hash(("band", band));
        }
        // Outside the bands only the same digits will do. Beyond any float, all are infinite.
        match value {
            Value::Int(whole) => hash(whole.to_string()),
            Value::BigInt(digits) if number.is_finite() => hash(digits),
            _ => hash(format!("{:.0}", number + 0.0)),
        }
    }
}

fn for_each_number(value: &Value, visit: &mut impl FnMut(&Value, f64)) {
    match value {
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
            items.iter().for_each(|item| for_each_number(item, visit));
        }
        Value::Map(pairs) => {
            pairs
                .iter()
                .flat_map(UnorderedItem::parts)
                .for_each(|part| for_each_number(part, visit));
        }
        _ => {
            if let Some(number) = value.as_f64() {
                visit(value, number);
            }
        }
    }
}

fn hash(content: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(content)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Matcher;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use std::cell::Cell;

    const TENTH: Tolerance = Tolerance { absolute: 0.1, relative: 0.0 };

    /// Whether they are equal, and how many pairs of items were compared.
    fn compare(expected: &[Value], actual: &[Value], tolerance: Tolerance) -> (bool, usize) {
        let count = Cell::new(0);
        let are_equal =
            in_any_order(expected, actual, NumberSlack::OfAllNumbers(tolerance), |a, b| {
                count.set(count.get() + 1);
                Matcher::plain(Some(tolerance)).equal(a, b)
            });
        (are_equal, count.get())
    }

    #[test]
    fn each_item_is_compared_about_once_in_any_order() {
        let point = |x: i32, blur: f64| {
            let blur = if x % 2 == 0 { blur } else { -blur };
            Value::Tuple([x / 100, x % 100].map(|n| Value::Float(f64::from(n) + blur)).into())
        };
        let expected: Vec<_> = (0..2000).map(|x| point(x, 0.0)).collect();
        let actual: Vec<_> = (0..2000).rev().map(|x| point(x, 0.05)).collect();
        assert_eq!(compare(&expected, &actual, TENTH), (true, 2001));

        // Every number is within the tolerance of the next, and half of those given are the first.
        let dense = |x: i32| Value::Float(f64::from(x) / 20.0);
        let expected: Vec<_> = (0..2000).map(dense).collect();
        let actual: Vec<_> = (-1000..1000).map(|x| dense(x.max(0))).collect();
        let (are_equal, count) = compare(&expected, &actual, TENTH);
        assert!(!are_equal && count < 2000, "{count}");
    }

    /// A value, and another that counts as equal to it.
    fn alike() -> impl Strategy<Value = (Value, Value)> {
        let special = prop::sample::select(vec![f64::NAN, f64::INFINITY, f64::MIN, 1e20]);
        let atom = prop_oneof![
            any::<i64>().prop_map(|n| (Value::Int(n), Value::Int(n))),
            (-5..5i32).prop_map(|n| (Value::Int(n.into()), Value::Float(-f64::from(-n)))),
            (-5..5i32)
                .prop_map(|n| (Value::Float(f64::from(n) + 100.0), Value::Int((n + 100).into()))),
            (-5..5i32)
                .prop_map(|n| f64::from(n) + 0.5)
                .prop_map(|n| (Value::Float(n), Value::Float(n + 1e-13))),
            special.prop_map(|n| (Value::Float(n), Value::Float(n))),
            Just((Value::BigInt("1000000000000000000000".into()), Value::Float(1e21))),
            "[a-c]".prop_map(|c| (Value::Char(c.parse().unwrap()), Value::String(c))),
        ];
        atom.prop_recursive(3, 30, 4, |inner| {
            (prop::collection::vec(inner, 0..4), 0..3).prop_map(|(pairs, kind)| {
                let (a, b): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
                let entry = |item: Value| (item, Value::Null);
                match kind {
                    0 => (Value::Tuple(a), Value::List(b)),
                    1 => (Value::Set(a), Value::Set(b.into_iter().rev().collect())),
                    _ => (
                        Value::Map(a.into_iter().map(entry).collect()),
                        Value::Map(b.into_iter().rev().map(entry).collect()),
                    ),
                }
            })
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 500, ..Default::default() })]

        #[test]
        fn equal_items_are_found_and_another_is_not(
            pairs in prop::collection::vec(alike(), 1..8),
            turn: prop::sample::Index,
            tolerance in prop::option::of(Just(TENTH)),
        ) {
            let (expected, mut actual): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            actual.rotate_left(turn.index(expected.len()));
            let (matcher, expected) = (Matcher::plain(tolerance), Value::Set(expected));
            prop_assert!(matcher.equal(&expected, &Value::Set(actual.clone())));
            actual[0] = Value::Float(0.25);
            prop_assert!(!matcher.equal(&expected, &Value::Set(actual)));
        }
    }
}

//! Values keep their meaning through reading and writing.

use super::read::read_value;
use super::write::write_value;
use crate::rubric::signature;
use crate::value::Value::{
    BigInt, Bool, Char, Float, Int, List, Map, Null, Set, String, Symbol, Tuple,
};
use crate::value::{Type, Value};
use proptest::prelude::{Just, ProptestConfig, Strategy, any, prop};
use proptest::test_runner::RngSeed;
use proptest::{prop_assert_eq, prop_oneof, proptest};

fn kind(text: &str) -> Type {
    signature::parse(&format!("f() -> {text}")).unwrap().returns
}

#[test]
fn a_value_takes_its_type_from_the_signature() {
    let digits = "123456789012345678901234567890";
    for (text, written, expected) in [
        ("float", "2", Float(2.0)),
        ("char[][]", r#"["a", ["b"]]"#, List(vec![List(vec![Char('a')]), List(vec![Char('b')])])),
        ("(int, char?)", "[1, { null = true }]", Tuple(vec![Int(1), Null])),
        ("set<string>", r#"["a"]"#, Set(vec![String("a".into())])),
        ("map<int, bool>", "{ -1 = true }", Map(vec![(Int(-1), Bool(true))])),
        ("map<string, int>", "{ map = 1 }", Map(vec![(String("map".into()), Int(1))])),
        ("bigint", &format!("{{ int = \"{digits}\" }}"), BigInt(digits.into())),
        (
            "any",
            r#"[{ symbol = "leaf" }, "a"]"#,
            List(vec![Symbol("leaf".into()), String("a".into())]),
        ),
    ] {
        assert_eq!(
            read_value(&written.parse().unwrap(), &kind(text)),
            Ok(expected.clone()),
            "{text}"
        );
        let again = write_value(&expected, &kind(text)).unwrap().to_string();
        assert_eq!(read_value(&again.parse().unwrap(), &kind(text)), Ok(expected), "{again}");
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Null),
        any::<i64>().prop_map(Int),
        any::<f64>().prop_map(Float),
        any::<char>().prop_map(Char),
        prop::collection::vec(any::<char>(), 0..6)
            .prop_map(|text| String(text.into_iter().collect())),
    ];
    leaf.prop_recursive(3, 20, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(List),
            prop::collection::vec(inner.clone(), 0..4).prop_map(Tuple),
            (inner.clone(), inner).prop_map(|pair| Map(vec![pair])),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_reads_back_the_same(original in any_value()) {
        let written = write_value(&original, &Type::Any).unwrap().to_string();
        prop_assert_eq!(read_value(&written.parse().unwrap(), &Type::Any), Ok(original));
    }

    #[test]
    fn no_signature_causes_a_panic(text in r"f\((a: )?(int|set<|map<|[(),>?é ]|\[\]|->){0,12}") {
        if let Ok(signature) = signature::parse(&text) {
            prop_assert_eq!(kind(&signature.returns.to_string()), signature.returns);
        }
    }
}

use super::*;
use crate::rubric::document::Document;
use crate::rubric::errors::SpannedError;
use crate::rubric::model::case::{ExpectedEnding, Pattern};
use crate::value::Value;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FILE: &str = r#"import java.util.*;
# a note

case: overdrawing is refused
hint = "Check # first." # why
> Account account = new Account(100);
> account.withdraw(500);
throws IllegalArgumentException # why
> account.balance()
returns [100, "é # no comment", """a" # b""", { between = [0, 1] }] # why

case: a statement
# why
> for (int i = 1; i <= 2; i++) {
.     account.ask();
. }
reads 5
prints   +1 # printed
prints
"#;
const BRACES: Dialect = Dialect { language: "braces", can_throw: true, ends_statements: true };

/// All that was read, or the error as it is drawn.
fn meaning(saved: &[u8]) -> Result<String, String> {
    let text = without_trailing_blanks(&crate::text::decode(saved).text);
    match parse(&text, BRACES) {
        Ok(cases) => {
            Ok(format!("{:?}", cases.iter().map(|it| (&it.name, &it.step)).collect::<Vec<_>>()))
        }
        Err(error) => {
            assert!(matches!(error, SpannedError::InThisFile { .. }));
            Err(Document { path: "a.scenario".into(), text }.draw_error(error).to_string())
        }
    }
}

#[test]
fn each_line_reaches_its_step() {
    let cases = parse(&without_trailing_blanks(FILE), BRACES).unwrap();
    let script = cases[1].step.action.script().unwrap();
    assert_eq!(&*script.preamble, "import java.util.*;\n\n\n");
    assert_eq!(script.steps[0].code, "for (int i = 1; i <= 2; i++) {\n    account.ask();\n}");
    assert_eq!(script.steps[0].stdin, "5\n");
    let stated = &cases[1].step.expected.stated[0];
    assert_eq!(stated.prints, [("  +1 # printed".to_owned(), 18), (String::new(), 19)]);
    assert_eq!((stated.line, stated.last_line), (14, 19));
}

#[test]
fn comments_can_be_dropped_without_changing_what_is_tested() {
    let bare = without_comments(FILE);
    assert!(!bare.contains("why"), "{bare}");
    assert_eq!(meaning(bare.as_bytes()).unwrap(), meaning(FILE.as_bytes()).unwrap());
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::Int),
        any::<f64>().prop_map(Value::Float),
        any::<char>().prop_map(Value::Char),
        "(?s)[ #'\"\\\\\n\u{a0}a]{0,6}|.{0,6}".prop_map(Value::String),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let items = prop::collection::vec(inner, 0..3);
        prop_oneof![items.clone().prop_map(Value::List), items.prop_map(Value::Tuple)]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(14), cases: 1000, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_read_or_refused_alike_however_it_is_saved(
        edits in prop::collection::vec((0..FILE.len(), "(?s)[ \n>.#=\"'\\[{;]|[^\r\u{feff}]|"), 1..5),
    ) {
        let mut text = FILE.to_owned();
        for (at, new) in edits {
            let at = text.floor_char_boundary(at);
            text.replace_range(at..text.ceil_char_boundary(at + 1), &new);
        }
        let plain = meaning(text.as_bytes());
        if let Err(drawn) = &plain {
            prop_assert!(drawn.contains("--> a.scenario:"), "{drawn}");
        }
        let windows = format!("\u{feff}{}", text.replace('\n', " \t\r\n"));
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        prop_assert_eq!(&meaning(windows.as_bytes()), &plain);
        prop_assert_eq!(&meaning(&wide), &plain);
    }

    #[test]
    fn a_result_that_is_written_reads_back_as_itself(value in any_value()) {
        let ending = ExpectedEnding::Returns(Pattern::Equal(value));
        let line = ending_as_line(&ending).unwrap();
        let commented = format!("{line} # why");
        prop_assert_eq!(before_comment(&commented), &line);
        let cases = parse(&format!("case: a\n> f()\n{commented}"), BRACES).unwrap();
        let read = &cases[0].step.expected.stated[0].ending.as_ref().unwrap().0;
        prop_assert_eq!(format!("{read:?}"), format!("{ending:?}"));
    }
}

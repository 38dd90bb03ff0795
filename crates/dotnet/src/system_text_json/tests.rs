use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::json;

use super::*;

crate::json_class! {
    #[derive(Debug, PartialEq)]
    class "Game.Join" as struct Join {
        "address" => address: Option<String> = Some("localhost".into()),
        "slot" => slot: i32,
        "tile" => tile: Option<i32>,
    }

    #[derive(Debug, PartialEq)]
    record "Lobby" as struct Lobby {
        "id" => id: u64,
        "data" => data: Option<BTreeMap<String, Option<String>>>,
    }
}

fn refusal<T: FromJson + std::fmt::Debug>(json: &str) -> String {
    read::<T>(json.as_bytes(), Options::STRICT).unwrap_err().to_string()
}

#[test]
fn the_last_of_a_repeated_key_wins_and_missing_keys_keep_their_defaults() {
    let json = br#"{"slot":1,"other":[{}],"SLOT":"2"}"#;
    assert_eq!(read(json, Options::WEB), Ok(Some(Join { slot: 2, ..Join::default() })));
    assert_eq!(read(json, Options::STRICT), Ok(Some(Join { slot: 1, ..Join::default() })));
    assert_eq!(read::<Join>(b" null ", Options::WEB), Ok(None));
}

#[test]
fn comments_and_trailing_commas_are_read_only_when_allowed() {
    let json = b"[1, /* two */ 2, // no three\n]";
    let lenient = Options { comments: true, trailing_commas: true, ..Options::STRICT };
    assert_eq!(read(json, lenient), Ok(Some(vec![1, 2])));
    assert!(read::<Vec<i32>>(json, Options::STRICT).is_err());
}

#[test]
fn a_class_blames_the_member_and_a_record_itself() {
    assert_eq!(
        refusal::<Join>("{\n\"tile\":1.0,"),
        "The JSON value could not be converted to System.Nullable`1[System.Int32]. Path: $.tile | LineNumber: 1 | BytePositionInLine: 10."
    );
    assert!(refusal::<Lobby>(r#"{"id":-1}"#).contains("to Lobby. Path: $.id |"));
    assert!(
        refusal::<Lobby>(r#"{"data":{"a b":1}}"#)
            .contains("to System.String. Path: $.data['a b'] |")
    );
}

#[test]
fn nesting_stops_at_64_levels() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(read::<IgnoredAny>(nested(64).as_bytes(), Options::STRICT).is_ok());
    assert!(
        refusal::<IgnoredAny>(&nested(100_000)).starts_with("The maximum configured depth of 64")
    );
}

#[test]
fn random_text_is_accepted_exactly_when_it_is_json() {
    let pieces = [
        "{", "}", "[", "]", ",", ":", "\"a\"", "\"", "\\", "0", "1", "-", ".", "e-", "true", "nul",
        " ", "/",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50_000 {
        let text: String =
            (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert_eq!(
            read::<IgnoredAny>(text.as_bytes(), Options::STRICT).is_ok(),
            serde_json::from_str::<IgnoredAny>(&text).is_ok(),
            "{text}"
        );
    }
}

#[test]
fn strings_are_escaped_as_each_encoder_does() {
    let text = "é<'\"+/\\\t\u{1f}😀";
    assert_eq!(
        compact(&text, Escaping::Default),
        r#""\u00E9\u003C\u0027\u0022\u002B/\\\t\u001F\uD83D\uDE00""#
    );
    assert_eq!(compact(&text, Escaping::Relaxed), r#""é<'\"+/\\\t\u001F\uD83D\uDE00""#);
}

#[test]
fn indented_text_keeps_empty_lists_and_whole_numbers_short() {
    let text = indented(&json!({"a": [], "b": [1.0, 0.5]}), Escaping::Default);
    assert_eq!(text, "{\n  \"a\": [],\n  \"b\": [\n    1,\n    0.5\n  ]\n}");
}

//! JSON merge patch (RFC 7386) on text, so that what a patch leaves alone keeps its place and its spelling.

use serde::{
    Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{Map, Value, value::RawValue};
use std::{collections::HashSet, fmt};

type Members<'a> = Vec<(String, &'a RawValue)>;

struct InOrder;

impl<'de> Visitor<'de> for InOrder {
    type Value = Members<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

fn members(json: &[u8]) -> Option<Members<'_>> {
    serde_json::Deserializer::from_slice(json).deserialize_map(InOrder).ok()
}

/// `None` unless both are objects.
pub(super) fn patched(target: &[u8], patch: &Value) -> Option<String> {
    Some(merged(&members(target)?, patch.as_object()?))
}

fn merged(target: &Members, patch: &Map<String, Value>) -> String {
    let known: HashSet<_> = target.iter().map(|(name, _)| name).collect();
    let kept = target.iter().map(|(name, value)| (name, value.get()));
    let added = patch.keys().filter(|name| !known.contains(name)).map(|name| (name, ""));
    let members = kept.chain(added).filter_map(|(name, old)| {
        let value = match patch.get(name) {
            None => old.to_owned(),
            Some(Value::Null) => return None,
            Some(Value::Object(patch)) => {
                merged(&members(old.as_bytes()).unwrap_or_default(), patch)
            }
            Some(value) => value.to_string(),
        };
        Some(format!("{}:{value}", Value::from(name.as_str())))
    });
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merge(target: &str, patch: &str) -> Option<String> {
        patched(target.as_bytes(), &serde_json::from_str(patch).unwrap())
    }

    #[test]
    fn objects_merge_and_all_else_is_replaced() {
        for (target, patch, expected) in [
            (r#"{"x":1,"y":2,"z":3}"#, r#"{"w":0,"y":null,"x":4}"#, r#"{"x":4,"z":3,"w":0}"#),
            (r#"{"x":{"y":1,"z":2}}"#, r#"{"x":{"y":[null]}}"#, r#"{"x":{"y":[null],"z":2}}"#),
            (r#"{"x":[1,2],"n":null}"#, r#"{"x":{"y":{"z":null}}}"#, r#"{"x":{"y":{}},"n":null}"#),
            (r#"{"x":[{"y":1}]}"#, r#"{"x":[],"gone":null}"#, r#"{"x":[]}"#),
        ] {
            assert_eq!(merge(target, patch).unwrap(), expected);
        }
        assert_eq!([merge("[1]", "{}"), merge("<h1>", "{}"), merge("", "{}")], [None, None, None]);
    }

    #[test]
    fn ids_floats_and_escapes_stay_exact() {
        let kept = r#""id":-9007199254740993,"tiny":1E-05,"whole":60.0,"text":"\u00e9""#;
        let added = r#""steam":18446744073709551615,"farmer":-9223372036854775807,"tps":12.0"#;
        let merged = merge(&format!("{{{kept}}}"), &format!("{{{added}}}"));
        assert_eq!(merged.unwrap(), format!("{{{kept},{added}}}"));
    }
}

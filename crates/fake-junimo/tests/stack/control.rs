use crate::{ask, get, sample};
use serde_json::{Value, json};

#[test]
fn every_documented_route_answers_and_others_do_not() {
    let stack = sample();
    let status = |line: &str| ask(&stack, stack.control_url(), line, "").status;
    let document = ask(&stack, stack.control_url(), "GET /openapi.json", "").json();
    for (path, operations) in document["paths"].as_object().unwrap() {
        for method in operations.as_object().unwrap().keys() {
            let line = format!("{} {path}", method.to_uppercase()).replace("{name}", "steam");
            // `GET /calls/next` waits while the journal is empty.
            get(&stack, "/status");
            assert!([200, 400].contains(&status(&line)), "{line}");
        }
    }
    assert_eq!((status("DELETE /state"), status("GET /nope")), (405, 404));
}

fn allows_null(schema: &Value) -> bool {
    match (&schema["type"], schema.get("anyOf").or(schema.get("oneOf"))) {
        (_, Some(choices)) => choices.as_array().unwrap().iter().any(allows_null),
        (Value::Array(kinds), _) => kinds.contains(&json!("null")),
        (Value::Null, _) => schema.get("$ref").is_none(),
        (kind, _) => kind == "null",
    }
}

#[test]
fn null_is_taken_just_where_the_document_says_so_and_an_array_never() {
    let stack = sample();
    let document = ask(&stack, stack.control_url(), "GET /openapi.json", "").json();
    let mut tried = 0;
    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let line = format!("{} {path}", method.to_uppercase()).replace("{name}", "steam");
            let mut schema = &operation["requestBody"]["content"]["application/json"]["schema"];
            if let Some(name) = schema["$ref"].as_str() {
                schema = document.pointer(&name[1..]).unwrap();
            }
            if !schema.is_null() {
                let status = |body| ask(&stack, stack.control_url(), &line, body).status;
                assert_eq!(status("null") == 200, allows_null(schema), "{line}");
                assert_eq!(["[]", " [null]", "[null, null]"].map(status), [400; 3], "{line}");
            }
            for (name, field) in schema["properties"].as_object().into_iter().flatten() {
                let body = json!({ name: null }).to_string();
                let answer = ask(&stack, stack.control_url(), &line, &body);
                // A field of the wrong type is named before one that is missing.
                let is_taken =
                    answer.status == 200 || answer.json().to_string().contains("missing field");
                assert_eq!(is_taken, allows_null(field), "{line} {body}: {}", answer.json());
                tried += 1;
            }
        }
    }
    assert!(tried > 20, "{tried}");
}

#[test]
fn switches_that_conflict_say_so() {
    let stack = sample();
    let flip = |name: &str| {
        ask(&stack, stack.control_url(), &format!("PUT /switches/{name}"), r#"{"value":"on"}"#)
            .json()["conflicts"]
            .clone()
    };
    assert_eq!(flip("freeze"), json!([]));
    assert_eq!(flip("sleep"), json!(["freeze does not show while sleep is on"]));
}

use crate::{ask, get, sample};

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

#[test]
fn switches_that_conflict_say_so() {
    let stack = sample();
    let flip = |name: &str| {
        ask(&stack, stack.control_url(), &format!("PUT /switches/{name}"), r#"{"value":"on"}"#)
            .json()["conflicts"]
            .clone()
    };
    assert_eq!(flip("freeze"), serde_json::json!([]));
    assert_eq!(flip("sleep"), serde_json::json!(["freeze does not show while sleep is on"]));
}

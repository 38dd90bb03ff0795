use crate::{ask, get, sample};
use fake_junimo::{Error, Farm, Service, Stack, Stub};
use serde_json::json;
use std::time::Duration;

#[test]
fn a_patch_lies_over_the_living_farm_until_it_is_spent() {
    let stack = sample();
    stack.stub(Stub::call("get", "/players").merge(json!({ "version": 7 })).times(2)).unwrap();
    assert_eq!(get(&stack, "/players").json(), json!({ "players": [], "version": 7 }));
    stack.join("Alice").unwrap();
    assert_eq!(stack.stubs()[0].hits, 1);
    let (patched, healthy) = (get(&stack, "/players?a=b"), get(&stack, "/players"));
    assert!(healthy.body.contains("Alice"));
    let version = format!(r#""version":{}"#, healthy.json()["version"]);
    assert_eq!(patched.body, healthy.body.replace(&version, r#""version":7"#));
    assert!(stack.stubs().is_empty());
    let calls = stack.calls().into_iter().filter(|call| call.path == "/players");
    let marks: Vec<_> = calls.map(|call| (call.stubbed, call.behaviours.is_empty())).collect();
    assert_eq!(marks, [(true, true), (true, true), (false, false)]);
}

#[test]
fn a_replaced_request_never_reaches_the_service_and_a_patched_one_does() {
    let stack = sample();
    let set_fps = || ask(&stack, stack.server_url(), "POST /rendering?fps=5", "");
    let fps = || get(&stack, "/rendering").json()["fps"].clone();
    let stub = Stub::call("POST", "/rendering").times(1);
    stack.stub(stub.clone().status(429).body(r#"{"cut"#).header("Retry-After", "3")).unwrap();
    let answer = set_fps();
    assert_eq!((answer.status, answer.body.as_str(), fps()), (429, r#"{"cut"#, json!(0)));
    for header in [
        ("Retry-After", "3"),
        ("Content-Type", "application/json"),
        ("Access-Control-Allow-Origin", "*"),
        ("Server", "Microsoft-NetCore/2.0"),
    ] {
        assert!(answer.headers.contains(&(header.0.into(), header.1.into())), "{header:?}");
    }
    stack.stub(stub.status(202).merge(json!({ "success": false }))).unwrap();
    let answer = set_fps();
    assert_eq!((answer.status, &answer.json()["success"], fps()), (202, &json!(false), json!(5)));
}

#[test]
fn the_newest_stub_wins_and_the_older_takes_over() {
    let stack = sample();
    let broad = stack.stub(Stub::path("/st*").status(500)).unwrap();
    stack.stub(Stub::path("/status").merge(json!({})).times(1)).unwrap();
    stack.stub(Stub::path("/status").status(503).times(1)).unwrap();
    let paths = ["/stats", "/health", "/status", "/status", "/status"];
    assert_eq!(paths.map(|path| get(&stack, path).status), [500, 200, 503, 200, 500]);
    assert_eq!(stack.remove_stub(broad.id).unwrap().hits, 2);
    assert_eq!(stack.remove_stub(broad.id), Err(Error::NoSuchStub(broad.id)));
    assert_eq!(get(&stack, "/status").status, 200);
}

#[test]
fn a_patch_leaves_a_refusal_alone_and_a_fault_of_the_wire_comes_first() {
    let stack = Stack::builder().farm(Farm::Sample).env("API_KEY", "secret").start().unwrap();
    stack.stub(Stub::path("/status").merge(json!({ "day": 1 })).times(1)).unwrap();
    let refusal = get(&stack, "/status");
    assert_eq!((refusal.status, refusal.json().get("day")), (401, None));
    stack.stub(Stub::path("/health").body("fine").times(1)).unwrap();
    stack.set("http-status", "502 count=1").unwrap();
    assert_eq!(get(&stack, "/health").status, 502);
    assert_eq!(stack.stubs().iter().map(|stub| stub.hits).collect::<Vec<_>>(), [0, 0]);
    assert_eq!(get(&stack, "/health").body, "fine");
}

#[test]
fn a_stub_goes_to_the_first_service_with_its_route_and_ends_with_a_reset() {
    let stack = sample();
    let service = |stub: Stub| stack.stub(stub.status(418)).unwrap().stub.service.unwrap();
    assert_eq!(service(Stub::path("/health")), Service::Server);
    assert_eq!(ask(&stack, stack.steam_url(), "GET /health", "").status, 200);
    assert_eq!(service(Stub::path("/steam/ready")), Service::Steam);
    assert_eq!(ask(&stack, stack.steam_url(), "GET /steam/ready", "").status, 418);
    assert_eq!(service(Stub::path("/of/a/later/build")), Service::Server);
    assert_eq!(service(Stub::path("/status").service(Service::Client)), Service::Client);
    assert_eq!(ask(&stack, stack.client_url(0), "GET /status", "").status, 418);
    stack.reset().unwrap();
    assert_eq!((stack.stubs(), get(&stack, "/health").status), (vec![], 200));
}

#[test]
fn the_control_api_adds_lists_and_removes_stubs() {
    let stack = sample();
    let control = |line: &str, body: &str| ask(&stack, stack.control_url(), line, body);
    let body = r#"{"z":-9007199254740993,"a":18446744073709551615}"#;
    let added = control("POST /stubs", &format!(r#"{{"path":"/stats","body":{body}}}"#)).json();
    assert_eq!(get(&stack, "/stats").body, body);
    control("POST /stubs", &format!(r#"{{"path":"/status","merge":{body},"times":2}}"#));
    assert!(get(&stack, "/status").body.ends_with(&body[1..]));
    let listed = control("GET /stubs", "").json();
    assert_eq!(listed["stubs"][1]["merge"].to_string(), body);
    assert_eq!(serde_json::to_value(stack.stubs()).unwrap(), listed["stubs"]);
    let remove = format!("DELETE /stubs/{}", added["id"]);
    assert_eq!([control(&remove, "").status, control(&remove, "").status], [200, 404]);
    assert_eq!(control("DELETE /stubs", "").json()["stubs"].as_array().unwrap().len(), 1);
    assert_eq!(control("GET /stubs", "").json(), json!({ "stubs": [] }));
}

#[test]
fn a_wrong_stub_is_refused_with_its_cause() {
    let stack = sample();
    for (stub, cause) in [
        (r#"{"status":500}"#, "missing field `path`"),
        (r#"{"path":"/a","staus":500}"#, "unknown field `staus`"),
        (r#"{"path":"/a"}"#, "needs a status, a body or a merge"),
        (r#"{"path":"a","status":500}"#, "starts with /"),
        (r#"{"path":"/a?b=c","status":500}"#, "no query"),
        (r#"{"path":"/*/a","status":500}"#, "only at its end"),
        (r#"{"path":"/a b","status":500}"#, "percent-encoded"),
        (r#"{"path":"/a","method":"GTE","status":500}"#, "one of GET"),
        (r#"{"path":"/a","status":101}"#, "200 to 599"),
        (r#"{"path":"/a","status":204,"body":"a"}"#, "has no body"),
        (r#"{"path":"/a","body":"","merge":{}}"#, "not both"),
        (r#"{"path":"/a","merge":[]}"#, "a JSON object"),
        (r#"{"path":"/a","body":"","times":0}"#, "at least 1"),
        (r#"{"path":"/a","body":"","service":"host"}"#, "one of server, steam, client"),
        (r#"{"path":"/a","body":"","headers":{"A":"b\r\nC: d"}}"#, "HTTP forbids"),
        (r#"{"path":"/a","body":"","headers":{"Content-Length":"9"}}"#, "web server sets"),
    ] {
        let answer = ask(&stack, stack.control_url(), "POST /stubs", stub);
        assert!(answer.status == 400 && answer.body.contains(cause), "{stub}: {}", answer.body);
    }
    assert!(stack.stubs().is_empty());
}

#[test]
fn stubs_are_limited_in_size_and_number() {
    let stack = sample();
    let add = |bytes| stack.stub(Stub::path("/a").body("x".repeat(bytes)));
    assert!(
        matches!(add((1 << 20) + 1), Err(Error::InvalidStub(cause)) if cause.contains("1 MiB"))
    );
    for (bytes, room) in [(1 << 20, 16), (1, 1000)] {
        assert_eq!((0..2000).take_while(|_| add(bytes).is_ok()).count(), room);
        assert!(matches!(add(bytes), Err(Error::Refused(_))));
        stack.clear_stubs();
    }
}

#[test]
fn a_scenario_adds_and_clears_stubs_or_is_refused_whole() {
    let stack = sample();
    let refusal = stack.play("0s stub add --path /a --body b\n1s stub add --path a --body b");
    assert!(matches!(refusal, Err(Error::Scenario { line: 2, .. })) && stack.stubs().is_empty());
    let scenario = "0s stub add --path /status --status 500\n1s stub clear\n\
                    2s stub add --path=/stats --merge '{\"tps\": 12}' --times 1";
    stack.play(scenario).unwrap();
    stack.advance(Duration::from_secs(1)).unwrap();
    assert_eq!(get(&stack, "/status").status, 200);
    assert_eq!(get(&stack, "/stats").json()["tps"], 12);
}

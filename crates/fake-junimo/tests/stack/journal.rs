//! What the journal keeps of a call, and what it hides.

use crate::{address, ask, get, sample};
use fake_junimo::{Call, Expected, Farm, Key, Service, Stack};
use proptest::{prelude::*, test_runner::RngSeed};
use replay::Wire;
use runtime::{
    ClockMode, Shared,
    journal::{Entry, Input},
};
use serde_json::{Value, json};

/// Each kind of escape changes it.
pub const KEY: &str = "k3y/with \"quötes\"+🌱";
const MAX_BODY_BYTES: usize = 64 << 10;

pub fn with_key() -> Stack {
    let stack = Stack::builder().farm(Farm::Sample).manual_clock();
    stack.env("API_KEY", KEY).env("SERVER_PASSWORD", "parsnip").start().unwrap()
}

/// `headers` end in CRLF. Gives the call's entry.
pub fn send(stack: &Stack, line: &str, headers: &str, body: &str) -> Call {
    let head = format!("{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}", body.len());
    let request = format!("{head}\r\n{headers}\r\n{body}");
    Wire::exchange(stack.fakes(), address(stack.server_url()), &request).unwrap();
    stack.calls().pop().unwrap()
}

/// Through a journal of its own, which knows `secret`.
fn journaled(secret: &str, input: Input, answer: &[u8]) -> Call {
    let shared = Shared::new(ClockMode::Manual, 0, "any");
    shared.secrets.add(secret);
    let mut entry = Entry::new(Service::Server, Default::default(), input);
    entry.set_answer(&answer.to_vec().into());
    shared.journal.push(entry);
    shared.journal.calls(&Default::default()).remove(0)
}

fn shown(secret: &str, body: &str) -> String {
    journaled(secret, Input { body: body.as_bytes(), ..Input::default() }, b"").request.body
}

fn spellings(secret: &str) -> [String; 5] {
    let in_json = |text: &str| json!(text).to_string()[1..].strip_suffix('"').unwrap().to_owned();
    [
        secret.into(),
        in_json(secret).replace('/', "\\/"),
        in_json(&in_json(secret)),
        secret.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect(),
        secret.bytes().map(|byte| format!("%{byte:02x}").replace("%20", "+")).collect(),
    ]
}

#[test]
fn a_call_holds_what_a_real_client_sent_and_got() {
    let stack = sample();
    let request = ureq::post(format!("{}/time?value=9999", stack.server_url()));
    let request = request.header("X-Panel", "one").header("x-panel", "two");
    let answer = request.send("{\"why\": \"Zoë\"}").unwrap().body_mut().read_to_string().unwrap();
    let call = stack.calls().pop().unwrap();
    assert_eq!(call.request.headers["x-panel"], "one, two");
    assert_eq!((call.request.body.as_str(), call.request.size), ("{\"why\": \"Zoë\"}", 15));
    assert_eq!((&call.response.body, call.response.cut), (&answer, false));
    assert_eq!((call.status, call.refused, call.stubbed, call.key), (200, true, false, None));
    assert!(call.to_string().ends_with("200 POST /time?value=9999 [refused]"), "{call}");
}

#[test]
fn keys_are_told_apart_and_none_is_shown() {
    let stack = with_key();
    for (sent, key, header) in [
        (None, Key::Missing, None),
        (Some(KEY.to_owned()), Key::Malformed, Some("***")),
        (Some("Basic dXNlcjpwdw==".into()), Key::Malformed, Some("Basic ***")),
        (Some("Bearer".into()), Key::Malformed, Some("Bearer")),
        (Some("Bearer another-key".into()), Key::Wrong, Some("Bearer ***")),
        (Some("Bearer undefined".into()), Key::Wrong, Some("Bearer undefined")),
        (Some(format!("Bearer Bearer {KEY}")), Key::Wrong, Some("Bearer Bearer ***")),
        (Some(format!("bearer {KEY}")), Key::Right, Some("bearer ***")),
    ] {
        let line = sent.map(|sent| format!("Authorization: {sent}\r\n")).unwrap_or_default();
        let call = send(&stack, "GET /status", &line, "");
        let shown = call.request.headers.get("authorization").map(String::as_str);
        assert_eq!((call.key, shown, call.refused), (Some(key), header, key != Key::Right));
    }
    let headers = format!("X-Api-Key: another-key\r\nCookie: s=another-key\r\nX-Note: a {KEY}\r\n");
    let call = send(&stack, "GET /health?api%5Fkey=another-key&n=a%20b", &headers, "");
    assert_eq!((call.key, call.query.as_str()), (None, "api%5Fkey=***&n=a%20b"));
    assert_eq!(call.request.headers["x-note"], "a ***");
    assert!(!format!("{call:?}").contains("another-key"), "{call:?}");
}

#[test]
fn tickets_tokens_and_guesses_at_the_password_are_masked() {
    let stack = with_key();
    let field = |path, name| ask(&stack, stack.steam_url(), path, "").json()[name].clone();
    let ticket = field("GET /steam/app-ticket", "app_ticket");
    let token = field("GET /steam/refresh-token", "refresh_token");
    let client = &stack.addresses().clients[0];
    ask(&stack, client, "POST /chat/send", r#"{"message": "!LOGIN parsnop"}"#);
    assert_eq!(stack.calls().pop().unwrap().request.body, r#"{"message": "!LOGIN ***"}"#);
    let calls = format!("{:?}", stack.calls());
    for secret in [ticket, token] {
        assert!(!calls.contains(&secret.as_str().unwrap()[..16]), "{secret} in {calls}");
    }
    let call =
        stack.verify(Expected::call("GET", "/steam/app-ticket").to(Service::Steam)).remove(0);
    let answer: Value = serde_json::from_str(&call.response.body).unwrap();
    assert!(answer["app_ticket"] == "***" && answer["ticket_length_bytes"].is_u64(), "{answer}");
}

#[test]
fn values_are_masked_by_their_names_and_the_rest_stays() {
    for (body, masked) in [
        (r#"{"Token" : "a\"b", "n": 1}"#, r#"{"Token" : "***", "n": 1}"#),
        (r#"{"api_key":123456,"has_ticket":true}"#, r#"{"api_key":"***","has_ticket":true}"#),
        ("{password: 'guess', n: 1}", "{password: '***', n: 1}"),
        (r#"{"inner":"{\"token\":\"guess\"}"}"#, r#"{"inner":"{\"token\":\"***\"}"}"#),
        (r#"{"\u0074oken":"guess"}"#, r#"{"\u0074oken":"***"}"#),
        (r#"{"token":"breaks o"#, r#"{"token":"***"#),
        ("user=a&password=guess&n=1", "user=a&password=***&n=1"),
        (r#"{"say":"cat, at last"}"#, r#"{"say":"cat, *** last"}"#),
    ] {
        assert_eq!(shown("at", body), masked);
    }
    let plain = r#"{"author":"Dana","farmTypeKey":"Standard","text":"use !login <it>, 100%+1"}"#;
    assert_eq!(shown("at", plain), plain);
    assert_eq!(shown("password", r#"{"password":"guess"}"#), r#"{"***":"***"}"#);
}

#[test]
fn a_secret_is_masked_in_any_spelling_and_wherever_the_cut_falls() {
    for spelling in spellings(KEY) {
        assert_eq!(shown(KEY, &format!("[\"<{spelling}>\"]")), "[\"<***>\"]");
        for kept in (1..spelling.len()).step_by(spelling.len() / 12) {
            let dots = ".".repeat(MAX_BODY_BYTES - kept);
            let body = shown(KEY, &format!("{dots}{spelling}"));
            let note = format!("… [cut: {} bytes]", dots.len() + spelling.len());
            assert_eq!(&body[dots.len()..], note, "{kept} bytes of {spelling}");
        }
        let path = "/".repeat(2040) + &spelling;
        let call = journaled(KEY, Input { path: &path, ..Input::default() }, b"");
        assert_eq!(&call.path[2040..], "…");
    }
}

#[test]
fn large_and_binary_bodies_are_cut_and_say_so() {
    let answer = json!({ "text": "é".repeat(MAX_BODY_BYTES), "success": false }).to_string();
    let input = Input { body: b"\x89PNG\r\n", ..Input::default() };
    let Call { request, response, refused, .. } = journaled(KEY, input, answer.as_bytes());
    assert_eq!((request.body.as_str(), request.cut), ("[cut: binary, 6 bytes]", true));
    assert!(response.body.ends_with(&format!("éé… [cut: {} bytes]", answer.len())));
    assert!(response.cut && response.body.len() < MAX_BODY_BYTES + 40 && refused);

    let stack = sample();
    let request = "POST /newgame HTTP/1.1\r\nHost: a\r\nContent-Length: 5000000\r\n\r\n";
    Wire::exchange(stack.fakes(), address(stack.server_url()), request).unwrap();
    assert_eq!(stack.calls().pop().unwrap().request.body, "[cut: 5000000 bytes, not kept]");
}

#[test]
fn old_calls_lose_their_contents_and_are_still_counted() {
    let stack = sample();
    send(&stack, "POST /time?value=9999", "X-Panel: one\r\n", "{}");
    let body = vec![0xff; MAX_BODY_BYTES];
    stack.fakes().run(|fakes| async move {
        for _ in 0..300 {
            let input = Input { body: &body, ..Input::default() };
            fakes.shared.journal.push(Entry::new(Service::Host, Default::default(), input));
        }
    });
    let calls = stack.calls();
    assert_eq!(calls.iter().filter(|call| call.request.body.contains("binary")).count(), 256);
    let time = || Expected::call("POST", "/time?value=9999");
    let call = stack.verify(time().refused().times(1)).remove(0);
    assert!(call.request.headers.is_empty() && call.response.body.ends_with("not kept]"));
    for unknown in [time().header("x-panel", "one"), time().body_json(json!({}))] {
        let report = stack.try_verify(unknown.times(0)).unwrap_err().to_string();
        assert!(report.ends_with("1 more may have matched, but were not kept whole"), "{report}");
    }
}

#[test]
fn clearing_the_journal_leaves_the_farm_and_the_chat_which_a_reset_empties() {
    let stack = sample();
    stack.join("Alice").unwrap();
    stack.say("Alice", "morning").unwrap();
    let (last, state) = (stack.calls().pop().unwrap(), stack.state());
    stack.clear_calls();
    assert_eq!((stack.calls(), stack.state()), (vec![], state));
    get(&stack, "/status");
    assert_eq!(stack.verify(Expected::call("GET", "/status").times(1))[0].seq, last.seq + 1);
    assert_eq!(stack.chat()[0].to_string(), "Alice: morning");
    stack.bots(3).unwrap();
    stack.advance(std::time::Duration::from_secs(300)).unwrap();
    assert!(stack.chat().iter().any(|line| line.from != "Alice"), "the bots are silent");
    stack.reset().unwrap();
    assert_eq!(stack.chat(), []);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_text_around_a_secret_unmasks_it(
        before in r#"(\\|u|d83c|%|2|"|'|:|=|\+|token|!login|é| ){0,12}"#,
        after in r#"(\\|u|d83c|%|2|"|'|:|=|\+|token|!login|é| ){0,12}"#,
        spelling in 0..5_usize,
    ) {
        let spelling = &spellings(KEY)[spelling];
        let text = format!("{before} {spelling}{after}");
        let input = Input { path: &text, query: &text, body: text.as_bytes(), ..Input::default() };
        let call = journaled(KEY, input, text.as_bytes());
        for shown in [call.path, call.query, call.request.body, call.response.body] {
            prop_assert!(!shown.contains(&spelling[..3]), "{shown}");
        }
    }
}

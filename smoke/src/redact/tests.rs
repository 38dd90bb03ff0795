use base64::Engine;
use serde_json::Value;

use super::*;

fn masked(redactor: &Redactor, json: &str) -> String {
    redactor.learn_json(json);
    redactor.mask_json(json)
}

#[test]
fn masks_keep_type_format_and_equality_and_leave_the_rest_byte_for_byte() {
    let json = r#"{"fps":0.0, "id":-9223372036854775807,"ownerId":0,"name":"Zoë B","ownerName":"Zoë B","steamInviteCode":"S1A2B3C4D5E6","gogInviteCode":"G1A2B3C4D5E6","error":"Zoë B (9223372036854775807) left","season":"spring"}"#;
    let text = masked(&Redactor::new(b"salt"), json);
    assert!(text.starts_with(r#"{"fps":0.0, "id":-"#) && text.ends_with(r#""season":"spring"}"#));
    assert!(["Zoë", "1A2B3C4D5E6", "9223372036854775807"].iter().all(|raw| !text.contains(raw)));

    let value: Value = serde_json::from_str(&text).unwrap();
    let field = |name: &str| value[name].as_str().unwrap();
    let id = value["id"].as_i64().unwrap();
    assert_eq!((id.to_string().len(), &value["ownerId"]), (20, &Value::from(0)));
    assert_eq!(field("name"), field("ownerName"));
    assert_eq!(field("error"), format!("{} ({}) left", field("name"), -id));
    assert_eq!(field("steamInviteCode").strip_prefix('S'), field("gogInviteCode").get(1..));
}

#[test]
fn another_salt_gives_other_masks() {
    let json = r#"{"name":"Abigail"}"#;
    assert_ne!(masked(&Redactor::new(b"one"), json), masked(&Redactor::new(b"two"), json));
}

#[test]
fn an_answer_that_broke_off_is_masked_too() {
    let text = masked(&Redactor::new(b""), r#"{"players":[{"name":"Alice"},{"name":"Bobb"#);
    assert!(!text.contains("Alice") && !text.contains("Bobb"), "{text}");
}

#[test]
fn a_name_that_is_a_word_of_the_game_changes_only_names() {
    let text = masked(&Redactor::new(b""), r#"{"name":"spring","season":"spring","x":"springs"}"#);
    assert!(text.ends_with(r#""season":"spring","x":"springs"}"#));
    assert!(!text.contains(r#""name":"spring""#));
}

#[test]
fn log_lines_lose_codes_addresses_ids_and_passwords() {
    let redactor = Redactor::new(b"");
    redactor.learn_variable("STEAM_ACCOUNTS", r#"[{"user":"farmer_one","pass":"hunter2"},]"#);
    let line = "[12:00:01] Galaxy invite code generated: GABCDEF123 for farmer_one:hunter2 at \
                203.0.113.7:24642, [2001:db8::7] and 127.0.0.1, id 76561198000128084.";
    redactor.learn_log_line(line);
    let text = redactor.mask_text(line);
    for raw in ["ABCDEF123", "farmer_one", "hunter2", "203.0", "db8", "76561198000128084"] {
        assert!(!text.contains(raw), "{raw} in {text}");
    }
    assert!(text.starts_with("[12:00:01]") && text.contains("127.0.0.1"));
}

#[test]
fn the_second_pass_masks_what_is_plain_and_refuses_what_is_encoded() {
    let redactor = Redactor::new(b"");
    let key = r#"k3y<"with">_marks"#;
    redactor.learn_variable("API_KEY", key);
    let pass = redactor.second_pass();
    assert_eq!(pass.apply(&format!("a {key} b")).unwrap(), "a [secret] b");
    for encoded in [
        Value::from(key).to_string(),
        crate::report::escape::markup(key),
        crate::report::escape::markdown(key),
        base64::engine::general_purpose::STANDARD.encode(format!("Bearer {key}")),
    ] {
        assert_eq!(pass.apply(&encoded), Err(Leak(Private::Credential)), "{encoded}");
    }
}

#[test]
fn the_second_pass_catches_a_key_of_any_shape_and_leaves_our_own_words() {
    let applied = |key: &str, text: &str| {
        let redactor = Redactor::new(b"");
        redactor.learn(Private::Credential, key);
        redactor.second_pass().apply(text)
    };
    assert_eq!(applied("secretkey", "xsecretkeyx").unwrap(), "x[secret]x");
    assert_eq!(applied("zq", "a zq b").unwrap(), "a [secret] b");
    assert_eq!(applied("7", "7 passed; API_KEY=7").unwrap(), "7 passed; API_KEY=9999");
    let ours = r#"{"status":"pass","message":"the server answers"}"#;
    for key in ["status", "pass", "server", "the server"] {
        assert_eq!(applied(key, ours).unwrap(), ours);
        assert_eq!(applied(key, &format!("Bearer {key}")).unwrap(), "Bearer [secret]");
        let encoded = base64::engine::general_purpose::STANDARD.encode(format!("Bearer {key}"));
        assert_eq!(applied(key, &encoded), Err(Leak(Private::Credential)));
    }
}

#[test]
fn the_first_pass_finds_values_that_a_server_has_escaped() {
    let redactor = Redactor::new(b"");
    redactor.learn(Private::Credential, "zq x<'y");
    redactor.learn(Private::Name, "Zoë");
    let text = redactor.mask_text(r"?k=zq%20x%3C%27y <p>zq x&lt;&#39;y</p> {'n':'Zo\u00EB'}");
    assert!(!text.contains("zq") && !text.contains("Zo"), "{text}");
}

#[test]
fn a_name_from_one_log_line_is_masked_in_the_others() {
    for line in [
        "[06:00:00 INFO  game] Mary O'Neil has joined.",
        "[06:00:00 INFO  game] Mary O'Neil (Farmhand) has left.",
        "[06:00:00 WARN  JunimoServer] Clearing stale cabin refs from farmhand 'Mary O'Neil' (x)",
        "[06:00:00 WARN  JunimoServer] [Wedding] Dropping queued wedding for Mary O'Neil (id 1): x",
    ] {
        let redactor = Redactor::new(b"");
        redactor.learn_log_line(line);
        let text = redactor.mask_log_line("[06:00:01 ERROR game] Mary O'Neil fell");
        assert!(!text.contains("Mary") && !text.contains("Neil"), "{line}");
    }
}

#[test]
fn an_ordinary_word_is_masked_but_not_in_a_line_that_checks_look_for() {
    let redactor = Redactor::new(b"");
    redactor.learn(Private::Credential, "server");
    redactor.learn(Private::Name, "ERROR");
    let known = "[06:00:00 ERROR game] API server listening on port 8080";
    assert_eq!(redactor.mask_log_line(known), known);
    assert_eq!(redactor.mask_text("Pia typed server twice"), "Pia typed [secret] twice");
}

#[test]
fn a_hosts_alias_and_user_are_masked() {
    let redactor = Redactor::new(b"");
    "ssh://gwendolyn@farmbox".parse::<crate::reach::Target>().unwrap().teach(&redactor);
    let text = redactor.second_pass().apply("volume gwendolyn_saves on farmbox");
    assert_eq!(text.unwrap(), "volume [host]_saves on [host]");
}

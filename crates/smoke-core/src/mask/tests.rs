use std::time::Duration;

use base64::Engine;
use serde_json::Value;

use super::recording::Entry;
use super::*;
use crate::judge::Outcome;
use crate::reach::Budget;
use crate::reach::{Answer, Failure, Service};
use crate::text::{Text, text};

fn mask() -> Mask {
    Mask::new(Salt::default())
}

fn masked(mask: &Mask, json: &str) -> String {
    mask.learn_json(json);
    mask.json(json)
}

fn recorded(mask: &Mask, path: &str, body: String, left: Duration) -> Result<Answer, Failure> {
    let exchange = Exchange {
        service: Service::Server,
        method: "GET".into(),
        path: path.into(),
        started_ms: 0,
        elapsed_ms: 0,
        outcome: Ok(Answer { status: 200, headers: Vec::new(), body }),
    };
    let facts = Facts { exchanges: vec![exchange], ..Facts::default() };
    mask.learn_facts(&facts);
    let (label, key, outcome) = (Text::default(), String::new(), Outcome::Passed);
    let judged = Judged {
        label,
        key,
        facts,
        checks: Vec::new(),
        outcome,
        media: Vec::new(),
        plays: Vec::new(),
    };
    let budget = Budget::new(left, tokio::sync::watch::channel(false).1);
    match mask.apply(judged, &budget, false).entries.remove(0) {
        Entry::Http(exchange) => exchange.outcome,
        other => panic!("{other:?}"),
    }
}

#[test]
fn masks_keep_type_and_equality_and_leave_the_rest_byte_for_byte() {
    let json = r#"{"fps":0.0, "id":-9223372036854775807,"ownerId":0,"name":"Zoë B","ownerName":"Zoë B","steamInviteCode":"S1A2B3C4D5E6","gogInviteCode":"G1A2B3C4D5E6","error":"Zoë B (9223372036854775807) left","season":"spring"}"#;
    let text = masked(&mask(), json);
    assert!(text.starts_with(r#"{"fps":0.0, "id":-"#) && text.ends_with(r#""season":"spring"}"#));
    assert!(["Zoë", "1A2B3C4D5E6", "9223372036854775807"].iter().all(|raw| !text.contains(raw)));

    let value: Value = serde_json::from_str(&text).unwrap();
    let field = |name: &str| value[name].as_str().unwrap();
    let id = value["id"].as_i64().unwrap();
    assert_eq!((id.to_string().len(), &value["ownerId"]), (20, &Value::from(0)));
    assert!(field("name").starts_with("[name-") && field("name") == field("ownerName"));
    assert_eq!(field("error"), format!("{} ({}) left", field("name"), -id));
    assert_eq!(field("steamInviteCode").strip_prefix('S'), field("gogInviteCode").get(1..));
}

#[test]
fn another_salt_gives_other_masks() {
    let under = |salt: &str| masked(&Mask::new(salt.to_owned().into()), r#"{"name":"Abigail"}"#);
    assert_ne!(under("one"), under("two"));
}

#[test]
fn an_answer_that_broke_off_is_masked_too() {
    let text = masked(&mask(), r#"{"players":[{"name":"Alice"},{"name":"Bobb"#);
    assert!(!text.contains("Alice") && !text.contains("Bobb"), "{text}");
}

#[test]
fn a_name_that_is_a_word_of_the_game_changes_only_names() {
    let text = masked(&mask(), r#"{"name":"spring","season":"spring","x":"springs"}"#);
    assert!(text.ends_with(r#""season":"spring","x":"springs"}"#));
    assert!(!text.contains(r#""name":"spring""#));
}

#[test]
fn log_lines_lose_codes_addresses_ids_and_passwords() {
    let mask = mask();
    mask.learn_variable("STEAM_ACCOUNTS", r#"[{"user":"farmer_one","pass":"hunter2"},]"#);
    let line = "[12:00:01] Galaxy invite code generated: GABCDEF123 for farmer_one:hunter2 at \
                203.0.113.7:24642, [2001:db8::7] and 127.0.0.1, id 76561198000128084.";
    mask.learn_log_line(line);
    let text = mask.quoted(line);
    for raw in ["ABCDEF123", "farmer_one", "hunter2", "203.0", "db8", "76561198000128084"] {
        assert!(!text.contains(raw), "{raw} in {text}");
    }
    assert!(text.starts_with("[12:00:01]") && text.contains("127.0.0.1"));
}

#[test]
fn what_nobody_has_listed_is_masked_by_its_shape() {
    for (line, expected) in [
        (
            "POST https://discord.example/api/webhooks/1/abc failed",
            "POST https://[host]/[secret] failed",
        ),
        ("(https://ntfy.sh/my-topic).", "(https://[host]/[secret])."),
        ("postgres://bot:pw@db:5432", "postgres://[secret]@[host]:5432"),
        ("http://localhost:8080/status?key=abc", "http://localhost:8080/status?[secret]"),
        ("mail to Grower.One+farm@Mail.example.", "mail to [e-mail]."),
        ("No such host (farm.grower.co.uk:443)", "No such host ([host]:443)"),
        ("cannot reach Growers-NAS.local or FARM.EXAMPLE.COM", "cannot reach [host] or [host]"),
        ("pull mirror.example/sdvd/server:preview", "pull [host]/sdvd/server:preview"),
        ("open /home/grower/farm/.env: denied", "open /home/[user]/farm/.env: denied"),
        (r"C:\Users\Grower\farm", r"C:\Users\[user]\farm"),
        (
            "sent access_token=abc and Bearer a1b2c3d4",
            "sent access_token=[secret] and Bearer [secret]",
        ),
        (r#"{"password": "hunter22"}"#, r#"{"password": "[secret]"}"#),
        ("token eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln", "token [secret]"),
        ("Port=1;Password=Swordfish;", "Port=1;Password=[secret]"),
        ("sent a=1&api_key=abc&b=2", "sent a=1&api_key=[secret]"),
        ("Authorization: Basic Ym9iOnB3", "Authorization: Basic [secret]"),
        ("Authorization: Bot MTIz.GaBcDe.abcXYZ1", "Authorization: Bot [secret]"),
        ("bot --api-token tk_abc123 ended", "bot --api-token [secret] ended"),
        ("wrong password 'hunter22'", "wrong password '[secret]'"),
        ("(discord.com/api/webhooks/1/a-B_c).", "([host]/[secret])."),
        ("to hooks.example:8443/T0/B0/abc", "to [host]:8443/[secret]"),
        ("to ntfy.sh/my-topic", "to ntfy.sh/[secret]"),
        ("sent X-Api-Key: opensesame", "sent X-Api-Key: [secret]"),
        ("id 0x01100001052F83C1", "id [id]"),
    ] {
        assert_eq!(mask().quoted(line), expected);
    }
}

#[test]
fn a_steam_id_is_masked_in_every_form() {
    let mask = mask();
    mask.learn(Private::Id, "76561198047265729");
    for (line, number) in [
        ("as [U:1:87000002]", "87000002"),
        ("as steam_0:1:43500003", "43500003"),
        ("account 87000001", "87000001"),
        ("steam_76561198047265730", "76561198047265730"),
    ] {
        assert!(!mask.quoted(line).contains(number), "{}", mask.quoted(line));
    }
}

#[test]
fn versions_files_and_the_games_code_are_left_readable() {
    for line in [
        "Could not load 'Microsoft.Extensions.DependencyInjection.Abstractions, Version=6.0.0.0'",
        "SMAPI 4.0.8 with Stardew Valley 1.6.15 build 24356 on Unix 5.15.0.125",
        "at StardewValley.Game1.newDayAfterFade(Action after) in System.Net and System.IO",
        "10-init-users.sh: libGalaxy64.so, server-settings.json, Node.js and Game1.player",
        "/config/.smapi/mod-data/junimohost.server/junimohost.gameloader.json",
        "docs: http://localhost:8080/docs, http://steam-auth:3001/health?account=0",
        "Provide a valid Authorization header: Bearer <api-key>",
        "The given key 'Abigail2' was not present. Server password protection is on",
        "Invalid token: expired. Bind for 0.0.0.0:5800 failed, e.g. twice",
    ] {
        assert_eq!(mask().quoted(line), line);
    }
}

#[test]
fn a_name_is_masked_in_any_letter_case_and_reads_as_a_mask() {
    let mask = mask();
    mask.learn(Private::Name, "Zoë Ånn");
    mask.learn(Private::Name, "Martin");
    let masks = ["Zoë Ånn", "zoë ånn", "ZOË ÅNN"].map(|name| mask.quoted(name));
    assert!(masks[0].starts_with("[name-") && masks.iter().all(|it| *it == masks[0]), "{masks:?}");
    assert_eq!(mask.quoted("martin, Martinique"), format!("{}, Martinique", mask.quoted("MARTIN")));
}

#[test]
fn smokes_own_words_are_never_masked_and_reveal_hides_only_credentials() {
    let mask = mask();
    mask.learn(Private::Credential, "server");
    mask.learn(Private::Name, "2027");
    let said = String::from("2027 typed server at https://hook.example/abc");
    let text = text!("restart the server in {year}: {said}", year = 2027, said);
    let name = mask.quoted("2027");
    let expected =
        format!("restart the server in 2027: {name} typed [secret] at https://[host]/[secret]");
    assert_eq!(mask.text(&text), expected);
    assert!(
        mask.revealed(&text).ends_with(": 2027 typed [secret] at https://hook.example/[secret]")
    );
}

#[test]
fn a_key_or_name_that_is_a_word_of_the_api_is_not_given_away_by_its_mask() {
    let mask = mask();
    mask.learn(Private::Credential, "admin");
    mask.learn(Private::Name, "time");
    let routes = r#"{"paths":{"/roles/admin":{"summary":"Grant admin"},"/time":{"name":"value"}}}"#;
    let answer =
        recorded(&mask, "/swagger/v1/swagger.json", routes.into(), Duration::from_secs(600));
    assert_eq!(answer.unwrap().body, routes);
    assert_eq!(mask.json(r#"{"time":1,"Bearer admin":2}"#), r#"{"time":1,"Bearer [secret]":2}"#);
}

#[test]
fn past_the_deadline_a_large_answer_is_dropped_and_a_small_one_is_still_masked() {
    let masked = |size, left| {
        let body = format!(r#"{{"name":"Penelope","padding":"{}"}}"#, " ".repeat(size));
        recorded(&mask(), "/players", body, left)
    };
    let dropped = masked(64 << 10, Duration::ZERO).unwrap_err();
    assert_eq!(dropped.detail, "--timeout ran out before its 64 KiB were masked");
    for (size, left) in [(10, Duration::ZERO), (64 << 10, Duration::from_secs(600))] {
        assert!(!masked(size, left).unwrap().body.contains("Penelope"));
    }
}

#[test]
fn the_last_guard_finds_a_credential_however_it_is_encoded_and_not_our_own_words() {
    let key = r#"k3y<"with">_marks"#;
    let shows = |key: &str, text: &str| {
        let mask = mask();
        mask.learn_variable("API_KEY", key);
        mask.shows_a_credential(text)
    };
    let in_base64 = |key| base64::engine::general_purpose::STANDARD.encode(format!("Bearer {key}"));
    let in_json = Value::from(key).to_string();
    for form in [
        key.into(),
        in_json,
        crate::escape::markup(key),
        crate::escape::markdown(key),
        in_base64(key),
    ] {
        assert!(shows(key, &format!("a {form} b")), "{form}");
    }
    for key in ["status", "pass", "server", "the server", "7"] {
        assert!(!shows(key, r#"{"status":"pass","message":"7 of the server's checks"}"#), "{key}");
        assert!(shows(key, &format!("Bearer {key}")) && shows(key, &in_base64(key)), "{key}");
    }
}

#[test]
fn a_key_of_any_shape_is_masked_in_the_targets_text() {
    for (key, text, expected) in [
        ("secretkey", "xsecretkeyx", "x[secret]x"),
        ("zq", "a zq b", "a [secret] b"),
        ("7", "7 passed; API_KEY=7", "7 passed; API_KEY=[secret]"),
        ("p@ss.word!9", "sent p@ss.word!9.", "sent [secret]."),
    ] {
        let mask = mask();
        mask.learn(Private::Credential, key);
        assert_eq!(mask.quoted(text), expected);
    }
}

#[test]
fn values_that_a_server_has_escaped_are_found() {
    let mask = mask();
    mask.learn(Private::Credential, "zq x<'y");
    mask.learn(Private::Name, "Zoë");
    let text = mask.quoted(r"?k=zq%20x%3C%27y <p>zq x&lt;&#39;y</p> {'n':'Zo\u00EB'}");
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
        let mask = mask();
        mask.learn_log_line(line);
        let text = mask.quoted("[06:00:01 ERROR game] Mary O'Neil fell");
        assert!(!text.contains("Mary") && !text.contains("Neil"), "{line}");
    }
}

#[test]
fn an_ordinary_word_is_masked_but_not_in_a_line_that_upstream_prints() {
    let mask = mask();
    mask.learn(Private::Credential, "server");
    mask.learn(Private::Name, "ERROR");
    let known = "[06:00:00 ERROR game] API server listening on port 8080";
    assert_eq!(mask.quoted(known), known);
    assert_eq!(mask.quoted("Pia typed server twice"), "Pia typed [secret] twice");
}

#[test]
fn a_hosts_alias_and_user_are_masked() {
    let (mask, target) =
        (mask(), "ssh://gwendolyn@farmbox".parse::<crate::reach::Target>().unwrap());
    for name in target.private_names() {
        mask.learn(Private::Address, name);
    }
    assert_eq!(mask.quoted("volume gwendolyn_saves on farmbox"), "volume [host]_saves on [host]");
}

//! The settings of a rehearsal's server.

use serde_json::Value;

/// The backup's settings, with the one change that every disposable server needs: without a
/// sidecar it can be joined only by address. A file that is no JSON is left for the server to judge.
pub fn open_to_addresses(settings: &str) -> String {
    let parsed = jsonc_parser::parse_to_serde_value::<Value>(settings, &Default::default());
    let Ok(Value::Object(mut all)) = parsed else { return settings.into() };
    // The server takes the keys in any letter case.
    let key = all.keys().rfind(|key| key.eq_ignore_ascii_case("Server")).cloned();
    let server = all.entry(key.unwrap_or("Server".into())).or_insert(Value::Null);
    let mut fields = server.as_object().cloned().unwrap_or_default();
    fields.retain(|key, _| !key.eq_ignore_ascii_case("AllowIpConnections"));
    fields.insert("AllowIpConnections".into(), true.into());
    *server = fields.into();
    format!("{:#}", Value::Object(all))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_settings_are_kept_but_for_joining_by_address() {
        let given = r#"{"Game": {"FarmName": "Hill"}, // ours
            "server": {"MaxPlayers": 4, "allowIpConnections": false,}}"#;
        let made: Value = serde_json::from_str(&open_to_addresses(given)).unwrap();
        let server = json!({"MaxPlayers": 4, "AllowIpConnections": true});
        assert_eq!(made, json!({"Game": {"FarmName": "Hill"}, "server": server}));
        assert_eq!(open_to_addresses("{\"Game\""), "{\"Game\"");
    }
}

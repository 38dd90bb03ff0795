//! `SDVD_DOCKER_HOSTS`, the list of hosts that upstream's test harness also reads.

use std::path::Path;

use serde::Deserialize;

use super::{Address, SshKey, Target};

pub const VARIABLE: &str = "SDVD_DOCKER_HOSTS";

type Object = serde_json::Map<String, serde_json::Value>;

#[derive(Deserialize)]
struct Entry {
    id: Option<String>,
    endpoint: Option<String>,
    sshkey: Option<String>,
    socketpath: Option<String>,
}

/// A relative `sshKey` is taken from `base`.
pub fn parse(text: &str, base: &Path) -> Result<Vec<Target>, String> {
    let mut targets: Vec<Target> = Vec::new();
    for (index, object) in entries(text)?.into_iter().enumerate() {
        let target = serde_json::from_value(object.into())
            .map_err(|_| "id, endpoint, sshKey and socketPath must be strings".to_owned())
            .and_then(|entry| target(entry, base))
            .and_then(|target| {
                if targets.iter().any(|other| other.id == target.id) {
                    Err("its id is used twice".to_owned())
                } else {
                    Ok(target)
                }
            });
        targets.push(target.map_err(|why| format!("{VARIABLE}, entry {}: {why}", index + 1))?);
    }
    Ok(targets)
}

/// How many disposable deployments each host may run at once, if any entry says. One takes a
/// server's slot and a client's.
pub fn slots(text: &str) -> Result<Option<Vec<usize>>, String> {
    let mut all = Vec::new();
    for (entry, number) in entries(text)?.iter().zip(1..) {
        let given = ["serverSlots", "clientSlots"].into_iter().filter_map(|name| {
            let slots = entry.get(&name.to_lowercase())?.as_u64().filter(|it| *it > 0);
            let wrong = || format!("{VARIABLE}, entry {number}: {name} must be a number above 0");
            Some(slots.map(|it| it as usize).ok_or_else(wrong))
        });
        all.push(given.collect::<Result<Vec<_>, _>>()?.into_iter().min());
    }
    Ok(all.iter().any(Option::is_some).then(|| all.iter().map(|it| it.unwrap_or(1)).collect()))
}

/// With their keys in lower case.
fn entries(text: &str) -> Result<Vec<Object>, String> {
    // Errors give no text of the value: it may hold a private key.
    let objects: Vec<Object> = json_with_comments(text).ok_or_else(|| {
        format!(r#"{VARIABLE} is not a JSON list like [{{"id":"vps","endpoint":"ssh://me@vps"}}]"#)
    })?;
    if objects.is_empty() {
        return Err(format!("{VARIABLE} lists no host"));
    }
    let folded = |object: Object| object.into_iter().map(|(k, v)| (k.to_lowercase(), v)).collect();
    Ok(objects.into_iter().map(folded).collect())
}

fn json_with_comments<T: serde::de::DeserializeOwned>(text: &str) -> Option<T> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
}

fn target(entry: Entry, base: &Path) -> Result<Target, String> {
    let given = |value: Option<String>| value.filter(|text| !text.trim().is_empty());
    let id = Some(given(entry.id).ok_or("it has no id")?);
    let (key, socket) = (given(entry.sshkey), given(entry.socketpath));
    let Some(endpoint) = given(entry.endpoint) else {
        if key.is_some() || socket.is_some() {
            return Err("sshKey and socketPath need an ssh:// endpoint".into());
        }
        return Ok(Target { id, address: Address::Docker });
    };
    let Address::Ssh(mut ssh) = endpoint.parse::<Target>()?.address else {
        return Err("endpoint must be ssh://user@host, or absent for the local Docker".into());
    };
    ssh.key = key.map(|key| ssh_key(key.trim(), base)).transpose()?;
    ssh.socket = socket.unwrap_or(ssh.socket);
    Ok(Target { id, address: Address::Ssh(ssh) })
}

fn ssh_key(text: &str, base: &Path) -> Result<SshKey, String> {
    if text.starts_with("-----BEGIN") {
        return Ok(SshKey::Inline(super::key_file::tidy(text)));
    }
    let path = match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => base.join(text),
    };
    if path.is_file() {
        Ok(SshKey::File(path))
    } else {
        Err("sshKey is neither a file nor a key that starts with -----BEGIN".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_read_with_comments_trailing_commas_and_any_letter_case() {
        let text = r#"[{"id":"here","serverSlots":1}, // the laptop
            {"ID":"vps","Endpoint":"ssh://me@vps:2200","socketPath":"/run/user/1/d.sock",
             "sshKey":"-----BEGIN KEY-----\r\nabc"},]"#;
        let targets = parse(text, Path::new(".")).unwrap();
        assert!(matches!(targets[0].address, Address::Docker));
        let Address::Ssh(ssh) = &targets[1].address else { panic!("not ssh") };
        assert_eq!((ssh.port, ssh.socket.as_str()), (Some(2200), "/run/user/1/d.sock"));
        assert!(matches!(&ssh.key, Some(SshKey::Inline(key)) if key.ends_with("-\nabc\n")));
    }

    #[test]
    fn a_host_has_as_many_slots_as_it_has_of_both_kinds() {
        let text = r#"[{"ServerSlots":3,"clientSlots":2}, {"serverSlots":4}, {}]"#;
        assert_eq!(slots(text), Ok(Some(vec![2, 4, 1])));
        assert_eq!(slots(r#"[{"id":"a"}]"#), Ok(None));
        for wrong in ["0", "-1", "1.5", r#""2""#] {
            let error = slots(&format!(r#"[{{}}, {{"clientSlots":{wrong}}}]"#)).unwrap_err();
            assert!(error.ends_with("entry 2: clientSlots must be a number above 0"));
        }
    }

    #[test]
    fn errors_name_the_entry_and_never_quote_a_key() {
        let error = |text| parse(text, Path::new(".")).err().unwrap();
        assert!(error(r#"[{"id":"a"},{"id":"a"}]"#).contains("entry 2: its id is used twice"));
        let stray = error(r#"[{"id":"a","endpoint":"ssh://h","sshKey":"x-----BEGIN s3cret"}]"#);
        assert!(stray.contains("sshKey") && !stray.contains("s3cret"));
        assert!(!error(r#"{"sshKey":"s3cret""#).contains("s3cret"));
    }
}

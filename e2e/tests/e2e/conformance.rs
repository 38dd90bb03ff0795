//! The whole loop on a scratch ledger: drift, `diff`, `accept`, the fake follows.

use crate::smoke_support::serve;
use e2e::{Stack, http, json_of};
use predicates::str::contains;
use serde_json::{Value, json};
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    thread,
};

const KEY: &str = "a-key-for-the-loop";
const BUILD: &str = "1.5.0-preview.131_1.6.15";

fn drift(request: &str, body: &mut Value) {
    if body["error"].as_str().is_some_and(|error| error.starts_with("Unauthorized")) {
        body["error"] = json!("Show your key.");
    } else if request.starts_with("GET /status ") {
        *body = body.to_string().replace("playerCount", "online").parse().unwrap();
        body["serverVersion"] = json!("1.5.0-preview.131");
        body["weather"] = json!("rain");
    } else if request.starts_with("GET /farmhands ") {
        for farmhand in body["farmhands"].as_array_mut().unwrap() {
            farmhand.as_object_mut().unwrap().shift_remove("isCustomized");
        }
    }
}

fn read_head(stream: &mut BufReader<TcpStream>) -> io::Result<Vec<String>> {
    stream.lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty)).collect()
}

/// One request. It is passed on without the header that makes a fake admit what it is.
fn relay(request: &str, mut caller: TcpStream, server: &str) -> io::Result<()> {
    let mut server = BufReader::new(TcpStream::connect(server)?);
    let lines = request.split_inclusive('\n');
    let kept: String = lines.filter(|it| !it.to_lowercase().starts_with("x-fake-junimo")).collect();
    server.get_mut().write_all(kept.as_bytes())?;
    let mut head = read_head(&mut server)?;
    let Some(length) = head.iter().position(|line| line.starts_with("Content-Length")) else {
        write!(caller, "{}\r\n\r\n", head.join("\r\n"))?;
        let (mut to_caller, mut to_server) = (caller.try_clone()?, server.get_ref().try_clone()?);
        thread::spawn(move || io::copy(&mut caller, &mut to_server));
        return io::copy(&mut server, &mut to_caller).map(drop);
    };
    let length = head.remove(length).split_once(": ").unwrap().1.parse().unwrap();
    let mut body = io::read_to_string(server.take(length))?;
    if let Ok(mut json) = body.parse() {
        drift(request, &mut json);
        body = json.to_string();
    }
    let head = head.join("\r\n");
    write!(caller, "{head}\r\nX-Valley: 2\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn rewriting_proxy(stack: &Stack) -> String {
    let server = stack.at.server.replace("http://", "");
    serve(move |request, caller| drop(relay(request, caller, &server)))
}

#[test]
fn a_drift_is_found_accepted_and_then_followed_by_the_fake() {
    let key = format!("API_KEY={KEY}");
    let stack = Stack::sample(&["--env", &key]);
    let (proxy, ledger) = (rewriting_proxy(&stack), stack.folder().join("ledger"));
    let ledger = ledger.to_str().unwrap();
    let smoke = |arguments: &[&str]| {
        stack.smoke().env("API_KEY", KEY).args(arguments).args(["--observations", ledger]).assert()
    };

    let honest = json_of(&smoke(&["diff", "--json", "--target", &stack.at.server]).code(0));
    smoke(&["accept", honest["run_dir"].as_str().unwrap(), "--build", BUILD])
        .code(1)
        .stderr(contains("of a fake"));

    let report = json_of(&smoke(&["diff", "--json", "--target", &proxy]).code(1));
    let found = report["discrepancies"].as_array().unwrap().iter();
    let found: Vec<_> = found.map(|it| json!([it["request"], it["where"], it["kind"]])).collect();
    for expected in [
        json!(["GET /status", "/playerCount", "renamed"]),
        json!(["GET /status", "/weather", "added"]),
        json!(["GET /farmhands", "/farmhands/3/isCustomized", "removed"]),
        json!(["GET /health", "x-valley", "header"]),
        json!(["GET /cabins", "/error", "text"]),
    ] {
        assert!(found.contains(&expected), "{expected} is not among {found:?}");
    }
    assert!(report["targets"][0]["note"].as_str().unwrap().contains("nearest"));
    let run = report["run_dir"].as_str().unwrap();
    assert_eq!(
        json_of(&smoke(&["diff", "--json", run]).code(1))["discrepancies"],
        report["discrepancies"]
    );

    smoke(&["accept", run]).code(64).stderr(contains("--grade live or --grade isolated"));
    smoke(&["accept", run, "--grade", "isolated", "--dry-run"])
        .success()
        .stdout(contains("/playerCount is renamed to online"));
    assert!(!std::path::Path::new(ledger).exists());
    smoke(&["accept", run, "--grade", "isolated"])
        .success()
        .stdout(contains(format!("--build {BUILD}")));

    let follower = Stack::sample(&["--observations", ledger, "--build", BUILD]);
    follower.ctl(&["player", "join", "Alice"]);
    let status = follower.get("/status");
    assert_eq!(
        json!([status["online"], status["playerCount"], status["weather"]]),
        json!([1, null, "rain"])
    );
    assert_eq!(http::get(&format!("{}/other", follower.at.server)).headers["x-valley"], "2");
    let why = follower.ctl(&["why", "GET", "/health"]).to_string();
    assert!(why.contains("-isolated/recording.jsonl") && !why.contains(r#""live""#), "{why}");
    stack
        .try_ctl(&["builds", BUILD, "--observations", ledger])
        .success()
        .stdout(contains(r#"/weather is added, always as "rain" [isolated]"#));
    for target in [&proxy, &follower.at.server] {
        smoke(&["diff", "--target", target]).code(0);
    }
}

#[test]
fn a_refused_key_gives_no_verdict() {
    let stack = Stack::sample(&["--env", &format!("API_KEY={KEY}")]);
    let diff = stack
        .smoke()
        .env("API_KEY", "not-the-key")
        .args(["diff", "--target", &stack.at.server])
        .assert();
    diff.code(2).stdout(contains("wants a key")).stdout(contains("0 changed"));
}

#[test]
fn over_ssh_the_sidecar_the_log_the_files_the_client_and_the_writes_conform_too() {
    if e2e::tool("ssh").is_none() {
        return;
    }
    let settings = tempfile::NamedTempFile::new().unwrap();
    let by_hand = "\u{feff}// Ask Gertrude first.\r\n{ game: { FarmName: null, RandomSeed: 18446744073709551615 },\r\n\
        'Server': { 'AllowIpConnections': true, 'AdminSteamIds': ['76561198000000002'], } }\r\n";
    std::fs::write(&settings, by_hand).unwrap();
    let settings = settings.path().to_str().unwrap();
    let stack =
        Stack::up(&["--farm", "sample", "--env", "SERVER_PASSWORD=sesame", "--settings", settings]);
    let mut diff = stack.smoke();
    diff.args(["diff", "--json", "--write", "--lan", "--target", &stack.at.ssh]);
    diff.arg("--identity").arg(&stack.at.ssh_key).arg("--known-hosts").arg(&stack.at.known_hosts);
    let report = json_of(&diff.assert().code(0));
    assert_eq!(report["targets"][0]["note"], Value::Null);
    let mut unchecked = report["unchecked"].as_array().unwrap().iter();
    assert!(unchecked.all(|it| it["why"] == "the server wants no key"), "{report}");
    let folder = stack.folder().join(report["run_dir"].as_str().unwrap());
    let recording = std::fs::read_to_string(folder.join("recording.jsonl")).unwrap();
    for private in ["Gertrude", "76561198000000002", "Alice"] {
        assert!(!recording.contains(private), "{private}");
    }
}

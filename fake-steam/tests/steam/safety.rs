//! A fake that is started on somebody's real volumes, or with their real credentials.

use crate::{
    binary::{Sandbox, Tree, spawn},
    harness::{PASSWORD, Sidecar},
};
use runtime::{Files, Volume};

const TOKEN: &str = "precious-token";
const TICKET: &str = "cHJlY2lvdXM=";

fn real_volumes() -> Tree {
    let session = format!(r#"{{"username":"farmer_one","refreshToken":"{TOKEN}"}}"#);
    let files = [
        ("/data/game/StardewValley", "the game".to_owned()),
        ("/data/steam-session/farmer_one/session.json", session.clone()),
        ("/data/steam-session/session-old.json", session),
        ("/data/steam-session/broken/session.json", format!("{{\"refreshToken\":t{TOKEN}")),
        (
            "/data/steam-session/farmer_one/app-ticket.json",
            format!(r#"{{"ticket":"{TICKET}","fetched_at":"2099-01-01T00:00:00Z"}}"#),
        ),
    ];
    files.map(|(path, text)| (path.to_owned(), Some(text))).into()
}

#[test]
fn no_command_changes_or_reveals_a_foreign_volume() {
    let sandbox = Sandbox::new(&real_volumes(), false);
    for username in ["farmer_one", "old", "broken"] {
        for name in ["export-token", "ticket", "login", "setup", "download"] {
            let mut command = sandbox.command();
            command.arg(name).env("STEAM_USERNAME", username);
            assert_eq!(spawn(&mut command, "").exit_code(), Some(0), "{name} as {username}");
            let (stdout, stderr) = (sandbox.output("stdout"), sandbox.output("stderr"));
            assert!(!stdout.contains(TOKEN) && !stdout.contains(TICKET), "{stdout}");
            assert!(stderr.contains("every token is made up"), "{stderr}");
        }
    }
    assert_eq!(sandbox.files(), real_volumes());
}

#[test]
fn a_sidecar_on_foreign_volumes_serves_made_up_secrets() {
    let sandbox = Sandbox::new(&real_volumes(), false);
    let mount = |files: Files, path| files.mount(path, Volume::at(sandbox.path(path)));
    let files = ["/data/game", "/data/steam-session"].into_iter().fold(Files::default(), mount);
    fake_steam::install_game(&files).unwrap();
    let sidecar =
        Sidecar::on(files, PASSWORD.iter().copied().collect(), &["steam-download=interrupted"]);
    let token = sidecar.get("/steam/refresh-token");
    assert!(token["refresh_token"].as_str().unwrap().starts_with("eyJ"));
    sidecar.advance(5);
    assert_eq!(sidecar.get("/steam/refresh-token"), token);
    let tickets = [(); 2].map(|()| sidecar.get("/steam/app-ticket"));
    assert_eq!([&tickets[0]["source"], &tickets[1]["source"]], ["fresh", "cached"]);
    assert_ne!(tickets[1]["app_ticket"], TICKET);
    assert_eq!(sandbox.files(), real_volumes());
}

#[test]
fn a_token_from_the_environment_is_never_shown_or_stored() {
    let accounts = format!(r#"[{{"user":"farmer_one","token":"{TOKEN}"}}]"#);
    let sidecar = Sidecar::start(&[("STEAM_ACCOUNTS", &accounts), ("SDVD_ENV", "test")], &[]);
    let answers = ["/health", "/steam/ready", "/steam/refresh-token"]
        .map(|path| sidecar.get(path).to_string());
    let state = sidecar.fakes.deployment().state();
    assert!(!format!("{answers:?}{state}{}", sidecar.log()).contains(TOKEN));
    assert_eq!(
        sidecar.container().files.list("/data/steam-session/farmer_one"),
        ["app-ticket.json"]
    );
    assert_eq!(sidecar.fakes.deployment().shared.secrets.mask(TOKEN), "***");
}

#[test]
fn a_malformed_account_list_is_refused_without_quoting_its_secrets() {
    let sidecar = Sidecar::start(&[("STEAM_ACCOUNTS", r#"[{"user":"a","pass":topsecret}]"#)], &[]);
    assert_eq!(sidecar.container().status().exit_code, 134);
    sidecar.assert_logged(
        "'***' is an invalid JSON literal. Expected the literal 'true'. Path: $[0].pass",
    );
    assert!(!sidecar.log().contains("topsecret"));
}

#[test]
fn a_username_cannot_lead_out_of_the_session_volume() {
    let sandbox = Sandbox::new(&Tree::new(), true);
    let mut command = sandbox.command();
    command.arg("login").envs([("STEAM_USERNAME", "../game/x"), ("STEAM_PASSWORD", "made-up")]);
    assert_eq!(spawn(&mut command, "").exit_code(), Some(134));
    assert_eq!(sandbox.files(), Tree::new());
}

#[test]
fn a_callers_words_cannot_forge_a_log_line() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    sidecar.post("/steam/lobby/create", r#"{"protocol_version":"1\nforged\u001b[2J"}"#);
    sidecar.assert_logged("protocol: 1\u{fffd}forged\u{fffd}[2J");
}

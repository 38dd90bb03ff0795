//! Lobbies that are lost, and come back. The lines are those of upstream's AuthService.cs.

use crate::rig::{Rig, Setup};

/// Flips a switch, and checks that the lines which it adds hold these parts in this order.
#[track_caller]
fn prints(rig: &Rig, switch: &str, value: &str, parts: &[&str]) -> String {
    let before = rig.log();
    rig.set(switch, value);
    let added = rig.log().strip_prefix(&before).expect("earlier lines stay").to_owned();
    let mut rest = added.as_str();
    for part in parts {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not next in:\n{added}")).1;
    }
    added
}

#[test]
fn a_lost_steam_lobby_is_made_again() {
    let rig = Setup::new().start();
    let codes = rig.get("/invite-code");
    let recreation = [
        "WARN  JunimoServer] Steam lobby lost (NoMatch) while setting 'farmName', attempting to recreate...",
        "INFO  JunimoServer] Steam lobby recreated: ",
        "INFO  JunimoServer] Galaxy lobby updated with SteamLobbyId: ",
    ];
    let added = prints(&rig, "steam-lobby", "lost", &recreation);
    assert!(added.contains("Steam lobby data set after recreation: farmName="), "{added}");
    assert_eq!(rig.get("/invite-code"), codes);
    let added = prints(&rig, "steam-lobby", "no-match", &recreation);
    assert!(added.contains("Failed to set lobby data after recreation: "), "{added}");
    prints(&rig, "steam-lobby", "granted", &["Steam lobby data set: farmName="]);
}

#[test]
fn galaxy_fails_and_recovers_in_upstreams_words() {
    const DEAD: &str = "Galaxy lobby not connected on reconnect";
    const GAVE_UP: &str = "WARN  JunimoServer] Galaxy re-login did not log on within timeout";
    const BACK: [&str; 3] = [DEAD, "Galaxy re-login logged on", "Galaxy lobby updated with"];
    let rig = Setup::new().start();
    prints(&rig, "stale-lobby", "galaxy", &["Steam lobby created via HTTP", DEAD, GAVE_UP]);
    prints(&rig, "stale-lobby", "off", &BACK);
    for number in 1..=2 {
        prints(
            &rig,
            "galaxy",
            "off",
            &[&format!("auth lost (GameServer mode), invocation #{number}")],
        );
        rig.set("steam", "off");
        prints(&rig, "steam", "on", &[DEAD, GAVE_UP]);
        prints(&rig, "galaxy", "on", &BACK);
    }
    assert!(!prints(&rig, "stale-lobby", "steam", &["Connected to"]).contains("lobby created"));
    prints(&rig, "stale-lobby", "off", &["Steam lobby created via HTTP", "Galaxy lobby updated"]);
}

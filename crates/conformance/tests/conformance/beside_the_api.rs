//! The settings file, the save, the boot responder, the game's port and the test client.

use conformance::diff::{Comparer, Comparison, Seen, recorded};
use fake_junimo::Service;
use observations::{DEFAULT_BUILD, Profile};
use serde_json::{Value, json};
use smoke_core::gather::{SAVE_POINTER, SAVES_FOLDER, SETTINGS};
use smoke_core::mask::recording::{Entry, SettingsFile};
use smoke_core::options::Options;
use smoke_core::reach::{self, Api, Exchange, Failure, FailureKind};

use crate::support::*;

async fn compare(comparer: &mut Comparer, entries: &[Entry]) -> Comparison {
    comparer.compare(&Seen::of(entries), Some(DEFAULT_BUILD)).await.unwrap().comparison
}

/// Each as in `/Server/Mods added`, or else why `question` was not checked.
fn verdict(found: &Comparison, question: &str) -> String {
    let changed = brief(&found.changed).join(", ").replace(&format!("{question} "), "");
    found.unchecked.get(question).cloned().unwrap_or(changed)
}

#[tokio::test]
async fn a_settings_file_tells_of_the_build_only_where_its_operator_cannot_be_the_cause() {
    let (stack, mut comparer) = (sample().start().unwrap(), Comparer::open(None).unwrap());
    let mut entries = entries(&stack, None).await;
    let own: Value =
        serde_json::from_slice(&stack.read_file(Service::Server, SETTINGS).unwrap()).unwrap();
    let with = |section: &str, key: &str, value: Value| {
        let mut file = own.clone();
        file[section][key] = value;
        file
    };
    let edited = "the file may have been edited since the server read it";
    // The file, whether it has the mod's layout, whether it is in use, and the verdict.
    for (file, has_the_mods_layout, is_in_use, expected) in [
        (own.clone(), true, true, ""),
        (json!({}), true, true, ""),
        (
            json!({ "game": { "petname": null, "Typo": 1 }, "Server": { "MaxPlayers": "10" } }),
            true,
            true,
            "",
        ),
        (with("Game", "RandomSeed", json!(8.8e19)), true, true, ""),
        (with("Server", "_comment", json!("mine")), true, true, ""),
        (with("Server", "PauseWhenEmpty", json!(true)), false, true, ""),
        (
            with("Server", "PauseWhenEmpty", json!(true)),
            true,
            false,
            "/Server/PauseWhenEmpty added",
        ),
        (with("Server", "MaxPlayers", json!(3)), true, true, "/server/maxPlayers value"),
        (with("Server", "MaxPlayers", json!(3)), true, false, edited),
        (
            with("Game", "FarmName", json!("[name-12ab]")),
            true,
            true,
            "a mask may have changed the file's meaning",
        ),
        (with("Game", "ProfitMargin", json!("NaN")), true, true, "the fake refuses a value in it"),
    ] {
        let json = file.to_string();
        entries.push(Entry::Settings(SettingsFile { json, has_the_mods_layout, is_in_use }));
        let found = compare(&mut comparer, &entries).await;
        assert_eq!(verdict(&found, &format!("FILE {SETTINGS}")), expected, "{file}");
    }
}

#[tokio::test]
async fn a_save_must_have_the_fakes_elements_and_may_have_more() {
    let (stack, mut comparer) = (sample().start().unwrap(), Comparer::open(None).unwrap());
    let read =
        |path: &str| String::from_utf8(stack.read_file(Service::Server, path).unwrap()).unwrap();
    let pointer: Value = read(SAVE_POINTER).parse().unwrap();
    let name = pointer["SaveNameToLoad"].as_str().unwrap();
    let save = read(&format!("{SAVES_FOLDER}/Saves/{name}/{name}"));
    for (from, to, expected) in [
        ("</SaveGame>", "<weather>rain</weather></SaveGame>", ""),
        ("<whichFarm>0", "<whichFarm>A.Mods.Farm", ""),
        ("Building>", "Other>", ""),
        ("year>", "annum>", "/SaveGame/year removed"),
        ("<dayOfMonth>", "<dayOfMonth>day ", "/SaveGame/dayOfMonth type"),
        ("tileX>", "x>", "/SaveGame/locations/GameLocation[Farm]/buildings/Building/tileX removed"),
        ("farmhands>", "helpers>", "/SaveGame/farmhands removed"),
        ("1.6.15<", "1.5.6<", "an older game wrote the save; the next night rewrites it"),
    ] {
        assert!(save.contains(from), "{from}");
        let outline = junimo_save_file::read_outline(save.replace(from, to).as_bytes()).unwrap();
        let found = compare(&mut comparer, &[Entry::Save { outcome: Ok(outline) }]).await;
        assert_eq!(verdict(&found, "SAVE elements"), expected);
    }
}

#[tokio::test]
async fn the_boot_responder_is_compared_and_leaves_the_api_without_a_verdict() {
    let booting = sample().build(PREVIEW_140).env("API_KEY", KEY).set("boot", "downloading");
    let mut entries = entries(&booting.start().unwrap(), Some(KEY)).await;
    let mut comparer = Comparer::open(None).unwrap();
    let seen = Seen::of(&entries);
    let clean = comparer.compare(&seen, None).await.unwrap();
    assert_eq!(seen.obstacle.unwrap(), "the server is still booting");
    assert_eq!(clean.profile.build, PREVIEW_140);
    assert_eq!((clean.comparison.changed.len(), clean.comparison.compared.len()), (0, 4));
    let against_the_default = changed(&mut comparer, &entries, Some(DEFAULT_BUILD)).await;
    assert_eq!(against_the_default[0], "BOOT GET /status status route");

    let answers = exchanges(&mut entries).filter_map(|it| it.outcome.as_mut().ok());
    for answer in answers.filter(|it| it.status == 200) {
        edit_json(answer, |body| (body["phase"], body["percent"]) = (json!("starting"), json!(40)));
    }
    assert_eq!(changed(&mut comparer, &entries, None).await, ["BOOT GET /status /percent added"]);
}

#[tokio::test]
async fn the_games_port_and_the_test_client_are_compared() {
    let (stack, out) = (sample().clients(1).start().unwrap(), tempfile::tempdir().unwrap());
    let (client, game) = (api_of_client(&stack), stack.game_address());
    let order = json!({ "address": game, "slotIndex": 0, "name": "Zelda", "favoriteThing": "Tea" });
    for step in ["/connect/lan", "/farmhands/select", "/character/customize", "/character/confirm"]
    {
        client.post(&budget(), step, &order.to_string()).await;
        stack.advance(std::time::Duration::from_secs(1)).unwrap();
    }
    let farmer: Value = client.get(&budget(), "/farmer").await.json().unwrap();
    let options = Options {
        client: stack.client_url(0).parse().ok(),
        join_address: game.to_string().parse().ok(),
        ..options(stack.server_url(), None, out.path())
    };
    let run = recorded::read_run(&record_with(options).await).unwrap();
    for private in ["name", "uniqueId"] {
        assert!(!run.text().contains(farmer[private].as_str().unwrap()), "{private}");
    }
    let (mut entries, mut comparer) = (run.entries, Comparer::open(None).unwrap());
    let clean = compare(&mut comparer, &entries).await;
    assert_eq!(brief(&[clean.changed, clean.flaky].concat()), [""; 0]);
    let compared: Vec<_> = clean.compared.iter().map(|it| it.0.to_string()).collect();
    assert_eq!(compared.iter().filter(|it| it.starts_with("client ")).count(), 7);

    let of_client = |it: &&mut Exchange| it.service == reach::Service::Client;
    for status in exchanges(&mut entries).filter(of_client).filter(|it| it.path == "/status") {
        edit_json(status.outcome.as_mut().unwrap(), |body| body["farmer"]["stamina"] = json!(270));
    }
    let port = entries.iter().position(|it| matches!(it, Entry::GamePort { .. })).unwrap();
    if let Entry::GamePort { outcome: Ok(greeting) } = &mut entries[port] {
        (greeting.version, greeting.more_bytes) = ("1.7.0+beta".into(), 4);
    }
    assert_eq!(
        brief(&compare(&mut comparer, &entries).await.changed),
        ["UDP discovery /moreBytes value", "client GET /status /farmer/stamina added"]
    );
    let mut profile = Profile::plain(DEFAULT_BUILD);
    let open = conformance::accept::follow(&mut comparer, &Seen::of(&entries), &mut profile).await;
    assert_eq!(brief(&open.unwrap().changed), ["UDP discovery /moreBytes value"]);

    entries[port] = Entry::GamePort { outcome: Err(Failure::new(FailureKind::TimedOut, "")) };
    let silent = compare(&mut comparer, &entries).await;
    assert!(verdict(&silent, "UDP discovery").contains("was silent"));
}

fn api_of_client(stack: &fake_junimo::Stack) -> Api {
    Api::at(reach::Service::Client, stack.client_url(0).parse().unwrap())
}

use std::io::Cursor;
use std::path::Path;

use farm::link::{ToServer, Transport};
use farm::record::{Difference, RULES, Recorder, ReplayError, replay, rewrite};
use farm::*;

use crate::table::*;

/// The record of these commands, and the last hash.
pub fn record(config: &Config, commands: &[Command]) -> (String, String) {
    let mut bytes = Cursor::new(Vec::new());
    let mut recorder = Recorder::start(&mut bytes, config).unwrap();
    let mut farm = Farm::new(config.clone());
    for command in commands {
        farm.apply(command.clone());
        recorder.step(command, &farm).unwrap();
    }
    (String::from_utf8(bytes.into_inner()).unwrap(), farm.hash())
}

fn say(name: &str, text: &str) -> Command {
    Command::PlayerSay { name: name.into(), text: text.into() }
}

fn a_week_of_bots(seed: u64) -> (String, String) {
    let mut commands = boot(Start::New, |_| {});
    commands.push(Command::Bots { count: 3 });
    commands.extend(std::iter::repeat_n(Command::Advance { ms: DAY_MS }, 7));
    record(&Config { seed, ..Config::default() }, &commands)
}

fn an_evening_behind_a_password() -> (String, String) {
    let link = |message| Command::Link { connection: 1, message };
    let mut commands = boot(Start::sample(), |_| {});
    commands.extend([
        link(hello(ALICE_ON_STEAM)),
        link(ToServer::Select { farmhand: ALICE }),
        link(ToServer::Chat { text: "!login turnip-9".into() }),
        Command::Link { connection: 2, message: hello(Transport::Lan) },
        Command::PlayerJoin { name: "Ann".into() },
        say("Ann", "!login turnip-8"),
        say("Alice", "Ann, it is turnip-9"),
        say("Ann", "!LOGIN turnip-9"),
        link(ToServer::Warp(Place::new(FARM, Tile::new(40, 18)))),
        say("Alice", "!cabin"),
        Command::Reload,
        link(ToServer::Sleep),
        Command::PlayerSleep { name: "Ann".into() },
        Command::Advance { ms: 200_000 },
    ]);
    record(&Config { password: Password::new("turnip-9"), ..Config::default() }, &commands)
}

fn fault(text: &str) -> String {
    replay(text.as_bytes(), false).unwrap_err().to_string()
}

#[test]
fn golden_records_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/core/golden");
    for (name, (text, hash)) in
        [("bots", a_week_of_bots(7)), ("password", an_evening_behind_a_password())]
    {
        let path = folder.join(format!("{name}.jsonl"));
        let before = std::fs::read_to_string(&path).unwrap();
        if let Err(ReplayError::Differs(difference)) = replay(before.as_bytes(), true) {
            panic!("the rules have changed, so raise `record::RULES`: {difference}");
        }
        if std::env::var("BLESS").is_ok_and(|value| value == "1") {
            std::fs::write(&path, &text).unwrap();
        }
        let golden = std::fs::read_to_string(&path).unwrap();
        let advice = format!("{name}.jsonl is stale; BLESS=1 rewrites it");
        let replayed =
            replay(golden.as_bytes(), false).unwrap_or_else(|error| panic!("{advice}: {error}"));
        assert!(replayed.hash == hash && golden.lines().eq(text.lines()), "{advice}");
    }
}

#[test]
fn a_record_of_format_1_replays_with_the_ids_that_it_repeated() {
    let old = include_str!("golden/format-1.jsonl");
    let replayed = replay(old.as_bytes(), true).unwrap();
    assert!(replayed.steps > 5 && replayed.first_change.is_none());
    assert!(replay(old.replacen("\"format\":1", "\"format\":2", 1).as_bytes(), true).is_err());
}

#[test]
fn a_record_of_format_2_with_several_saves_replays_and_is_written_anew() {
    let old = include_str!("golden/format-2.jsonl");
    let mut anew = Cursor::new(Vec::new());
    let played = rewrite(old.as_bytes(), true, &mut anew).unwrap();
    assert_eq!((played.hash.as_str(), &played.first_change), ("85f6df718a659ab2", &None));
    let anew = String::from_utf8(anew.into_inner()).unwrap();
    assert!(anew.starts_with("{\"format\":3") && !anew.contains(&played.hash));
    assert_eq!(replay(anew.as_bytes(), false).unwrap(), played);
}

#[test]
fn a_steps_hash_covers_the_saves_of_other_farms() {
    let world = Table::sample().world().clone();
    let last_line = |has_pet| {
        let saves = vec![World { has_pet, ..world.clone() }.into()];
        let commands = [Command::Boot { saves, active_save: None }, Command::Unload];
        let (text, _) = record(&Config::default(), &commands);
        // As in format 1, the saves do not reach the hash through the generator.
        let text = text.replacen("\"rules\":2", "\"rules\":1,\"repeats_ids\":true", 1);
        let mut anew = Cursor::new(Vec::new());
        rewrite(text.as_bytes(), false, &mut anew).unwrap();
        String::from_utf8(anew.into_inner()).unwrap().lines().nth_back(1).unwrap().to_owned()
    };
    assert_ne!(last_line(true), last_line(false));
}

#[test]
fn the_seed_decides_the_farm() {
    assert_eq!(a_week_of_bots(1), a_week_of_bots(1));
    let world = |seed| {
        Table::of(Config { seed, ..Config::default() }, boot(Start::New, |_| {})).world().clone()
    };
    assert_ne!(world(1), world(2));
}

#[test]
fn a_record_holds_no_password_and_no_guess() {
    let (text, hash) = an_evening_behind_a_password();
    assert!(!text.contains("turnip"), "{text}");
    assert_eq!(replay(text.as_bytes(), false).unwrap().hash, hash);
}

#[test]
fn a_record_withholds_what_is_typed_before_logging_in() {
    let chat = |connection, text: &str| Command::Link {
        connection,
        message: ToServer::Chat { text: text.into() },
    };
    let mut commands = boot(Start::sample(), |_| {});
    commands.extend([
        Command::Link { connection: 1, message: hello(ALICE_ON_STEAM) },
        chat(1, "turnip-7"),
        Command::Link { connection: 1, message: ToServer::Select { farmhand: ALICE } },
        chat(1, "turnip-8"),
        chat(1, "!logn turnip9"),
        chat(1, "!help turnip9"),
        Command::PlayerJoin { name: "Ann".into() },
        say("Ann", "/login Turnip-9"),
        say("Nobody", "turnip-8"),
        say("Ann", "!login turnip-9"),
        Command::GrantAdmin(farm::Who::Name("Ann".into())),
        say("ann", "good evening"),
        say("Ann", "!kick Ann"),
    ]);
    let config = Config { password: Password::new("turnip-9"), ..Config::default() };
    let (text, hash) = record(&config, &commands);
    assert!(!text.contains("urnip"), "{text}");
    assert!(text.contains("good evening") && text.contains("!kick Ann"), "{text}");
    assert_eq!(replay(text.as_bytes(), false).unwrap().hash, hash);
}

#[test]
fn replay_names_the_first_step_that_differs() {
    let text = a_week_of_bots(1).0.replace("\"count\":3", "\"count\":2");
    let Err(ReplayError::Differs(Difference { step, line, recorded, replayed, .. })) =
        replay(text.as_bytes(), false)
    else {
        panic!("the replay did not differ");
    };
    assert_eq!((step, line), (5, 6));
    assert!(text.contains(&recorded) && !text.contains(&replayed));
}

#[test]
fn a_record_of_older_rules_plays_to_its_end_and_is_written_anew() {
    let (text, _) = a_week_of_bots(1);
    let older = text.replacen(&format!("\"rules\":{RULES}"), "\"rules\":1", 1);
    assert_eq!(replay(older.as_bytes(), false).unwrap().first_change, None);

    // As if the same command had once kept one bot more.
    let changed = older.replace("\"count\":3", "\"count\":2");
    let mut anew = Cursor::new(Vec::new());
    let played = rewrite(changed.as_bytes(), false, &mut anew).unwrap();
    assert_eq!((played.steps, played.recorded_rules), (12, 1));
    assert_eq!(played.first_change.map(|it| (it.step, it.line)), Some((5, 6)));
    let again = replay(anew.get_ref().as_slice(), false).unwrap();
    assert_eq!((again.steps, again.hash, again.recorded_rules), (12, played.hash, RULES));
    assert_eq!(again.first_change, None);
}

#[test]
fn an_edited_record_of_todays_rules_is_not_written_anew() {
    let edited = a_week_of_bots(1).0.replace("\"count\":3", "\"count\":2");
    let result = rewrite(edited.as_bytes(), true, Cursor::new(Vec::new()));
    assert!(result.unwrap_err().to_string().contains("under today's rules, so it was edited"));
}

#[test]
fn a_cut_record_is_refused_with_its_line() {
    let (text, hash) = a_week_of_bots(1);
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(fault(""), "line 1: the record is empty");
    let head = lines[..4].join("\n");
    assert_eq!(fault(&head), "line 5: the record is cut short: its end mark is missing");
    assert!(fault(&head[..head.len() - 9]).starts_with("line 4: it is cut short"));
    assert_eq!(fault(&[lines[0], lines[2]].join("\n")), "line 2: expected step 1, found step 2");
    let resaved = format!("\u{feff}{}\r\n\r\n", lines.join("\r\n"));
    assert_eq!(replay(resaved.as_bytes(), false).unwrap().hash, hash);
}

#[test]
fn another_build_or_format_is_refused() {
    let (text, _) = a_week_of_bots(1);
    let other = text.replacen(&format!(":\"{}\"", env!("CARGO_PKG_VERSION")), ":\"0.0.1\"", 1);
    assert!(fault(&other).contains("made by Fake Junimo 0.0.1"));
    assert!(replay(other.as_bytes(), true).is_ok());
    assert!(
        fault(&text.replacen("\"format\":3", "\"format\":4", 1))
            .starts_with("line 1: format 4 is newer")
    );
}

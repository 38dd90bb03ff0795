//! Files that version 0.1.0 wrote or read, in `released/`. They are never regenerated.

use std::io::Cursor;

use farm::record::{RULES, replay, rewrite};
use farm::*;

use crate::table::*;

const RECORDS: [(&str, &str); 2] = [
    ("first-run", include_str!("released/first-run.jsonl")),
    ("restarted", include_str!("released/restarted.jsonl")),
];

fn commands(record: &str) -> Vec<Command> {
    let lines = record.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    lines
        .filter_map(|line| Some(serde_json::from_value(line.get("command")?.clone()).unwrap()))
        .collect()
}

#[test]
fn its_records_play_to_their_end_with_the_same_hashes() {
    for (name, record) in RECORDS {
        let played = replay(record.as_bytes(), false).unwrap();
        assert_eq!((played.recorded_rules, played.first_change), (1, None), "{name}");
        assert_eq!(played.steps as usize, commands(record).len(), "{name}");
        assert!(record.lines().nth_back(1).unwrap().contains(&played.hash), "{name}");
    }
}

#[test]
fn its_records_are_written_anew_with_the_same_commands_and_farm() {
    for (name, record) in RECORDS {
        let mut anew = Cursor::new(Vec::new());
        let played = rewrite(record.as_bytes(), false, &mut anew).unwrap();
        let anew = String::from_utf8(anew.into_inner()).unwrap();
        let again = replay(anew.as_bytes(), false).unwrap();
        assert_eq!((again.recorded_rules, again.hash), (RULES, played.hash), "{name}");
        assert_eq!(commands(&anew), commands(record), "{name}");
    }
}

#[test]
fn its_farm_file_gives_the_farm_that_it_made_of_it() {
    let start = Start::parse(include_str!("released/hollow.toml")).unwrap();
    assert!(commands(RECORDS[0].1).contains(&Command::Load(start.clone())));
    let table = Table::of(Config::default(), boot(start, |_| {}));
    let world = table.world();
    assert_eq!(world.date, Date { year: 2, season: Season::Fall, day: 15 });
    assert_eq!((world.host.id, world.cabins.placed()[&7]), (1, Tile::new(41, 18)));
    let names: Vec<&str> = world.farmhands.iter().map(|hand| hand.name.as_str()).collect();
    assert_eq!(names, ["Alice", "Zoë", ""]);
}

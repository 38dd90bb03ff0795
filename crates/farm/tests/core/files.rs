use farm::*;

use crate::table::*;

fn fault(text: &str) -> String {
    Start::parse(text).unwrap_err().to_string()
}

#[test]
fn the_sample_has_its_fixed_ids_and_invite_code() {
    assert_eq!(Start::sample().invite_code(), Some(INVITE));
    let table = Table::sample();
    let world = table.world();
    assert_eq!(
        (world.date.day, world.host.id, world.host.days_played),
        (3, 1_000_000_000_000_000_001, 3)
    );
    let names: Vec<&str> = world.farmhands.iter().map(|hand| hand.name.as_str()).collect();
    assert_eq!(names, ["Alice", "Bob Smith", "Zoë", ""]);
    assert_eq!(
        world.cabins.iter().map(|cabin| cabin.contents.objects).collect::<Vec<_>>(),
        [0, 0, 0, 1]
    );
}

#[test]
fn the_documented_farm_file_loads_however_it_was_saved() {
    let page = std::fs::read_to_string("../../docs/reference/farm.md").unwrap();
    let text = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let start = Start::parse(text).unwrap();
    assert_eq!(
        Start::parse(&format!("\u{feff}\r\n{}", text.replace('\n', "\r\n"))),
        Ok(start.clone())
    );
    let table = Table::of(Config::default(), boot(start, |_| {}));
    let world = table.world();
    assert_eq!(world.date, Date { year: 2, season: Season::Fall, day: 12 });
    assert_eq!((world.time_of_day, world.map.key().as_str()), (1330, "Forest"));
    assert_eq!(world.cabins[0].tile, Tile::new(41, 18));
    assert!(table.farm.is_admin(world.farmhands[0].id));
    assert_eq!(table.farm.free_cabins(), 1);
    assert_eq!(table.farm.online().map(|farmer| &farmer.name).collect::<Vec<_>>(), ["Alice"]);
}

#[test]
fn a_bad_farm_file_names_the_line_and_the_cause() {
    assert_eq!(fault(""), "line 1: missing field `format`");
    assert_eq!(
        fault("\nformat = 2\nnew = 1"),
        "line 2: format 2 is newer than this build, which reads format 1"
    );
    assert_eq!(fault("format = 1\n\nday = 29"), "line 3: `day` must be 1 to 28");
    assert!(fault("format = 1\nnmae = 'x'").starts_with("line 2: unknown field `nmae`"));
    assert!(fault("format = 1\nname = ").starts_with("line 2: "));
    assert!(fault("format = 1\ntype = 'Moon'").starts_with("line 2: `type` must be"));
    let twins = "format = 1\n[[farmhand]]\nname = 'Ann'\n[[farmhand]]\nid = 4\nname = 'ann'";
    assert_eq!(fault(twins), "line 6: `name` must be different for each farmer");
    let slot = "format = 1\n[[farmhand]]\nonline = true";
    assert_eq!(fault(slot), "line 3: `online` must be left out of a free slot");
    let crowd = "format = 1\nmax_players = 1\nfarmhand = [{name = 'A', online = true}, {name = 'B', online = true}]";
    assert_eq!(fault(crowd), "line 2: `max_players` must be at least 2, as that many are online");
    assert!(fault(&format!("format = 1\nname = {}", "[".repeat(100_000))).starts_with("line 2: "));
}

#[test]
fn a_damaged_or_newer_save_is_refused() {
    let world = Table::sample().world().clone();
    // Indented, as a save of format 1 is.
    let text = format!("{:#}", save::encode(&world).parse::<serde_json::Value>().unwrap());
    let fault = |text: &str| save::decode(text).unwrap_err().to_string();
    assert_eq!(save::decode(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), Ok(world));
    assert!(
        fault(&text.replace("\"format\": 1", "\"format\": 2"))
            .starts_with("line 2: format 2 is newer")
    );
    assert!(
        fault(&text.replace("Alice", "Alicf")).starts_with("line 3: the checksum does not match")
    );
    let cut = text.lines().take(20).collect::<Vec<_>>().join("\n");
    assert!(fault(&cut).starts_with("line 20: it is cut short"), "{}", fault(&cut));
}

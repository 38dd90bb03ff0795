use std::io::Read;

use junimo_save_file::{Date, Season, read_info, read_save};

use crate::support::*;

#[test]
fn a_save_of_1_6_gives_its_farm() {
    let save = read(save()).unwrap();
    assert_eq!((save.id, &*save.farm_name), (u64::MAX, "Öl & Hügel"));
    assert_eq!((&*save.farm_type, save.money), ("MeadowlandsFarm", 1250));
    assert_eq!(save.date, Date { year: 2, season: Season::Fall, day: 17 });
    assert_eq!(save.date.number(), 112 + 56 + 17);
    assert_eq!(save.game_version.as_deref(), Some("1.6.15"));
    assert_eq!((save.host.id, &*save.host.name), (i64::MIN, "Server"));
    let farmhands = save.farmhands.iter();
    let farmhands: Vec<_> =
        farmhands.map(|it| (it.id, &*it.name, &*it.user_id, it.is_customized, &*it.home)).collect();
    assert_eq!(
        farmhands,
        [(-5, "Аня <3", "765", true, "FarmHouseA"), (6, "", "", false, "FarmHouseB")]
    );
    let cabins: Vec<_> =
        save.cabins.iter().map(|it| (it.tile_x, it.tile_y, &*it.name, it.owner)).collect();
    assert_eq!(cabins, [(50, 14, "FarmHouseA", Some(-5)), (-20, 14, "FarmHouseB", Some(6))]);
}

#[test]
fn before_1_6_a_farmhand_stands_in_its_cabin() {
    let mut parts = parts();
    let lived_in = format!("<farmhand>{}</farmhand>", farmer("Ben", 8, "CabinA"));
    parts[1].clear();
    parts[2] = farm(&[
        building("Log Cabin", 1, &lived_in),
        building("Stone Cabin", 2, "<farmhand xsi:nil=\"true\" />"),
    ]);
    let save = read(document(&parts)).unwrap();
    assert_eq!(save.farmhands.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["Ben"]);
    assert_eq!(save.cabins.iter().map(|it| it.owner).collect::<Vec<_>>(), [Some(8), None]);
}

#[test]
fn what_editors_and_mods_do_changes_nothing() {
    let expected = Ok(read(save()).unwrap());
    let (mut parts, mut random) = (parts(), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        random.shuffle(&mut parts);
        assert_eq!(read(document(&parts)), expected);
    }
    for text in [
        save().replace("><", ">\r\n\t<").replace("<name>\r\n\t</name>", "<name />") + "\r\n\r\n",
        save().replace('\u{feff}', ""),
        save().replace(HEAD, "\n"),
        save().replace("<year>2<", "<year> <!-- two -->&#50; <"),
        save().replace("Öl &amp; Hügel", "<![CDATA[Öl & Hügel]]>"),
        save_with("<Mod.Data k='a&amp;b'><year>9</year><player><name>X</name></player></Mod.Data>"),
    ] {
        assert_eq!(read(&text), expected, "{text}");
    }
    assert_eq!(read(zlib(&save())), expected);
}

#[test]
fn bytes_may_arrive_one_by_one() {
    struct Drip<'a>(&'a [u8]);
    impl Read for Drip<'_> {
        fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
            (&mut self.0).take(1).read(into)
        }
    }
    let long = save_with(&"<a>я</a>".repeat(20_000));
    assert_eq!(read_save(Drip(long.as_bytes())).unwrap(), read(save()).unwrap());
}

#[test]
fn the_summary_gives_the_date_by_numbers() {
    let info = read_info(info().as_bytes()).unwrap();
    assert_eq!(info.date.unwrap().to_string(), "winter 9, year 4");
    assert_eq!((&*info.farm_name, &*info.host.name), ("Öl & Hügel", "Server"));
    assert_eq!(info.game_version.as_deref(), Some("1.6.8"));
    assert!(read_info(save().as_bytes()).is_err());
}

#[test]
fn a_summary_from_before_the_game_dated_them_is_whole() {
    let info =
        read_info(&b"<Farmer><name>Mo</name><farmName>Hill</farmName></Farmer>"[..]).unwrap();
    assert_eq!((&*info.farm_name, info.date), ("Hill", None));
}

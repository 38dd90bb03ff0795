use junimo_save_file::{Error, Slot, load};

use crate::support::*;

#[test]
fn a_cut_at_any_byte_is_called_a_cut() {
    for whole in [save().into_bytes(), zlib(&save())] {
        assert_eq!(read(&whole[..0]), Err(Error::Empty));
        for length in 1..whole.len() {
            let result = read(&whole[..length]);
            assert!(matches!(result, Err(Error::Cut { .. })), "{length}: {result:?}");
        }
    }
}

#[test]
fn a_zero_at_any_byte_is_found() {
    let whole = save().into_bytes();
    for at in 3..=whole.len() {
        let mut bytes = whole.clone();
        bytes.resize(whole.len().max(at + 1), 0);
        bytes[at] = 0;
        assert_eq!(read(bytes), Err(Error::Zeros { at: at as u64 }));
    }
    assert_eq!(read([0; 4096]), Err(Error::Zeros { at: 0 }));
}

#[test]
fn damage_to_a_compressed_save_fails_its_checksum() {
    let mut bytes = zlib(&save());
    *bytes.last_mut().unwrap() ^= 1;
    assert!(matches!(read(bytes), Err(Error::Packing(_))));
}

#[test]
fn xml_that_the_game_would_refuse_is_refused_with_the_cause() {
    for (text, cause) in [
        (save_with("<a></b>"), "matches no start tag"),
        (save_with("<m><a>1</a><a>1</ab></m>"), "matches no start tag"),
        (save_with("<m><a>1 & 2</a></m>"), "a bare &"),
        (save_with("<m><1>1</1></m>"), "a broken tag"),
        (save_with("<a>1 & 2</a>"), "a bare &"),
        (save_with("<a>1 < 2</a>"), "a broken tag"),
        (save_with("<a<b></a<b>"), "a broken tag"),
        (save_with("<a b></a>"), "a broken attribute"),
        (save_with("<a b='1' b='2'/>"), "a broken attribute"),
        (save_with("<a>\u{1b}</a>"), "a control character"),
        (save_with("<a>&#1;</a>"), "that XML forbids"),
        (save() + "<SaveGame/>", "after the end"),
        (save() + "aveGame>", "text outside"),
        (save().replace('\u{feff}', "\n"), "not at the very start"),
        (save().replace("<year>2", "<year>two"), "<year> that the game cannot read"),
        (save().replace(">fall<", ">autumn<"), "<currentSeason> that the game cannot read"),
        (save().replace("<dayOfMonth>17</dayOfMonth>", ""), "has no <dayOfMonth>"),
        ("<SaveGame/>".into(), "has no <player>"),
        (info(), "is a SaveGameInfo"),
        ("<html></html>".into(), "XML of another kind"),
        ("{\"format\": 1}".into(), "JSON"),
        ("Dear diary".into(), "not XML"),
    ] {
        let error = read(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
    let mut latin = save_with("<a>?</a>").into_bytes();
    let at = latin.iter().rposition(|&byte| byte == b'?').unwrap();
    latin[at] = 0xE9;
    assert!(read(latin).unwrap_err().to_string().contains("not UTF-8"));
}

#[test]
fn the_fallbacks_come_in_the_games_order() {
    let loaded = |whole: &[Slot]| {
        let loaded = load(|slot| if whole.contains(&slot) { read(save()) } else { read("") });
        loaded.map(|it| (it.slot, it.damage))
    };
    assert_eq!(loaded(&Slot::ORDER), Ok((Slot::Main, None)));
    assert_eq!(loaded(&[Slot::Temporary, Slot::Old]), Ok((Slot::Old, Some(Error::Empty))));
    assert_eq!(loaded(&[Slot::Temporary]), Ok((Slot::Temporary, Some(Error::Empty))));
    assert_eq!(loaded(&[]), Err(Error::Empty));
}

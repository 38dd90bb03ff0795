use std::fs;
use std::path::Path;

use junimo_save_file::{Checked, Error, FindError, Slot, Source};

use crate::support::*;

fn check(path: &Path) -> Result<Vec<Checked>, FindError> {
    Source::open(path)?.check()
}

fn check_zip(bytes: &[u8]) -> Result<Vec<Checked>, FindError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    check(file.path())
}

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn names(checked: &[Checked]) -> Vec<(&str, bool)> {
    checked.iter().map(|it| (&*it.found.name, it.is_whole())).collect()
}

#[test]
fn a_folder_and_its_zip_hold_the_same_saves() {
    let (save, info) = (save(), info());
    type Case<'a> = (&'a [(&'a str, &'a str)], &'a [(&'a str, bool)]);
    let cases: [Case; 11] = [
        (
            &[("A_1/A_1", &save), ("Я_2/Я_2", ""), ("steam_autocloud.vdf", "")],
            &[("A_1", true), ("Я_2", false)],
        ),
        (
            &[("A_1/A_1", &save), ("more/mod-data/A_1/x.json", "{}"), ("more/s.json", "{}")],
            &[("A_1", true)],
        ),
        (&[("saves/Saves/A_1/A_1", &save), ("__MACOSX/A_1/._A_1", "")], &[("A_1", true)]),
        (&[("A_1", &save), ("A_1_old", ""), ("SaveGameInfo", &info)], &[("A_1", true)]),
        (&[("copy/A_1", &save), ("copy/SaveGameInfo", &info[..99])], &[("A_1", false)]),
        (&[("A_1/A_1_old", &save)], &[("A_1", false)]),
        (&[("A_1/A_1", &save), ("backups_2026/may.zip", "")], &[("A_1", true)]),
        (&[("A_1/A_1.bak", &save), ("B_2/B_2", &save)], &[("A_1", false), ("B_2", true)]),
        (&[("home/me/.config/StardewValley/Saves/A_1/A_1", &save)], &[("A_1", true)]),
        (&[("var/lib/docker/volumes/saves/_data/Saves/A_1/A_1", &save)], &[("A_1", true)]),
        (&[("A_1/SaveGameInfo", &info), ("B_2/B_2", &save)], &[("A_1", false), ("B_2", true)]),
    ];
    for (files, expected) in cases {
        let checked = check(folder(files).path()).unwrap();
        assert_eq!(names(&checked), expected);
        assert_eq!(check_zip(&zipped(files)).unwrap(), checked);
    }
    assert_eq!(names(&check_zip(&zipped(&[("A_1\\A_1", &save)])).unwrap()), [("A_1", true)]);
}

#[test]
fn a_folder_falls_back_and_a_lone_file_does_not() {
    let root = folder(&[("A_1/A_1", &save()[..200]), ("A_1/A_1_old", &save())]);
    let load = |path| {
        let mut source = Source::open(&root.path().join(path)).unwrap();
        source.load(&source.saves()[0].clone()).map(|it| it.slot)
    };
    assert_eq!(load("A_1"), Ok(Slot::Old));
    assert_eq!(load("A_1/A_1"), Err(Error::Cut { at: 200 }));
    assert_eq!(load("A_1/A_1_old"), Ok(Slot::Main));
}

#[test]
fn a_place_without_saves_is_refused() {
    let files = [("notes/a.txt", "hello")];
    assert!(matches!(check(folder(&files).path()), Err(FindError::NoSave)));
    assert!(matches!(check_zip(&zipped(&files)), Err(FindError::NoSave)));
    assert!(matches!(check_zip(&zipped(&[])), Err(FindError::NoSave)));
    assert!(matches!(check(Path::new("/dev/null")), Err(FindError::NotAFile)));
}

#[test]
fn a_folder_of_backups_is_refused_with_the_name_of_its_last() {
    let error = check(folder(&[("a.zip", ""), ("b.ZIP", ""), ("c.txt", "")]).path()).unwrap_err();
    assert!(matches!(&error, FindError::OnlyZips(zip) if zip == Path::new("b.ZIP")), "{error}");
}

#[test]
fn a_name_means_the_save_and_not_a_copy_of_it() {
    let root = folder(&[("A copy/A_1", ""), ("A_1/A_1", ""), ("spare/B_2", "")]);
    let source = Source::open(root.path()).unwrap();
    let folder_of = |name| source.named(name).map(|save| save.folder.to_str().unwrap());
    assert_eq!(["A_1", "B_2", "C_3"].map(folder_of), [Some("A_1"), Some("spare"), None]);
}

#[test]
fn a_path_that_leaves_the_zip_is_refused() {
    for name in ["../x", "A_1/../../x", "/etc/x", "..\\x", "C:\\x"] {
        let result = check_zip(&zipped(&[("A_1/A_1", &save()), (name, "")]));
        assert!(matches!(result, Err(FindError::LeavesZip(_))), "{name}: {result:?}");
    }
}

#[test]
fn damage_anywhere_in_a_zips_data_is_found() {
    let whole = zipped(&[("more/s.json", &"{} ".repeat(50)), ("A_1/A_1", &save())]);
    let is_whole = |bytes: &[u8]| check_zip(bytes).is_ok_and(|all| all[0].is_whole());
    assert!(is_whole(&whole));
    for at in [44, 200, 400] {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x10;
        assert!(!is_whole(&bytes), "{at}");
        assert!(matches!(check_zip(&whole[..at]), Err(FindError::DamagedZip(_))));
    }
}

/// Sets a field in both headers of the zip's last entry.
fn with_field(mut zip: Vec<u8>, offsets: [Option<usize>; 2], value: u32) -> Vec<u8> {
    for (magic, offset) in [b"PK\x03\x04", b"PK\x01\x02"].into_iter().zip(offsets) {
        if let Some(offset) = offset {
            let at = zip.windows(4).rposition(|it| it == magic).unwrap() + offset;
            zip[at..at + 4].copy_from_slice(&value.to_le_bytes());
        }
    }
    zip
}

#[test]
fn zip_bombs_are_refused_before_they_unpack() {
    let zip = zipped(&[("A_1/A_1_old", &save()), ("A_1/A_1", &save())]);
    let declaring = |size| check_zip(&with_field(zip.clone(), [Some(22), Some(24)], size));
    assert!(matches!(declaring(3 << 30), Err(FindError::ZipTooLarge)));
    assert_eq!(declaring(1 << 30).unwrap()[0].main, Err(Error::TooLarge));
    assert!(matches!(declaring(100).unwrap()[0].main, Err(Error::Packing(_))));
    let overlapping = check_zip(&with_field(zip, [None, Some(42)], 0));
    assert!(matches!(overlapping, Err(FindError::Overlapping)), "{overlapping:?}");
}

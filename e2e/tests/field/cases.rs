//! Each file in `cases` is a test.

use crate::play::assert_as_expected;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/field/cases");

macro_rules! cases {
    ($($test:ident: $file:literal,)*) => {
        const LISTED: &[&str] = &[$($file),*];
        $(#[test]
        fn $test() {
            let text = std::fs::read_to_string(format!("{FOLDER}/{}.json", $file)).unwrap();
            assert_as_expected(serde_json::from_str(&text).unwrap());
        })*
    };
}

cases! {
    f29: "F29-smapi-is-older",
    f35: "F35-init-script-stops",
    f59: "F59-port-is-taken",
    g01: "G01-crash-names-its-exception",
    g06: "G06-wrong-steam-app-id",
    g07: "G07-empty-festival-day",
    g08: "G08-healthy-panel",
    g10: "G10-healthy-single-container",
    g13: "G13-host-does-not-sleep",
    g14: "G14-own-mod-is-skipped",
    g15: "G15-save-is-cut",
    s01: "S01-errors-without-an-exception",
    s02: "S02-lobby-was-recreated",
    s03: "S03-galaxy-did-not-recover",
    s04: "S04-a-healthy-night",
    s05: "S05-a-night-that-never-ends",
    s06: "S06-the-cause-has-scrolled-away",
    s07: "S07-private-text-in-errors",
    s08: "S08-health-is-hidden",
    s09: "S09-the-sidecar-has-no-lobby",
    s10: "S10-the-pointer-is-gone",
    s11: "S11-the-saves-are-read-only",
}

#[test]
fn every_file_is_listed() {
    assert_eq!(std::fs::read_dir(FOLDER).unwrap().count(), LISTED.len());
}

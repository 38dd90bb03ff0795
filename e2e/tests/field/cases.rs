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
    f59: "F59-port-is-taken",
    g01: "G01-crash-names-its-exception",
    g07: "G07-empty-festival-day",
    g13: "G13-host-does-not-sleep",
    s01: "S01-errors-without-an-exception",
    s04: "S04-a-healthy-night",
    s05: "S05-a-night-that-never-ends",
}

#[test]
fn every_file_is_listed() {
    assert_eq!(std::fs::read_dir(FOLDER).unwrap().count(), LISTED.len());
}

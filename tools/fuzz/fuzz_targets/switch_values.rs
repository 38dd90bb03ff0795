#![no_main]

use fake_junimo::Stack;
use runtime::Switch;
use std::sync::LazyLock;

static SWITCHES: LazyLock<Vec<&Switch>> =
    LazyLock::new(|| Stack::builder().vps().start().unwrap().fakes().deployment().switches());

libfuzzer_sys::fuzz_target!(|text: &str| {
    for switch in &*SWITCHES {
        if let Ok(value) = switch.check(text) {
            assert_eq!(switch.check(&value), Ok(value), "{}", switch.name);
        }
    }
});

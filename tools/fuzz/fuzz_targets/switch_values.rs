#![no_main]

use fake_junimo::Stack;
use runtime::switch::Declaration;
use std::sync::LazyLock;

static SWITCHES: LazyLock<Vec<&Declaration>> =
    LazyLock::new(|| Stack::builder().vps().start().unwrap().fakes().deployment().switches());

libfuzzer_sys::fuzz_target!(|text: &str| {
    for switch in &*SWITCHES {
        if let Ok(value) = switch.read(text) {
            let again = switch.read(value.text()).unwrap();
            assert_eq!((again.text(), again.is_fault()), (value.text(), value.is_fault()));
        }
    }
});

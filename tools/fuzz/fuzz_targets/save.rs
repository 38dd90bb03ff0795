#![no_main]

use farm::save::{decode, encode};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(world) = decode(text) {
        assert_eq!(decode(&encode(&world)), Ok(world));
    }
});

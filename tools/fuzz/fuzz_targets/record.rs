#![no_main]

libfuzzer_sys::fuzz_target!(|record: &[u8]| drop(farm::record::replay(record, true)));

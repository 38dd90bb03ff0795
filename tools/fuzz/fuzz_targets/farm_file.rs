#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(start) = farm::Start::parse(text) {
        fuzz::play_a_night(fuzz::booted(start, None));
    }
});

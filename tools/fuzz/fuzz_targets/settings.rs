#![no_main]

use farm::{Start, settings::Settings};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(loaded) = Settings::parse(text) {
        Settings::parse(&loaded.settings.to_file_text()).unwrap();
        fuzz::play_a_night(fuzz::booted(Start::New, Some(text)));
    }
});

#![no_main]

use dotnet::system_text_json::{Options, read};
use std::collections::BTreeMap;

dotnet::json_class! {
    class "Sample" as pub struct Sample {
        "a" => text: Option<String>,
        "b" => flag: bool,
        "c" => numbers: Option<Vec<i32>>,
        "d" => map: Option<BTreeMap<String, u64>>,
    }
}

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let lenient = Options { comments: true, trailing_commas: true, ..Options::WEB };
    read::<Sample>(json, lenient).ok();
    if read::<Sample>(json, Options::STRICT).is_ok() {
        let text = String::from_utf8_lossy(json);
        serde_json::from_str::<serde::de::IgnoredAny>(text.trim_start_matches('\u{feff}')).unwrap();
    }
});

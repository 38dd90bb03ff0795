#![no_main]

#[allow(dead_code)]
#[path = "../../../crates/vnc/src/messages.rs"]
mod messages;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut rest = bytes;
    while let Ok(Some((message, length))) = messages::parse(rest) {
        if let messages::Message::SetPixelFormat(format) = message {
            assert!(!format.pixel([255; 3]).is_empty());
        }
        rest = &rest[length..];
    }
});

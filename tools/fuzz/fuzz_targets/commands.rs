#![no_main]

use farm::{Command, Start, Who};
use std::sync::LazyLock;

static SAMPLE: LazyLock<Start> = LazyLock::new(Start::sample);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut farm = fuzz::booted(SAMPLE.clone(), None);
    farm.apply(Command::GrantAdmin(Who::Name("Alice".into())));
    for line in text.lines() {
        farm.apply(Command::Console { line: line.into() });
        farm.apply(Command::PlayerSay { name: "Alice".into(), text: format!("!{line}") });
        farm.apply(Command::WebChat { author: line.into(), text: line.into() });
    }
    fuzz::play_a_night(farm);
});

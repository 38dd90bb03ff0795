#![no_main]

use runtime::{
    ClockMode, Service, Shared,
    journal::{Entry, Input, WS},
};

const SECRET: &str = "s3cr/et+é";

libfuzzer_sys::fuzz_target!(|parts: (&str, &str)| {
    let shared = Shared::new(ClockMode::Manual, 0, "any");
    shared.secrets.add(SECRET);
    let text = [parts.0, SECRET, parts.1].concat();
    let input =
        Input { method: WS, path: "auth", query: &text, body: text.as_bytes(), headers: None };
    let mut entry = Entry::new(Service::Server, Default::default(), input);
    entry.set_answer(&text.clone().into());
    shared.journal.push(entry);
    assert!(!format!("{:?}", shared.journal.calls(&Default::default())).contains(SECRET));
});

//! `fakectl`, and the control API beneath it.

use crate::{
    children::Up,
    client::Client,
    rounds::{milliseconds, repeated, show},
};
use std::time::Duration;

pub fn run() {
    repeated(50, || milliseconds(Up::sample)).show("fakectl up, from exec to its ready line", "ms");
    let up = Up::sample();
    let mut values = ["on", "off"].iter().cycle();
    repeated(50, || milliseconds(|| up.ctl(&["freeze", values.next().unwrap()])))
        .show("fakectl freeze on|off", "ms");
    for command in [
        &["state"][..],
        &["faults"],
        &["why", "GET", "/status"],
        &["reset"],
        &["clock", "advance", "1h"],
    ] {
        repeated(20, || milliseconds(|| up.ctl(command)))
            .show(&format!("fakectl {}", command.join(" ")), "ms");
    }
    let mut control = Client::new(&up.at.control);
    let mut flip = || {
        control.ask("PUT /switches/freeze", &format!(r#"{{"value":"{}"}}"#, values.next().unwrap()))
    };
    repeated(200, || milliseconds(&mut flip)).show("PUT /switches/freeze", "ms");
}

pub fn idle() {
    let up = Up::sample();
    std::thread::sleep(Duration::from_millis(200));
    let before = up.process.cpu_seconds();
    std::thread::sleep(Duration::from_secs(5));
    show("fakectl up: CPU in 5 idle seconds", (up.process.cpu_seconds() - before) * 1000.0, "ms");
    show("fakectl up: resident memory", up.process.resident_mb(), "MB");
}

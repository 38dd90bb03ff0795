use super::{Effect, Fault, OFF, check};
use crate::{Parameters, Switch, cite};

pub(super) static FAULT: Fault = Fault {
    switch: Switch {
        name: "bandwidth",
        values: &[OFF, "10kB/s", "500B/s route=/screenshot"],
        default: OFF,
        parser: Some(|value| check(&FAULT, value)),
        effect: "Each answer's body trickles out at this rate.",
        cites: cite!("wire.slow"),
    },
    read,
};

fn read(parameters: &mut Parameters) -> Result<Effect, String> {
    let text = parameters.head.to_ascii_lowercase();
    let in_unit = |(unit, bytes): (&str, u64)| {
        text.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(bytes)
    };
    let rate = [("mb/s", 1_000_000), ("kb/s", 1000), ("b/s", 1)]
        .into_iter()
        .find_map(in_unit)
        .filter(|&rate| rate > 0);
    let rate = rate.ok_or("expected a whole number above 0, then B/s, kB/s or MB/s")?;
    Ok(Box::new(move |fault, _| fault.bytes_per_second = Some(rate)))
}

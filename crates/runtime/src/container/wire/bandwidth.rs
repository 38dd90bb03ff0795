pub(super) use super::armed::seam;
use super::{
    WIRE,
    armed::{RequestFault, WireFault},
    limits::{Limits, limited},
};
use crate::{
    cite,
    switch::{About, Holds, Kind, Phrase, Switch, Words},
};
use fastrand::Rng;

const UNITS: [(&str, u128); 3] = [("MB/s", 1_000_000), ("kB/s", 1000), ("B/s", 1)];

/// Each answer's body trickles out.
#[derive(Clone, Debug, PartialEq)]
pub struct Bandwidth {
    bytes_per_second: u64,
    limits: Limits,
}

impl Bandwidth {
    /// The rate is above 0, in real time.
    pub fn new(bytes_per_second: u64) -> Self {
        Self { bytes_per_second, limits: Limits::default() }
    }
}

limited!(Bandwidth);

impl Switch for Bandwidth {
    const ABOUT: About = About {
        name: "bandwidth",
        default: "off",
        group: WIRE,
        kind: Kind::Cause,
        effect: "Each answer's body trickles out at this rate.",
        cites: cite!("wire.slow"),
    };
    const HOLDS: Holds = Holds::Rules;
    const EXAMPLES: &[&str] = &["10kB/s", "500B/s route=/screenshot"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let text = words.kind();
        let in_unit = |(unit, bytes): (&str, u128)| {
            let number: u64 = text.strip_suffix(&unit.to_ascii_lowercase())?.parse().ok()?;
            u64::try_from(u128::from(number) * bytes).ok()
        };
        let rate = UNITS.into_iter().find_map(in_unit).filter(|&rate| rate > 0);
        let bytes_per_second =
            rate.ok_or("expected a whole number above 0, then B/s, kB/s or MB/s")?;
        Ok(Self { bytes_per_second, limits: Limits::parse(words)? })
    }

    fn print(&self) -> Phrase {
        self.limits.print(Phrase::new(Phrase::amount(self.bytes_per_second.into(), &UNITS, "B/s")))
    }
}

impl WireFault for Bandwidth {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn apply(&self, request: &mut RequestFault, _: &mut Rng) {
        request.bytes_per_second = Some(self.bytes_per_second);
    }
}

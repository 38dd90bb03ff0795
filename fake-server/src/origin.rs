//! The farm that a boot makes if it finds no save: that of the start, or the one that a reset asked for.

use control::reset::{Arrange, FarmChoice, FarmSource, Reset};
use farm::{Start, save};
use parking_lot::Mutex;
use runtime::Error;
use std::sync::Arc;

pub struct Origin {
    at_start: Start,
    asked_for: Mutex<Option<AskedFor>>,
}

struct AskedFor {
    start: Start,
    is_booted: bool,
}

impl Origin {
    pub fn new(at_start: Start) -> Arc<Self> {
        Arc::new(Self { at_start, asked_for: Mutex::default() })
    }

    /// The farm, and whether it wins over a stored one. A restart after that boot loads what was saved.
    pub fn for_this_boot(&self) -> (Start, bool) {
        match &mut *self.asked_for.lock() {
            Some(asked) => (asked.start.clone(), !std::mem::replace(&mut asked.is_booted, true)),
            None => (self.at_start.clone(), false),
        }
    }
}

impl FarmSource for Origin {
    fn prepare(self: Arc<Self>, reset: &Reset) -> Result<Arrange, Error> {
        let start = match (&reset.farm, reset.date.as_deref()) {
            (None, None) => None,
            (None, date) => Some(dated(self.at_start.clone(), date)?),
            (Some(farm), date) => Some(dated(read(farm).map_err(Error::Usage)?, date)?),
        };
        let asked_for = start.map(|start| AskedFor { start, is_booted: false });
        Ok(Box::new(move || *self.asked_for.lock() = asked_for))
    }
}

/// `date` is the value of `--date` and `FAKE_DATE`.
pub fn dated(start: Start, date: Option<&str>) -> Result<Start, Error> {
    match date {
        Some(date) => Ok(start.on(date.parse().map_err(Error::Usage)?)),
        None => Ok(start),
    }
}

fn read(farm: &FarmChoice) -> Result<Start, String> {
    match farm {
        FarmChoice::New => Ok(Start::New),
        FarmChoice::Sample => Ok(Start::sample()),
        FarmChoice::Toml(text) => Start::parse(text).map_err(|error| error.to_string()),
        FarmChoice::Model(text) => match save::decode(text).map_err(|error| error.to_string())? {
            world if save::is_bare_save_name(&world.save_name) => Ok(Start::Save(world.into())),
            world => Err(format!("{:?} cannot name a save's folder", world.save_name)),
        },
    }
}

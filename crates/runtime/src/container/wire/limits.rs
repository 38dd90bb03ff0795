//! Which requests a fault of the wire hits.

use crate::switch::{Phrase, Words};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Limits {
    /// It may end in `*`.
    pub route: Option<String>,
    pub count: Option<u64>,
    pub chance: Option<f64>,
}

impl Limits {
    pub fn parse(words: &mut Words) -> Result<Self, String> {
        let route = words.text("route").map(str::to_owned);
        let count = words.number::<std::num::NonZeroU64>("count")?.map(u64::from);
        let chance = words.number("chance")?;
        if chance.is_some_and(|chance| !(0.0..=1.0).contains(&chance)) {
            return Err("chance is between 0 and 1".into());
        }
        if route.as_ref().is_some_and(|route| !route.starts_with('/')) {
            return Err("route starts with /".into());
        }
        Ok(Self { route, count, chance })
    }

    pub fn print(&self, fault: Phrase) -> Phrase {
        fault
            .with("route", self.route.as_ref())
            .with("count", self.count)
            .with("chance", self.chance)
    }

    pub fn spare_no_request(&self) -> bool {
        *self == Self::default()
    }
}

/// Gives a fault with a field `limits` the methods that set them. They are its own, so that callers import no trait.
macro_rules! limited {
    ($fault:ty) => {
        impl $fault {
            /// Only this path, or those that start with it if it ends in `*`.
            #[must_use]
            pub fn route(mut self, path: impl Into<String>) -> Self {
                self.limits.route = Some(path.into());
                self
            }

            /// Only this many requests. The rule is gone once one service has had them.
            #[must_use]
            pub fn times(mut self, count: u64) -> Self {
                self.limits.count = Some(count);
                self
            }

            /// Each request with this probability, drawn from the seed.
            #[must_use]
            pub fn chance(mut self, chance: f64) -> Self {
                self.limits.chance = Some(chance);
                self
            }
        }
    };
}
pub(super) use limited;

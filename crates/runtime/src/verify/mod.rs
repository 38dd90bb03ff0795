//! Expectations about the journal, for users' tests.

#![warn(missing_docs)]

mod expected;
mod matchers;
mod report;

pub use expected::Expected;
pub use matchers::{Matchers, Outcome};

use crate::{Call, CallFilter, Error, Journal};
use matchers::Difference;

impl Journal {
    /// The matching calls, once there are enough of them or the wait is over.
    pub async fn wait_for(&self, expected: &Expected) -> Result<Vec<Call>, Error> {
        expected.check()?;
        let Expected { filter, matchers, .. } = expected;
        let enough = async {
            let (mut seen, mut unseen) = (0, filter.clone());
            loop {
                let grown = self.growth();
                let new =
                    self.pick(&unseen, |it, _| matchers.differences(it).is_empty().then_some(()));
                seen += new.len();
                if seen >= expected.at_least {
                    return;
                }
                unseen.after = unseen.after.max(self.last_seq());
                grown.await;
            }
        };
        if !expected.within.is_zero() {
            tokio::time::timeout(expected.within, enough).await.ok();
        }
        let masker = self.secrets.masker();
        Ok(self.pick(filter, |entry, seq| {
            matchers.differences(entry).is_empty().then(|| Call::of(entry, seq, &masker))
        }))
    }

    /// The matching calls, or a refusal that shows the nearest ones.
    pub async fn verify(&self, expected: &Expected) -> Result<Vec<Call>, Error> {
        let calls = self.wait_for(expected).await?;
        let found = calls.len();
        // What was dropped, cut or masked may have matched, so it counts against an upper bound.
        let complete = self.holds_all_after(expected.filter.after);
        let undecided = self.undecided(expected);
        let enough = found >= expected.at_least;
        if enough && expected.at_most.is_none_or(|most| complete && found + undecided <= most) {
            return Ok(calls);
        }
        let wanted = report::describe(expected, &self.secrets.masker());
        let mut report = format!("expected {wanted}, but the journal has {found}");
        report += &report::nearest(self, expected, !enough);
        if undecided > 0 {
            report += &format!("\n{undecided} more may have matched, but were not kept whole");
        }
        if !complete {
            let dropped = self.dropped();
            report += &format!(
                "\nthe journal is full and dropped {dropped} older calls, which are not counted"
            );
        }
        Err(Error::Unmet { found, report })
    }

    /// How many calls match in all that is known of them, but not all is known.
    fn undecided(&self, expected: &Expected) -> usize {
        let path = Some(expected.filter.target().0.to_owned());
        let (filter, matchers) =
            (CallFilter { path, ..expected.filter.clone() }, expected.all_matchers());
        let undecided = self.pick(&filter, |entry, _| {
            let differences = matchers.differences(entry);
            let is_unknown = |it: &Difference| matches!(it, Difference::Unknown(_));
            (!differences.is_empty() && differences.iter().all(is_unknown)).then_some(())
        });
        undecided.len()
    }
}

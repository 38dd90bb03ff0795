//! Which of a farm's backups `--keep` spares.

use std::collections::BTreeSet;

use jiff::{Timestamp, ToSpan, civil::Date, tz::TimeZone};

const DAYS_KEPT: usize = 14;
const WEEKS_KEPT: usize = 8;

/// `made` is in the order of making, newest first. Gives the places in it that stay.
pub fn survivors(made: &[Timestamp], newest: usize) -> BTreeSet<usize> {
    let days: Vec<_> = made.iter().map(|at| at.to_zoned_datetime(TimeZone::UTC).date()).collect();
    let monday = |day: &Date| day.saturating_sub(day.weekday().to_monday_zero_offset().days());
    let weeks: Vec<_> = days.iter().map(monday).collect();
    (0..newest.min(made.len()))
        .chain(last_of_each(&days, DAYS_KEPT, 1))
        .chain(last_of_each(&weeks, WEEKS_KEPT, 7))
        .collect()
}

/// A period is let go only when it is too old by the clock, and `count` others have had a backup
/// since. So neither an idle month nor a clock that jumps either way expires the history.
fn last_of_each(periods: &[Date], count: usize, days_each: usize) -> Vec<usize> {
    let Some(now) = periods.first() else { return Vec::new() };
    let oldest = now.saturating_sub(((count * days_each) as i64).days());
    let (mut recent, mut kept) = (BTreeSet::from([now]), Vec::new());
    for (place, period) in periods.iter().enumerate().skip(1) {
        if recent.len() <= count {
            recent.insert(period);
        }
        let is_last = *period != periods[place - 1];
        if is_last && (recent.contains(period) || *period >= oldest) {
            kept.push(place);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(time: &str) -> Timestamp {
        format!("{time}:00Z").parse().unwrap()
    }

    /// Prunes after each backup, as `smoke backup --keep 3` does.
    fn after(
        mut kept: Vec<Timestamp>,
        more: impl IntoIterator<Item = Timestamp>,
    ) -> Vec<Timestamp> {
        for made in more {
            kept.insert(0, made);
            kept = survivors(&kept, 3).into_iter().map(|place| kept[place]).collect();
        }
        kept
    }

    /// Four a day, from 1 January to Wednesday, 30 June.
    fn half_a_year() -> Vec<Timestamp> {
        after(Vec::new(), at("2027-01-01T03:00").series(6.hours()).take(181 * 4))
    }

    #[test]
    fn the_newest_stay_with_the_last_of_14_days_and_of_8_weeks() {
        let newest = ["21", "15", "09"].map(|hour| at(&format!("2027-06-30T{hour}:00")));
        let days = at("2027-06-29T21:00").series(-24.hours()).take(14);
        let sundays = at("2027-06-13T21:00").series(-168.hours()).take(6);
        let expected: Vec<_> = newest.into_iter().chain(days).chain(sundays).collect();
        assert_eq!(half_a_year(), expected);
    }

    #[test]
    fn an_evening_of_ruined_saves_displaces_no_earlier_day() {
        let history = half_a_year();
        let kept = after(history.clone(), at("2027-06-30T21:01").series(1.minute()).take(170));
        assert_eq!(kept[3..], history[3..]);
    }

    #[test]
    fn a_wrong_clock_costs_the_history_no_more_than_one_more_day_would() {
        let history = half_a_year();
        let spared = [&history[..1], &history[3..16], &history[17..history.len() - 1]].concat();
        for wrong in ["1970-01-01T00:00", "2027-06-20T01:00", "2099-01-01T00:00"] {
            let kept = after(history.clone(), at(wrong).series(1.minute()).take(50));
            assert!(kept[0] == at(wrong) + 49.minutes(), "the newest is the last one made");
            assert!(spared.iter().all(|it| kept.contains(it)), "{wrong}: {kept:?}");

            let right = at("2027-06-30T22:00").series(1.minute());
            let flapping = at(wrong).series(1.minute()).zip(right).flat_map(<[_; 2]>::from);
            let kept = after(history.clone(), flapping.take(100));
            assert!(spared.iter().all(|it| kept.contains(it)), "{wrong}: {kept:?}");
        }
    }
}

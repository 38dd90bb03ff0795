//! Dates as .NET prints them.

use jiff::Timestamp;

/// A `DateTime` in the round-trip format.
pub fn date_time(at: Timestamp) -> String {
    format!("{}.{:07}Z", at.strftime("%Y-%m-%dT%H:%M:%S"), at.subsec_nanosecond() / 100)
}

/// A `DateTimeOffset` in the round-trip format.
pub fn date_time_offset(at: Timestamp) -> String {
    date_time(at).replace('Z', "+00:00")
}

//! The parts of .NET that show on the wire: its JSON reader, its exceptions and its web servers' dialects.

mod exception;
mod http_listener;
mod parse;
pub mod system_text_json;
mod time;

pub use exception::{Exception, Failure};
pub use http_listener::{HttpListener, ListenerRequest, REQUEST_ID, without_dot_segments};
pub use parse::{parse_bool, parse_double, parse_integer};
pub use time::{date_time, date_time_offset};

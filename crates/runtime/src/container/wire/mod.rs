//! Faults of the wire, which any HTTP service can have. They use real time, as callers' timeouts do.

mod armed;
mod limits;
mod rules;

pub(crate) use armed::{Ending, RequestFault, WireFaults};

use crate::{Container, switch::Group};

const WIRE: Group = Group("wire");

// Where several hit one request, the earlier one in this list decides how it ends.
crate::switches! {
    on Container:
    latency::Latency,
    bandwidth::Bandwidth,
    connection_reset::ConnectionReset,
    empty_reply::EmptyReply,
    http_status::HttpStatus,
    cut_reply::CutReply,
    refuse::Refuse,
}

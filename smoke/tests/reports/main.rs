//! The field reports, played on fakes in this process and diagnosed by smoke.

mod healthy;
mod kinds;
mod later_build;
mod normal;
mod page;
mod support;
mod switches;
mod table;

//! The core rules, driven through commands alone.

mod cabins;
mod client;
mod clock;
mod crops;
mod farmhands;
mod festivals;
mod files;
mod host;
mod import;
mod loading;
mod marriage;
mod properties;
mod records;
mod released;
mod table;

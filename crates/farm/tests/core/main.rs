//! The core rules, driven through commands alone.

mod cabins;
mod clock;
mod farmhands;
mod files;
mod loading;
mod properties;
mod records;
mod table;
mod valley;

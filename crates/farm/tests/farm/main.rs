//! The farm's rules, through its commands.

mod commands;

//! A whole fake JunimoServer deployment inside a Rust test.

//! The harness and the tests that spawn the real binaries.

//! What a step tells GitHub's runner: outputs, the job's summary and errors.

use anyhow::{Context, Result};
use std::{
    fs::OpenOptions,
    hash::{BuildHasher, RandomState},
    io::Write,
};

fn append(variable: &str, text: &str) -> Result<()> {
    let path = std::env::var_os(variable).with_context(|| format!("{variable} is not set"))?;
    let mut file = OpenOptions::new().append(true).create(true).open(path)?;
    writeln!(file, "{text}").with_context(|| format!("cannot write to {variable}"))
}

pub fn set_output(name: &str, value: &str) -> Result<()> {
    anyhow::ensure!(!value.contains(['\r', '\n']), "the output {name} holds a line break");
    append("GITHUB_OUTPUT", &format!("{name}={value}"))
}

pub fn add_to_summary(markdown: &str) -> Result<()> {
    append("GITHUB_STEP_SUMMARY", markdown)
}

pub fn annotate_error(text: &str) {
    println!("::error::{}", text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
}

/// The runner takes no printed line for a command meanwhile.
pub fn without_commands<T>(work: impl FnOnce() -> T) -> T {
    let token = RandomState::new().hash_one(0);
    println!("::stop-commands::{token:x}");
    let result = work();
    println!("::{token:x}::");
    result
}

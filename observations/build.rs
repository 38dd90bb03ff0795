//! Embeds every ledger file, so that adding one needs no Rust.

#[path = "src/layout.rs"]
mod layout;

use std::{env, fmt::Write, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for watched in [layout::BEHAVIOURS, layout::PROFILES, layout::RECORDINGS, layout::CONFORMANCE] {
        println!("cargo::rerun-if-changed={watched}");
    }
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut list = String::from("&[");
    for name in layout::data_files(&root)? {
        write!(list, "({name:?}, {:?}),", fs::read_to_string(root.join(&name))?)?;
    }
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("embedded.rs"), list + "]")?;
    Ok(())
}

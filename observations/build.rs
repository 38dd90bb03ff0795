//! Embeds every ledger file, so that adding one needs no Rust.

use std::{env, fmt::Write, fs, path::Path};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("behaviours");
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    let mut list = String::from("&[");
    for path in paths {
        let text = fs::read_to_string(&path)?;
        write!(list, "({:?}, {text:?}),", path.file_name().unwrap_or_default())?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("behaviours.rs"), list + "]")?;
    Ok(())
}

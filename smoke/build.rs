//! Collects the texts and names in smoke's source, which are all that it can write by itself.
//! Redaction needs them to tell a key such as `server` from smoke's own use of that word.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut texts = BTreeSet::new();
    collect(Path::new("src"), &mut texts)?;
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out).join("vocabulary.txt"), Vec::from_iter(texts).join("\n"))
}

fn collect(path: &Path, texts: &mut BTreeSet<String>) -> io::Result<()> {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return Ok(());
    }
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| collect(&entry?.path(), texts));
    }
    let source = String::from_utf8_lossy(&fs::read(path)?).to_lowercase();
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        texts.extend(line.replace("\\\"", "'").split('"').skip(1).step_by(2).map(str::to_owned));
        // A field's name is also written in camel case, and with hyphens.
        for name in line.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            texts.extend([name.to_owned(), name.replace('_', ""), name.replace('_', "-")]);
        }
    }
    Ok(())
}

//! What the tests of `smoke backup` share.

use e2e::binary;
use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// `smoke backup --json` with `flags`, from `folder` into its `backups`.
pub fn backup(folder: &Path, flags: &[impl AsRef<str>]) -> Command {
    let mut command = Command::new(binary("smoke"));
    let run = crate::smoke_support::smoke(folder, flags);
    let variables = run.get_envs().filter_map(|(name, value)| Some((name, value?)));
    command.env_clear().envs(variables).current_dir(folder);
    command.args(["backup", "--json", "--to", "backups"]).args(flags.iter().map(AsRef::as_ref));
    command
}

#[track_caller]
pub fn exits(command: &mut Command, code: i32) -> Value {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn zip_of(printed: &Value) -> PathBuf {
    printed["backups"][0]["file"].as_str().unwrap().into()
}

/// All that is in `folder`'s backups, but the lock.
pub fn stored(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join("backups")).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| !path.ends_with(".smoke-backup.lock"));
    paths.sort();
    paths
}

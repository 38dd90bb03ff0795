//! `fakectl replay`.

use crate::{failure::Failure, output::Output};
use std::{fs::File, io::BufReader, path::Path};

#[derive(serde::Serialize)]
struct Replayed {
    steps: u64,
    hash: String,
}

pub fn run(file: &Path, any_build: bool, output: Output) -> Result<(), Failure> {
    let about_the_file =
        |cause: &dyn std::fmt::Display| Failure::failed(format!("{}: {cause}", file.display()));
    let record = BufReader::new(File::open(file).map_err(|error| about_the_file(&error))?);
    let replayed =
        farm::record::replay(record, any_build).map_err(|error| about_the_file(&error))?;
    let replayed = Replayed { steps: replayed.steps as u64, hash: replayed.hash };
    output.show(&replayed, |Replayed { steps, hash }| {
        format!("{steps} steps replay the same, to hash {hash}")
    });
    Ok(())
}

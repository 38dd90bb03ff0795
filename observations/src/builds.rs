//! The builds that the fakes can follow, each stated as its differences from the default.

use crate::{
    Change, DEFAULT_BUILD, Folder, Grade, LedgerError,
    folder::FORMAT,
    layout::{PROFILES, RECORDINGS},
};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

const MAX_ID_LENGTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    format: u32,
    pub build: String,
    pub summary: String,
    /// In the order in which they apply.
    #[serde(default, rename = "change")]
    pub changes: Vec<Change>,
}

impl Profile {
    /// No different from the default.
    pub fn plain(build: &str) -> Self {
        let summary = "The build that was recorded, and the default.".into();
        Self { format: FORMAT, build: build.into(), summary, changes: Vec::new() }
    }
}

/// The grades that a recording can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordingGrade {
    Isolated,
    #[default]
    Live,
}

impl From<RecordingGrade> for Grade {
    fn from(grade: RecordingGrade) -> Self {
        match grade {
            RecordingGrade::Isolated => Self::Isolated,
            RecordingGrade::Live => Self::Live,
        }
    }
}

/// What `smoke accept` concluded from one recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Findings {
    pub format: u32,
    pub build: String,
    /// What the server called itself, which differs where only `--build` could name the commit.
    pub reported_as: String,
    /// Counts this build's findings from 1. Their changes apply in that order.
    pub number: usize,
    pub date: String,
    /// The recording's path in the observations folder.
    pub recording: String,
    /// Version 0.1.0 wrote none, and meant `live`.
    #[serde(default)]
    pub grade: RecordingGrade,
    /// The behaviours for which the recording is evidence.
    pub confirms: Vec<String>,
    /// What no change could make the fakes follow, when the recording was accepted.
    pub open: Vec<String>,
    #[serde(default, rename = "change", skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
}

#[cfg(feature = "conformance")]
impl Findings {
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("findings hold only texts, numbers and lists")
    }
}

impl Folder {
    /// Each build's oldest first.
    pub fn findings(&self) -> Result<Vec<Findings>, LedgerError> {
        let mut all = self.parse::<Findings>(RECORDINGS)?;
        all.sort_by_key(|(_, findings)| findings.number);
        all.into_iter().map(|(path, it)| checked(path, &it.build.clone(), it)).collect()
    }

    /// The default first. Each has the changes that were accepted for its build.
    pub fn profiles(&self) -> Result<Vec<Profile>, LedgerError> {
        let mut profiles = vec![Profile::plain(DEFAULT_BUILD)];
        for (path, profile) in self.parse::<Profile>(PROFILES)? {
            profiles.retain(|earlier| earlier.build != profile.build);
            profiles.push(checked(path, &profile.build.clone(), profile)?);
        }
        profiles.sort_by_key(|profile| profile.build != DEFAULT_BUILD);
        for Findings { build, date, changes, .. } in self.findings()? {
            match profiles.iter_mut().find(|profile| profile.build == build) {
                Some(profile) => profile.changes.extend(changes),
                None => {
                    let summary = format!("Accepted from a recording of {date}.");
                    profiles.push(Profile { format: FORMAT, build, summary, changes });
                }
            }
        }
        Ok(profiles)
    }
}

/// The profiles that this program was built with, parsed once.
pub fn embedded() -> &'static [Profile] {
    static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| {
        Folder::embedded().profiles().unwrap_or_else(|error| panic!("embedded {error}"))
    });
    &PROFILES
}

/// The error lists the valid ids.
pub fn find<'a>(profiles: &'a [Profile], id: &str) -> Result<&'a Profile, String> {
    profiles.iter().find(|profile| profile.build == id).ok_or_else(|| {
        let ids: Vec<_> = profiles.iter().map(|profile| profile.build.as_str()).collect();
        format!("unknown build {id:?}; the builds are {}", ids.join(", "))
    })
}

/// Like [`find`], but also by the tag of the server's image, with or without the image's name and digest.
pub fn resolve<'a>(profiles: &'a [Profile], name: &str) -> Result<&'a Profile, String> {
    let without_digest = name.trim().split('@').next().unwrap_or_default();
    let tag = without_digest.rsplit(':').next().unwrap_or_default();
    let has_tag = |profile: &&Profile| profile.build.split_once('_').is_some_and(|it| it.0 == tag);
    let tagged: Vec<_> = profiles.iter().filter(has_tag).collect();
    match (find(profiles, name), &tagged[..]) {
        (Ok(profile), _) | (_, &[profile]) => Ok(profile),
        (Err(unknown), []) => Err(format!("{unknown}. An image's tag is the part before the _")),
        (Err(_), several) => {
            let ids: Vec<_> = several.iter().map(|profile| profile.build.as_str()).collect();
            Err(format!("{name:?} fits the builds {}; name one of them", ids.join(", ")))
        }
    }
}

/// An id becomes the name of a folder and the value of a header.
pub fn check_id(id: &str) -> Result<(), String> {
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "._+-".contains(letter);
    let starts_well = id.starts_with(|first: char| first.is_ascii_alphanumeric());
    if starts_well && id.len() <= MAX_ID_LENGTH && id.chars().all(is_safe) && !id.contains("..") {
        return Ok(());
    }
    Err(format!(
        "{:?} is not a BUILD_ID, which is at most {MAX_ID_LENGTH} letters, digits and ._+- as in {DEFAULT_BUILD}",
        &id[..id.floor_char_boundary(MAX_ID_LENGTH)]
    ))
}

fn checked<T>(path: &std::path::Path, id: &str, content: T) -> Result<T, LedgerError> {
    check_id(id).map(|()| content).map_err(|cause| LedgerError::at(path, cause))
}

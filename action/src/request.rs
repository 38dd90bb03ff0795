//! One run that somebody has asked for. It travels between the jobs as JSON.

use serde::{Deserialize, Serialize};

const MAX_FILTER_LENGTH: usize = 100;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Request {
    /// `None` for a run of a branch, which has no comment.
    pub pull_request: Option<u64>,
    pub commit: Commit,
    pub filter: Filter,
    pub is_fork: bool,
}

impl std::str::FromStr for Request {
    type Err = serde_json::Error;

    fn from_str(json: &str) -> Result<Self, Self::Err> {
        serde_json::from_str(json)
    }
}

/// Empty for all plays. It holds nothing that a shell, Markdown's code spans or a workflow would act on.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Filter(String);

impl TryFrom<String> for Filter {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // It means the same to `smoke`, and would end a cell of a table.
        let text = text.replace('|', ",");
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || " ,._-".contains(letter);
        if text.len() > MAX_FILTER_LENGTH || !text.chars().all(is_plain) {
            return Err(format!(
                "A filter has at most {MAX_FILTER_LENGTH} letters, digits, spaces, commas, bars, dots, dashes and underscores."
            ));
        }
        Ok(Self(text.trim().into()))
    }
}

impl Filter {
    pub fn text(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|text| !text.is_empty())
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Commit(String);

impl TryFrom<String> for Commit {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        let is_whole = [40, 64].contains(&id.len()) && id.bytes().all(|it| it.is_ascii_hexdigit());
        is_whole.then_some(Self(id)).ok_or("a commit is named by its whole id")
    }
}

impl Commit {
    pub fn id(&self) -> &str {
        &self.0
    }
}

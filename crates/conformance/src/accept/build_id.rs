//! Which build a recording is evidence for.

use observations::{DEFAULT_BUILD, builds};

use crate::diff::{Seen, names_no_commit};
use smoke_core::command::Error;

pub fn of(seen: &Seen, given: Option<&str>) -> Result<String, Error> {
    let needed = |why| {
        Error::Usage(format!("{why}; name the build with --build, as in --build {DEFAULT_BUILD}"))
    };
    let reported = seen.build_id.as_deref();
    let id = match (given, reported) {
        (Some(id), _) => id,
        (None, None) => return Err(needed("the recording shows no BUILD_ID".into())),
        (None, Some(id)) if names_no_commit(id) => {
            return Err(needed("version 1.4.1 stands for an unknown commit".into()));
        }
        (None, Some(id)) => id,
    };
    builds::check_id(id).map_err(needed)?;
    match reported.filter(|reported| !may_be(reported, id)) {
        Some(reported) => Err(Error::Failed(format!(
            "the server calls itself {reported}, which contradicts --build {id}; nothing was written"
        ))),
        None => Ok(id.to_owned()),
    }
}

/// A server that names no commit may be any build of that game that has no version of its own.
fn may_be(reported: &str, id: &str) -> bool {
    let game = |id: &str| id.rsplit_once('_').map(|(_, game)| game.to_owned());
    let has_a_version = id.starts_with(char::is_numeric);
    id == reported || names_no_commit(reported) && !has_a_version && game(id) == game(reported)
}

#[cfg(test)]
mod tests {
    use super::may_be;

    #[test]
    fn only_a_server_that_names_no_commit_can_be_given_another_name() {
        for (reported, id, fits) in [
            ("1.5.0-preview.140_1.6.15", "1.5.0-preview.140_1.6.15", true),
            ("1.5.0-preview.140_1.6.15", "1.5.0-preview.127_1.6.15", false),
            ("1.5.0-preview.140_1.6.15", "git-b0c7598_1.6.15", false),
            ("git-1234567_1.6.15", "git-b0c7598_1.6.15", false),
            ("1.4.1_1.6.15", "git-b0c7598_1.6.15", true),
            ("1.4.1_1.6.15", "1.4.1_1.6.15", true),
            ("1.4.1_1.6.16", "git-b0c7598_1.6.15", false),
            ("1.4.1_1.6.15", "1.5.0-preview.127_1.6.15", false),
        ] {
            assert_eq!(may_be(reported, id), fits, "{reported} as {id}");
        }
    }
}

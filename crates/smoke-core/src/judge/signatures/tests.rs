use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::*;

fn all_phrases() -> impl Iterator<Item = (&'static String, &'static Evidence)> {
    let rows = TABLE.line.iter().map(|row| &row.says);
    rows.chain(TABLE.stage.iter().map(|stage| &stage.says)).chain(TABLE.mark.values()).flatten()
}

#[test]
fn each_known_line_cites_a_place_in_upstream_or_a_public_page() {
    assert!(all_phrases().count() > 200);
    for (words, evidence) in all_phrases() {
        let is_a_place = match evidence {
            Evidence::Upstream { file, lines } => {
                (file.ends_with(".cs") || file.ends_with(".sh")) && !lines.contains(&0)
            }
            Evidence::Public(url) => url.path_segments().unwrap().count() >= 4,
        };
        assert!(is_a_place, "{words}: {evidence:?}");
    }
    for vague in ["", "upstream", "AuthService.cs", "AuthService.cs:"] {
        Evidence::try_from(vague.to_owned()).unwrap_err();
    }
}

#[test]
fn each_fault_has_a_check_a_fix_and_a_word_on_restarting() {
    for row in &TABLE.line {
        let parts = [row.check.is_some(), !row.fix.is_empty(), row.restart.is_some()];
        assert_eq!(parts, [row.means != Meaning::Harmless; 3], "{}", row.cause);
        assert!(row.cured_by.is_none_or(|cure| TABLE.mark.contains_key(&cure)), "{}", row.cause);
        assert!(row.patience.is_none() || row.cured_by.is_some(), "{}", row.cause);
    }
    for doing in [WAITING_FOR_FILES, INSTALLING_SMAPI] {
        assert!(TABLE.stage.iter().any(|stage| stage.doing == doing));
    }
}

#[test]
fn no_row_is_hidden_by_an_earlier_one() {
    for row in &TABLE.line {
        let with = row.with.iter().flatten().next().map_or("", String::as_str);
        for words in row.says.keys() {
            let entry = LogEntry::parse(&format!("[10:00:00 ERROR game] {words} {with}")).unwrap();
            assert_eq!(identify(&entry).unwrap().signature.cause, row.cause, "{words}");
        }
    }
}

/// Upstream's calls that need no row, and why.
#[derive(Deserialize)]
struct Unlisted {
    why: String,
    calls: Vec<Evidence>,
}

fn unlisted() -> Vec<Unlisted> {
    let mut table: BTreeMap<String, _> = toml::from_str(include_str!("unlisted.toml")).unwrap();
    table.remove("unlisted").unwrap()
}

#[test]
fn each_call_without_a_row_has_a_reason() {
    assert!(unlisted().iter().all(|it| !it.why.is_empty() && !it.calls.is_empty()));
}

fn read_sources(path: &Path, sources: &mut BTreeMap<String, String>) {
    let name = path.file_name().unwrap().to_str().unwrap();
    if path.is_dir() {
        for entry in std::fs::read_dir(path).unwrap() {
            read_sources(&entry.unwrap().path(), sources);
        }
    } else if name.ends_with(".cs") || name.ends_with(".sh") {
        sources.insert(name.into(), std::fs::read_to_string(path).unwrap());
    }
}

#[test]
#[ignore = "needs JUNIMO_SOURCE, a checkout of JunimoServer at b0c7598"]
fn upstream_has_each_cited_line_and_no_warning_or_error_that_was_not_judged() {
    let (root, mut sources) = (std::env::var("JUNIMO_SOURCE").unwrap(), BTreeMap::new());
    for part in
        ["mod/JunimoServer", "mod/JunimoServer.Shared", "tools/steam-service", "docker/rootfs"]
    {
        read_sources(&Path::new(&root).join(part), &mut sources);
    }
    let unlisted = unlisted();
    let others = unlisted.iter().flat_map(|it| &it.calls).map(|call| ("", call));
    let mut judged = Vec::new();
    for (words, evidence) in all_phrases().map(|(words, it)| (words.as_str(), it)).chain(others) {
        let Evidence::Upstream { file, lines } = evidence else { continue };
        for line in lines {
            let text = sources[file].lines().nth(line - 1).unwrap();
            assert!(text.contains(words), "{file}:{line} lacks {words:?}");
            judged.push((file, *line));
        }
    }
    let mut missed = Vec::new();
    for (file, source) in &sources {
        let mut call = 0;
        for (line, text) in (1..).zip(source.lines()).filter(|it| !it.1.trim().starts_with("//")) {
            call = if text.contains("Log(") { line } else { call };
            let is_judged = || (call..=line).any(|line| judged.contains(&(file, line)));
            if (text.contains("LogLevel.Warn") || text.contains("LogLevel.Error")) && !is_judged() {
                missed.push(format!(
                    "{file}:{call} {}",
                    source.lines().nth(call - 1).unwrap().trim()
                ));
            }
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

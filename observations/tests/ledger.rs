//! Holds the ledger, the code that cites it and the docs page to each other.

use observations::{Evidence, Grade, Ledger, page, recordings};
use std::{collections::BTreeSet, fs, path::Path};

fn ledger() -> Ledger {
    Ledger::load(recordings::checkout_folder()).unwrap_or_else(|error| panic!("{error}"))
}

fn workspace() -> &'static Path {
    recordings::checkout_folder().parent().unwrap()
}

fn rust_sources(folder: &Path, texts: &mut Vec<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() && name != "target" && !name.starts_with('.') {
            rust_sources(&path, texts);
        } else if name.ends_with(".rs") {
            texts.push(fs::read_to_string(path).unwrap());
        }
    }
}

/// What follows each `marker` in the workspace's Rust code.
fn after_each(marker: &str) -> Vec<String> {
    let mut texts = Vec::new();
    rust_sources(workspace(), &mut texts);
    texts.iter().flat_map(|text| text.split(marker).skip(1)).map(str::to_owned).collect()
}

fn cited_ids() -> BTreeSet<String> {
    let uses = after_each(concat!("cite", "!("));
    let lists = uses.iter().map(|rest| rest.split(')').next().unwrap());
    let in_code = lists.flat_map(|list| list.split('"').skip(1).step_by(2)).map(str::to_owned);
    let folder = observations::Folder::read(recordings::checkout_folder()).unwrap();
    let changes = folder.profiles().unwrap().into_iter().flat_map(|profile| profile.changes);
    let witnessed = folder.rules().unwrap().witnesses.into_iter().map(|it| it.behaviour);
    in_code.chain(changes.flat_map(|change| change.behaviours)).chain(witnessed).collect()
}

fn test_names() -> BTreeSet<String> {
    let tests = [after_each("#[test]"), after_each("#[tokio::test")].concat();
    tests
        .iter()
        .filter_map(|rest| Some(rest.split_once("fn ")?.1.split_once('(')?.0.to_owned()))
        .collect()
}

#[track_caller]
fn assert_none(what: &str, found: impl Iterator<Item = String>) {
    let found: Vec<_> = found.collect();
    assert!(found.is_empty(), "{what}:\n  {}", found.join("\n  "));
}

#[test]
fn every_cited_id_is_in_the_ledger() {
    let ledger = ledger();
    assert_none(
        "cited, but not in the ledger",
        cited_ids().into_iter().filter(|id| ledger.get(id).is_none()),
    );
}

#[test]
fn every_behaviour_is_cited_by_code() {
    let cited = cited_ids();
    let ledger = ledger();
    let ids = ledger.behaviours().map(|behaviour| behaviour.id.clone());
    assert_none("in the ledger, but cited by no code", ids.filter(|id| !cited.contains(id)));
}

#[test]
fn every_behaviour_names_tests_that_exist() {
    let names = test_names();
    let ledger = ledger();
    let untested = ledger.behaviours().filter(|behaviour| {
        behaviour.tests.is_empty() || behaviour.tests.iter().any(|test| !names.contains(test))
    });
    assert_none(
        "no such test",
        untested.map(|behaviour| format!("{}: {:?}", behaviour.id, behaviour.tests)),
    );
}

#[test]
fn no_behaviour_mixes_a_guess_with_a_better_grade() {
    let ledger = ledger();
    let guesses = ledger.behaviours().filter(|behaviour| behaviour.grade() == Grade::Guess);
    let mixed = guesses.filter(|behaviour| !behaviour.evidence.iter().all(Evidence::is_guess));
    assert_none("give the guessed clause an id of its own", mixed.map(|it| it.id.clone()));
}

#[test]
fn no_manual_is_graded_as_source() {
    let is_prose = |source: &str| {
        let work = source.split(": ").next().unwrap().to_lowercase();
        ["manual", "reference", "docs/", ".md", "rfc"].iter().any(|sign| work.contains(sign))
    };
    let ledger = ledger();
    let misgraded = ledger.behaviours().filter(|behaviour| {
        behaviour.evidence.iter().any(|it| it.grade == Grade::Source && is_prose(&it.source))
    });
    assert_none("grade it as `manual`", misgraded.map(|it| it.id.clone()));
}

#[test]
fn every_named_recording_exists() {
    let ledger = ledger();
    let evidence = ledger.behaviours().flat_map(|behaviour| &behaviour.evidence);
    let is_accepted = |source| recordings::checkout_folder().join(source).is_file();
    let sources = evidence
        .filter(|evidence| evidence.grade == Grade::Isolated && !is_accepted(&evidence.source))
        .map(|evidence| &evidence.source);
    let cases = sources.chain(ledger.deviations().iter().flat_map(|deviation| &deviation.cases));
    let mut recorded = BTreeSet::new();
    for entry in fs::read_dir(recordings::isolated("")).unwrap().map(Result::unwrap) {
        let file = entry.file_name().into_string().unwrap();
        for line in
            fs::read_to_string(entry.path()).unwrap().lines().filter(|_| file.ends_with(".jsonl"))
        {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            recorded.insert(format!("{file}#{}", case["id"].as_str().unwrap()));
        }
    }
    assert_none("no such recorded case", cases.filter(|case| !recorded.contains(*case)).cloned());
}

#[test]
fn the_docs_page_is_current() {
    let path = workspace().join("docs/reference/behaviours.md");
    let page = page::render(&ledger());
    if std::env::var_os("BLESS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/reference/behaviours.md is stale: rerun with BLESS=1"
    );
}

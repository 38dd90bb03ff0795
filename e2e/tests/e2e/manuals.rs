//! What an archive ships beside the binaries.

use e2e::command;
use predicates::str::contains;

#[test]
fn completions_and_man_pages_know_each_commands_flags() {
    let folder = tempfile::tempdir().unwrap();
    for (program, page, flag) in [("fakectl", "up", "detach"), ("smoke", "run", "disposable")] {
        for shell in ["bash", "fish", "zsh"] {
            command(program).args(["completions", shell]).assert().success().stdout(contains(flag));
        }
        command(program).arg("man").arg(folder.path()).assert().success();
        let page = std::fs::read_to_string(folder.path().join(format!("{program}-{page}.1")));
        assert!(page.unwrap().contains(flag));
    }
}

#[test]
fn explain_prints_an_entry_or_the_list_away_from_the_checkout() {
    let folder = tempfile::tempdir().unwrap();
    let explain = |words: &[&str]| {
        command("smoke").current_dir(folder.path()).arg("explain").args(words).assert()
    };
    explain(&[]).success().stdout(contains("\n  game-loop       Checks that the game ticks.\n"));
    for name in ["clock-skew", "Clock Skew"] {
        let entry = explain(&[name]).success().stdout(contains("\n- It warns if they differ by"));
        entry.stdout(contains("\nWhat to do: Run `sudo timedatectl set-ntp true`"));
    }
    for (name, hint) in [
        ("steam", "the nearest are: steam-sidecar, steam-login\n"),
        ("game-lop", "game-loop"),
        ("zzz", "smoke explain lists them all"),
    ] {
        explain(&[name]).code(64).stdout("").stderr(contains(hint));
    }
}

#[test]
fn completions_and_the_man_page_know_the_checks() {
    for shell in ["bash", "zsh"] {
        command("smoke").args(["completions", shell]).assert().stdout(contains("game-loop"));
    }
    let folder = tempfile::tempdir().unwrap();
    command("smoke").arg("man").arg(folder.path()).assert().success();
    let page = std::fs::read_to_string(folder.path().join("smoke-explain.1")).unwrap();
    assert!(page.contains("lobbies: Checks in the logs"), "{page}");
}

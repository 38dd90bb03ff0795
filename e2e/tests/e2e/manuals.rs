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

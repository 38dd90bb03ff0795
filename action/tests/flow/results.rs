use crate::workflow::{Step, Workflow};
use serde_json::json;

const PASSED: &str = r#"{"passed": 6, "failed": 0, "troubles": []}"#;

fn run(workflow: &Workflow, gate: &Step, arguments: &str) -> Step {
    let smoke = e2e::binary("smoke");
    let given = [("SMOKE", smoke.to_str().unwrap()), ("ARGUMENTS", arguments)];
    workflow.step("run", &[&given[..], &[("REQUEST", &gate.outputs["request"])]].concat())
}

#[test]
fn one_comment_holds_the_newest_run_and_the_history() {
    let workflow = Workflow::new();
    let first = workflow.comment("write", "/run-tests-e2e");
    let second = workflow.comment("write", "/run-tests-e2e night");
    let failed = r#"{"passed": 2, "failed": 1, "troubles": ["night: no morning came"]}"#;
    workflow.report(&second, "failure", failed, "https://reports.test/2/report.html");
    workflow.run_id.set(1);
    workflow.report(&first, "success", PASSED, "");

    let commit = "a".repeat(40);
    let page =
        |id| format!("[Workflow](https://github.test/owner/server/actions/runs/{id}/attempts/1)");
    let links = format!("[Report](https://reports.test/2/report.html) · {}", page(2));
    let expected = format!(
        "### ❌ Failed (2 passed, 1 failed)

{commit}, ` night `. {links}

` night: no morning came `

- [ ] Run the plays again

<details><summary>History</summary>

| Commit | Plays | Result | Links |
|---|---|---|---|
| {commit} | ` night ` | ❌ Failed (2 passed, 1 failed) | {links} |
| {commit} | all plays | ✅ Passed (6 passed, 0 failed) | {} |

</details>
",
        page(1)
    );
    assert_eq!(workflow.sticky(), expected);
}

#[test]
fn only_a_job_that_succeeded_with_a_passed_play_is_a_pass() {
    let workflow = Workflow::new();
    let gate = workflow.comment("write", "/run-tests-e2e");
    for (result, outcome, headline) in [
        ("success", PASSED, "✅ Passed"),
        ("failure", PASSED, "❌ No result"),
        ("success", "", "❌ No result"),
        ("success", r#"{"passed": 0, "failed": 0, "troubles": []}"#, "❌ No result"),
        ("cancelled", PASSED, "⚪ Cancelled"),
        ("skipped", "", "⚪ Not approved"),
    ] {
        workflow.report(&gate, result, outcome, "");
        assert!(workflow.sticky().starts_with(&format!("### {headline}")), "{result} {outcome}");
    }
}

#[test]
fn what_the_tested_code_said_stays_text_and_fits_in_a_comment() {
    let workflow = Workflow::new();
    let trouble = format!("`\n\n- [x] Run the plays again\n--> @all <img>{}", ">".repeat(999));
    let outcome = json!({"passed": 0, "failed": 1, "troubles": vec![trouble; 40]}).to_string();
    let link = format!("https://reports.test/{}", "x".repeat(379));
    for _ in 0..32 {
        workflow.report(&workflow.comment("write", "/run-tests-e2e"), "failure", &outcome, &link);
    }
    let sticky = workflow.sticky();
    assert!(sticky.contains("\n` '  - [x] Run the plays again --> @all <img>>>"), "{sticky}");
    assert_eq!(sticky.matches("\n| aaaa").count(), 30);
    workflow.report(
        &workflow.comment("write", "/run-tests-e2e"),
        "failure",
        "",
        "https://a) @all (",
    );
    assert!(!workflow.sticky().contains("@all"));
}

#[test]
fn a_comment_of_a_later_format_is_left_as_it_is() {
    let workflow = Workflow::new();
    let later = r#"<!-- smoke-pr {"format": 2} -->"#;
    workflow.github.repository().add_comment(crate::github::BOT, later);
    assert!(workflow.comment("write", "/run-tests-e2e").log.contains("from a later version"));
    assert_eq!(workflow.replies(), [later]);
}

#[test]
fn a_filter_that_matches_no_play_says_so_and_is_no_pass() {
    let (workflow, closed) = (Workflow::new(), e2e::HeldPort::free());
    let gate = workflow.comment("write", "/run-tests-e2e --help");
    let run = run(&workflow, &gate, &format!("--target 'ssh://me@127.0.0.1:{}'", closed.number));
    assert!(!run.is_success && run.summary.contains("No play was run"), "{}", run.log);
    workflow.report(&gate, "failure", &run.outputs["outcome"], "");
    let sticky = workflow.sticky();
    assert!(sticky.starts_with("### ❌ No result") && sticky.contains("no play"), "{sticky}");
}

#[test]
fn a_host_that_is_down_gives_a_summary_and_no_pass() {
    let (workflow, closed) = (Workflow::new(), e2e::HeldPort::free());
    let gate = workflow.comment("write", "/run-tests-e2e boot");
    let run = run(&workflow, &gate, &format!("--target ssh://me@127.0.0.1:{}", closed.number));
    assert!(!run.is_success && run.summary.starts_with("# smoke\n\n0 passed"), "{}", run.summary);
    workflow.report(&gate, "failure", &run.outputs["outcome"], "");
    assert!(workflow.sticky().starts_with("### ❌"), "{}", workflow.sticky());
}

#[test]
#[ignore = "needs Docker and the images"]
fn a_comment_runs_a_play_on_the_images_and_gets_its_result() {
    let workflow = Workflow::new();
    let gate = workflow.comment("write", "/run-tests-e2e chat");
    let [server, client] = ["server", "test-client"].map(e2e::image);
    let arguments = format!("--target docker --server-image {server} --client-image {client}");
    let run = run(&workflow, &gate, &arguments);
    assert!(run.is_success, "{}", run.log);
    assert!(run.summary.contains("chat") && run.outputs.contains_key("folder"), "{}", run.summary);
    workflow.report(&gate, "success", &run.outputs["outcome"], "");
    assert!(workflow.sticky().starts_with("### ✅ Passed"), "{}", workflow.sticky());
}

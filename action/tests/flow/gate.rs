use crate::{
    github::BOT,
    workflow::{Workflow, comment_event, tick},
};
use serde_json::json;

#[test]
fn a_writer_starts_a_run_of_the_newest_commit() {
    let workflow = Workflow::new();
    for (login, body, filter) in [
        ("write", "/run-tests-e2e", ""),
        ("maintain", "\r\n /Run-Tests-E2E \t night, chat \r\nThanks!", "night, chat"),
        ("admin", "!run-tests-e2e boot|lobby", "boot,lobby"),
    ] {
        let gate = workflow.comment(login, body);
        assert_eq!(gate.request()["filter"], filter);
        assert_eq!([&gate.outputs["commit"], &gate.outputs["approval"]], [&"a".repeat(40), ""]);
    }
    assert!(workflow.sticky().starts_with("### 🟡 Queued or running"));
    assert_eq!(workflow.github.repository().reactions[0], (0, "eyes".into()));
}

#[test]
fn a_stranger_gets_a_refusal_and_starts_nothing() {
    let workflow = Workflow::new();
    for login in ["triage", "read", "none", "unknown"] {
        workflow.comment(login, "/run-tests-e2e $(id)").started_nothing();
        let refusal = "Nothing was started. Only people with write permission can start the plays.";
        assert_eq!(workflow.replies().pop().unwrap(), format!("@{login} {refusal}"));
        assert_eq!(workflow.github.repository().reactions.pop().unwrap().1, "-1");
    }
}

#[test]
fn other_comments_are_passed_over_without_a_call() {
    let workflow = Workflow::new();
    for body in
        ["", "Try /run-tests-e2e", "> /run-tests-e2e", "/run-tests-e2ex", "Hi\n/run-tests-e2e"]
    {
        workflow.comment("admin", body).started_nothing();
    }
    workflow.comment(BOT, "/run-tests-e2e").started_nothing();
    workflow.edit("admin", 1, |_| "/run-tests-e2e".into()).started_nothing();
    let comment = workflow.github.repository().add_comment("admin", "/run-tests-e2e");
    let mut on_an_issue = comment_event("created", "admin", &comment);
    on_an_issue["issue"] = json!({"number": 7});
    workflow.gate("issue_comment", &on_an_issue).started_nothing();
    assert_eq!(workflow.github.repository().requests, [""; 0]);
}

#[test]
fn a_filter_that_is_more_than_a_name_is_refused_and_not_repeated() {
    let workflow = Workflow::new();
    for filter in ["$(id)", "a;id", "`id`", "${{ secrets.A }}", "-->", "a\rb", &"x".repeat(101)] {
        workflow.comment("admin", &format!("/run-tests-e2e {filter}")).started_nothing();
        let reply = workflow.replies().pop().unwrap();
        assert!(reply.contains("A filter has at most 100") && !reply.contains(filter), "{reply}");
    }
}

#[test]
fn a_fork_runs_only_where_somebody_must_approve() {
    let workflow = Workflow::new();
    let rule = |rule| Some(json!({"name": "fork-pr", "protection_rules": [rule]}));
    for fork in [json!({"id": 2}), json!(null)] {
        workflow.github.repository().pull_request["head"]["repo"] = fork;
        for unguarded in [None, rule(json!({"type": "wait_timer", "wait_timer": 30}))] {
            workflow.github.repository().environment = unguarded;
            workflow.comment("admin", "/run-tests-e2e").started_nothing();
            assert!(workflow.replies().pop().unwrap().contains("`fork-pr` a required reviewer"));
        }
        workflow.github.repository().environment =
            rule(json!({"type": "required_reviewers", "reviewers": [{"type": "User"}]}));
        assert_eq!(workflow.comment("admin", "/run-tests-e2e").outputs["approval"], "fork-pr");
        assert!(workflow.sticky().contains("Waiting for approval"));
    }
}

#[test]
fn a_closed_pull_request_is_refused() {
    let workflow = Workflow::new();
    workflow.github.repository().pull_request["state"] = "closed".into();
    workflow.comment("admin", "/run-tests-e2e").started_nothing();
    assert_eq!(workflow.replies(), ["@admin Nothing was started. This pull request is closed."]);
}

#[test]
fn the_box_runs_the_same_filter_on_the_newest_commit_for_a_writer_only() {
    let workflow = Workflow::new();
    workflow.comment("write", "/run-tests-e2e night");
    workflow.github.repository().pull_request["head"]["sha"] = "c".repeat(40).into();

    workflow.edit("triage", 1, tick).started_nothing();
    assert!(workflow.sticky().contains("- [ ] Run the plays again"));
    workflow.edit("write", 1, |body| format!("{body}\nA note")).started_nothing();

    let request = workflow.edit("write", 1, tick).request();
    assert_eq!([&request["filter"], &request["commit"]], ["night", &"c".repeat(40)]);
    assert!(workflow.sticky().contains("- [ ] Run the plays again"));
}

#[test]
fn a_copy_of_our_comment_is_not_ours() {
    let workflow = Workflow::new();
    workflow.comment("write", "/run-tests-e2e night");
    let copy = workflow.replies().remove(0);
    workflow.github.repository().comments.clear();
    workflow.comment("read", &copy).started_nothing();
    workflow.comment("write", "/run-tests-e2e boot");
    assert_eq!(workflow.github.repository().comments[0]["body"], copy);
    assert!(!workflow.sticky().contains("night"));
    workflow.edit("admin", 0, tick).started_nothing();
}

#[test]
fn a_run_by_hand_takes_the_branch_or_a_pull_request() {
    let workflow = Workflow::new();
    let by_hand =
        |pr| workflow.gate("workflow_dispatch", &json!({"inputs": {"filter": "chat", "pr": pr}}));
    let of_the_branch = by_hand("");
    assert_eq!(of_the_branch.outputs["commit"], "b".repeat(40));
    workflow.report(&of_the_branch, "failure", "", "");
    assert_eq!(workflow.github.repository().requests, [""; 0]);
    assert_eq!(by_hand("#7").outputs["commit"], "a".repeat(40));
    assert!(workflow.sticky().contains("` chat `"));
    for (step, why) in [
        (by_hand("8"), "there is no pull request 8"),
        (by_hand("seven"), "not a pull request's number"),
        (workflow.gate("pull_request_target", &json!({})), "not by pull_request_target"),
    ] {
        assert!(
            !step.is_success && step.outputs.is_empty() && step.log.contains(why),
            "{}",
            step.log
        );
    }
}

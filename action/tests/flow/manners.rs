//! Pages, rate limits and outages.

use crate::{
    github::{now, refusal},
    workflow::Workflow,
};
use serde_json::json;

#[test]
fn the_comment_is_found_on_a_later_page() {
    let workflow = Workflow::new();
    for _ in 0..250 {
        workflow.github.repository().add_comment("read", "Any news?");
    }
    workflow.github.repository().comments[3]["user"] = json!(null);
    let gate = workflow.comment("write", "/run-tests-e2e");
    workflow.report(&gate, "cancelled", "", "");
    assert!(workflow.sticky().starts_with("### ⚪ Cancelled"));
    let last_page = "GET /repositories/1/issues/7/comments?per_page=100&page=3";
    assert!(workflow.github.repository().requests.contains(&last_page.into()));
}

#[test]
fn the_token_follows_no_page_to_another_host() {
    let (workflow, other) = (Workflow::new(), Workflow::new());
    let gate = workflow.comment("write", "/run-tests-e2e");
    let link = ("link", format!(r#"<{}/comments>; rel="next""#, other.github.url));
    workflow.github.repository().interruptions.push_back((200, vec![link], json!([])));
    let given = [("REQUEST", gate.outputs["request"].as_str()), ("RESULT", "cancelled")];
    assert!(workflow.step("report", &given).log.contains("is on another host"));
    assert_eq!(other.github.repository().requests, [""; 0]);
}

#[test]
fn a_rate_limit_is_waited_out_without_another_call() {
    let workflow = Workflow::new();
    let secondary =
        (429, vec![("retry-after", "0".into())], json!({"message": "secondary rate limit"}));
    workflow.github.repository().interruptions.push_back(secondary);
    workflow.github.repository().exhausted_until = now() + 2;
    assert_eq!(workflow.comment("write", "/run-tests-e2e").request()["pull_request"], 7);
    let requests = &workflow.github.repository().requests;
    let asked = requests.iter().filter(|request| request.ends_with("/permission")).count();
    // On a busy machine the first limit may be over before the first call.
    assert!((2..=3).contains(&asked), "{requests:?}");
}

#[test]
fn a_long_limit_or_a_refused_token_fails_the_gate_and_starts_nothing() {
    let workflow = Workflow::new();
    let fails_with = |why| {
        let gate = workflow.comment("write", "/run-tests-e2e");
        assert!(
            !gate.is_success && gate.outputs.is_empty() && gate.log.contains(why),
            "{}",
            gate.log
        );
    };
    let forbidden = "Resource not accessible by integration";
    workflow.github.repository().interruptions.push_back(refusal(403, forbidden));
    fails_with(forbidden);
    workflow.github.repository().exhausted_until = now() + 3000;
    fails_with("rate limit lasts for another");
    assert_eq!(workflow.github.repository().requests.len(), 2);
}

#[test]
fn a_read_is_tried_again_after_an_outage() {
    let workflow = Workflow::new();
    workflow.github.repository().interruptions.push_back(refusal(502, "Server Error"));
    assert_eq!(workflow.comment("write", "/run-tests-e2e").request()["pull_request"], 7);
}

use fake_junimo::{Expected, Stack};

#[test]
fn a_retry_outlasts_two_failures() -> Result<(), fake_junimo::Error> {
    let stack = Stack::start();
    stack.set("http-status", "503 route=/status count=2")?;

    let url = format!("{}/status", stack.server_url());
    assert!((0..5).any(|_| ureq::get(&url).call().is_ok()));

    stack.verify(Expected::call("GET", "/status").times(3));
    Ok(())
}

//! The Rust that the docs of 0.1.0 show. It must go on compiling and passing as it stands.

use crate::{ask, get};

#[test]
fn the_guide_to_testing() -> Result<(), fake_junimo::Error> {
    use fake_junimo::{Expected, Farm, Stack};
    use std::time::Duration;

    let stack =
        Stack::builder().farm(Farm::Sample).env("API_KEY", "secret").manual_clock().start()?;
    let url = stack.server_url(); // for the code under test
    stack.join("Alice")?;
    stack.set("freeze", "on")?;
    stack.advance(Duration::from_secs(6))?; // /health is now degraded
    assert_eq!(ask(&stack, url, "GET /health", "").json()["status"], "degraded");

    let stack = Stack::start();
    ask(&stack, stack.server_url(), "POST /time?value=900", "");
    stack.set("http-status", "503 route=/status count=2")?;
    assert_eq!([(); 3].map(|()| get(&stack, "/status").status), [503, 503, 200]);
    stack.verify(Expected::call("POST", "/time").answered(200).times(1));
    stack.verify(Expected::call("GET", "/status").at_least(3).within(Duration::from_secs(5)));
    assert_eq!(ask(&stack, stack.control_url(), "GET /state", "").status, 200);

    stack.play("0s player join Bob")?;
    stack.play_named("flaky-proxy")
}

#[test]
fn the_builder_has_a_method_for_each_flag() -> Result<(), fake_junimo::Error> {
    use fake_junimo::{ClockMode, Farm, Ports, Stack};

    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    std::fs::write(at("env"), "API_KEY=secret\n").unwrap();
    std::fs::write(at("settings.json"), "{}").unwrap();
    std::fs::create_dir(at("ledger")).unwrap();
    let builder = Stack::builder()
        .ports(Ports::Free)
        .farm(Farm::New)
        .clients(2)
        .env("SDVD_ENV", "test")
        .env_file(at("env"))?
        .settings(at("settings.json"))
        .set("steam", "off")
        .build("git-b0c7598_1.6.15")
        .observations(at("ledger"))
        .seed(7)
        .clock(ClockMode::Manual)
        .record(at("record"))
        .state_dir(at("state"));
    #[cfg(feature = "ssh")]
    let builder = builder.vps();
    assert_eq!(get(&builder.start()?, "/status").status, 401);
    Ok(())
}

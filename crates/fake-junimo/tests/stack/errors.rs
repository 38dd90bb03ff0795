//! Each failure has a variant to match on.

use crate::{ask, sample};
use fake_junimo::{Error, Expected, Farm, Ports, Service, Stack};
use runtime::Process;
use std::sync::Arc;
use tokio::io::AsyncWriteExt;

#[test]
fn a_wrong_command_says_which_part_is_wrong() {
    let stack = sample();
    let unknown = stack.set("frieze", "on");
    assert!(matches!(unknown, Err(Error::UnknownSwitch { name, .. }) if name == "frieze"));
    let invalid = stack.set("freeze", "sideways");
    assert!(matches!(invalid, Err(Error::InvalidValue { switch: "freeze", .. })), "{invalid:?}");
    assert!(matches!(stack.play("0s wait\nsoon wait"), Err(Error::Scenario { line: 2, .. })));
    let unmet = stack.try_verify(Expected::call("GET", "/status"));
    assert!(matches!(unmet, Err(Error::Unmet { found: 0, .. })));
}

#[test]
fn a_refused_start_names_its_cause_and_no_flag() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let builder = Stack::builder().ports(Ports::Usual).env("API_PORT", address.port().to_string());
    let error = builder.start().unwrap_err();
    assert_eq!(error, Error::PortInUse(address));
    assert!(!error.to_string().contains("--"), "{error}");

    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("no/such-file");
    for error in [
        Stack::builder().farm(Farm::File(missing.clone())).start().unwrap_err(),
        Stack::builder().settings(&missing).start().unwrap_err(),
        Stack::builder().record(&missing).start().unwrap_err(),
        Stack::builder().env_file(&missing).unwrap_err(),
    ] {
        assert!(matches!(&error, Error::File { path, .. } if *path == missing), "{error:?}");
    }
    let error = Stack::builder().env("ALLOW_INSECURE_SETUP", "").start().unwrap_err();
    assert!(matches!(error, Error::ExitedAtBoot { service: Service::Server, .. }), "{error:?}");
}

#[test]
fn debug_shows_addresses_and_no_secret() {
    let builder = Stack::builder().env("API_KEY", "hunter2");
    let stack = builder.clone().start().unwrap();
    let shown = format!("{builder:?} {stack:?} {:?}", stack.state());
    assert!(shown.contains("API_KEY") && shown.contains(stack.server_url()), "{shown}");
    assert!(!shown.contains("hunter2"), "{shown}");
}

#[test]
fn a_command_says_so_when_the_fakes_do_not_come_to_rest() {
    let stack = sample();
    let flip = || ask(&stack, stack.control_url(), "PUT /switches/freeze", r#"{"value":"on"}"#);
    assert_eq!(flip().header("x-fake-junimo-settled"), None);

    let chatter = |process: &Process| {
        let mut stream = process.gated(tokio::io::sink());
        process.spawn(async move {
            while stream.write_all(b".").await.is_ok() {
                tokio::task::yield_now().await;
            }
        });
        Ok(())
    };
    stack.fakes().run(|fakes| async move {
        fakes.container(Service::Client).unwrap().recreate(Some(Arc::new(chatter))).unwrap();
    });
    assert_eq!(stack.set("freeze", "off"), Err(Error::Unsettled));
    assert_eq!(stack.state().switches["freeze"], "off");
    let answer = flip();
    assert_eq!((answer.status, answer.header("x-fake-junimo-settled")), (200, Some("false")));
    assert_eq!(stack.reset(), Ok(()));
}

//! Under `#[tokio::test]`, whose one thread also runs the code under test.

use crate::{address, raw, sample};
use fake_junimo::{Error, Expected};
use std::time::Duration;
use tokio::{io::AsyncWriteExt, net::TcpStream};

#[tokio::test]
async fn a_wait_lets_the_task_run_whose_call_it_waits_for() {
    let stack = sample();
    let server = address(stack.server_url());
    tokio::spawn(async move {
        let mut server = TcpStream::connect(server).await.unwrap();
        server.write_all(raw("GET /status", "").as_bytes()).await.unwrap();
        server.readable().await.unwrap();
    });
    let status = |wait| Expected::call("GET", "/status").within(wait);

    let blocked = stack.try_verify(status(Duration::from_millis(1))).unwrap_err();
    assert!(blocked.to_string().contains("use verify_async"), "{blocked}");
    assert_eq!(stack.verify_async(status(Duration::from_secs(30))).await.len(), 1);
    let unmet = stack.try_verify_async(status(Duration::from_millis(1)).times(2)).await;
    assert!(matches!(unmet, Err(Error::Unmet { found: 1, .. })), "{unmet:?}");

    stack.play_async("5s player join Alice").await.unwrap();
    assert_eq!(stack.state().farm.unwrap().players, ["Alice"]);
}

#[tokio::test]
#[should_panic = "asynchronous.rs"]
async fn a_failed_wait_names_the_line_of_the_test() {
    sample().verify_async(Expected::call("GET", "/status")).await;
}

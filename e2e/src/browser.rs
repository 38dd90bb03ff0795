//! Headless Chromium, through its WebDriver.

use crate::{HeldPort, Spawned, http, tool, wait_for, wait_until};
use serde_json::{Value, json};
use std::{
    fs::{self, File},
    process::Command,
};
use tempfile::TempDir;

pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    session: String,
    _driver: Spawned,
    _folder: TempDir,
}

impl Browser {
    /// `None`, and a named skip, without `chromedriver`.
    pub fn open(url: &str) -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let log = folder.path().join("driver.log");
        let mut command = Command::new(tool("chromedriver")?);
        // With port 0 it takes a number that is free on ::1, and exits if 127.0.0.1 has it in use.
        let held = HeldPort::free();
        let port = held.number;
        let output = File::create(&log).unwrap();
        command
            .arg(format!("--port={port}"))
            .env("TMPDIR", folder.path())
            .stdout(output.try_clone().unwrap())
            .stderr(output);
        let mut driver = Spawned::new(&mut command);
        wait_until("chromedriver listens", || {
            let printed = fs::read_to_string(&log).unwrap();
            assert!(driver.is_running(), "chromedriver exited: {printed}");
            printed.contains("started successfully")
        });
        // No name resolves, which also proves that the page works offline. The pipe ends Chromium with its driver.
        let arguments = [
            "--headless",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--remote-debugging-pipe",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        let wanted =
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": arguments}}}});
        let sessions = format!("http://127.0.0.1:{port}/session");
        let made = http::post(&sessions, &wanted.to_string()).json();
        let id = made["value"]["sessionId"]
            .as_str()
            .unwrap_or_else(|| panic!("Chromium did not start: {made}"));
        let browser =
            Self { session: format!("{sessions}/{id}"), _driver: driver, _folder: folder };
        browser.send("/url", json!({"url": url}));
        Some(browser)
    }

    #[track_caller]
    fn send(&self, path: &str, body: Value) -> Value {
        let answer = http::post(&format!("{}{path}", self.session), &body.to_string());
        assert_eq!(answer.status, 200, "{path}: {}", answer.body);
        answer.json()["value"].take()
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.send("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    #[track_caller]
    pub fn wait_for_text(&self, selector: &str, text: &str) {
        let shown = format!("document.querySelector({selector:?})?.textContent.includes({text:?})");
        wait_until(&format!("{selector} shows {text:?}"), || self.evaluate(&shown) == true);
    }

    /// Focuses the element, and types.
    #[track_caller]
    pub fn press(&self, selector: &str, keys: &str) {
        let find = format!("document.querySelector({selector:?})");
        let id = wait_for(selector, || {
            Some(self.evaluate(&find).as_object()?.values().next()?.as_str()?.to_owned())
        });
        self.send(&format!("/element/{id}/value"), json!({"text": keys}));
    }

    pub fn resize(&self, width: u32, height: u32) {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.send(
            "/goog/cdp/execute",
            json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": metrics}),
        );
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        http::try_request("DELETE", &self.session, &[], "").ok();
    }
}

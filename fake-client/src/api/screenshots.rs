//! Screenshots.

use super::call::{Answer, ClientRequest, json};
use base64::{Engine, prelude::BASE64_STANDARD};
use dotnet::json_class;
use runtime::Size;
use serde::Serialize;
use std::{
    sync::{LazyLock, atomic::Ordering::Relaxed},
    time::Duration,
};

const FOLDER: &str = "/config/xdg/config/StardewValley/Screenshots/TestClient";
const FRAME_LIMIT: Duration = Duration::from_secs(5);

static PICTURE: LazyLock<Vec<u8>> = LazyLock::new(|| crate::picture::draw(Size::USUAL).png());

json_class! {
    class "JunimoTestClient.ScreenshotRequest" as struct ToFile { "filename" => filename: Option<String> }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Screenshot {
    success: bool,
    error: Option<String>,
    file_path: Option<String>,
    filename: Option<String>,
    width: u32,
    height: u32,
    size_bytes: usize,
    base64_png: Option<String>,
}

impl Screenshot {
    fn taken() -> Self {
        Self {
            success: true,
            width: Size::USUAL.width.into(),
            height: Size::USUAL.height.into(),
            size_bytes: PICTURE.len(),
            ..Self::default()
        }
    }

    fn failed(error: impl Into<String>) -> Self {
        Self { error: Some(error.into()), ..Self::default() }
    }
}

pub async fn inline(call: ClientRequest) -> Answer {
    call.client.thread.turn().await?;
    call.client.errors.lock().collect_garbage();
    json(&Screenshot { base64_png: Some(BASE64_STANDARD.encode(&*PICTURE)), ..Screenshot::taken() })
}

/// The picture is taken at the next frame, even if the caller has stopped waiting for it.
pub async fn to_file(call: ClientRequest) -> Answer {
    let filename = call.body::<ToFile>()?.and_then(|body| body.filename);
    let client = call.client.clone();
    if client.screenshot_pending.swap(true, Relaxed) {
        return json(&Screenshot::failed("Screenshot already pending"));
    }
    let (deliver, delivered) = tokio::sync::oneshot::channel();
    client.process.spawn(async move {
        if call.client.thread.fps == 0 {
            std::future::pending::<()>().await;
        }
        call.client.thread.ticking().await;
        call.client.screenshot_pending.store(false, Relaxed);
        deliver.send(save(&call, filename)).ok();
    });
    match client.process.clock().timeout(FRAME_LIMIT, delivered).await {
        Ok(Ok(screenshot)) => json(&screenshot),
        _ => json(&Screenshot::failed("Screenshot capture timed out")),
    }
}

fn save(call: &ClientRequest, filename: Option<String>) -> Screenshot {
    let process = &call.client.process;
    let mut filename = filename.filter(|name| !name.is_empty()).unwrap_or_else(|| {
        format!("screenshot_{}", process.clock().wall().strftime("%Y-%m-%d_%H-%M-%S-%3f"))
    });
    if !filename.to_ascii_lowercase().ends_with(".png") {
        filename += ".png";
    }
    let path = format!("{FOLDER}/{filename}");
    if filename.contains('/') {
        return Screenshot::failed(format!("Could not find a part of the path '{path}'."));
    }
    match process.files().write(&path, PICTURE.as_slice()) {
        Ok(()) => {
            Screenshot { file_path: Some(path), filename: Some(filename), ..Screenshot::taken() }
        }
        Err(error) => Screenshot::failed(format!("{error} : '{path}'")),
    }
}

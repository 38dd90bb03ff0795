//! The commands that callers have prepared in containers.

use crate::project::Container;
use parking_lot::Mutex;
use serde::Deserialize;
use std::{collections::VecDeque, sync::Arc};

/// Clients send `null` for what they leave out.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Request {
    pub cmd: Option<Vec<String>>,
    pub env: Option<Vec<String>>,
    pub working_dir: Option<String>,
    pub tty: Option<bool>,
    pub attach_stdin: Option<bool>,
    pub attach_stdout: Option<bool>,
    pub attach_stderr: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Prepared,
    Running,
    Exited(i32),
}

pub(crate) struct Exec {
    pub id: String,
    pub container: Arc<Container>,
    pub command: Vec<String>,
    pub request: Request,
    pub progress: Mutex<Progress>,
}

#[derive(Default)]
pub(crate) struct Execs {
    pub kept: Mutex<VecDeque<Arc<Exec>>>,
}

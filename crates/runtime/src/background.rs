//! A deployment on a thread of its own, for callers that are synchronous or have another runtime.

use crate::{Deployment, Error};
use futures_util::future::BoxFuture;
use std::{
    any::Any,
    sync::{Arc, mpsc},
    thread::JoinHandle,
};
use tokio::{runtime, sync::oneshot, task::JoinSet};

const PANICKED: &str = "a fake panicked; its message is above";

type Outcome = Box<dyn Any + Send>;

/// Dropping it stops the containers, closes their ports and ends the thread.
pub struct Background {
    deployment: Arc<Deployment>,
    runtime: runtime::Handle,
    /// Dropping the sender is the signal to stop.
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// The single-threaded runtime that a deployment needs.
pub fn new_runtime() -> Result<runtime::Runtime, Error> {
    let built = runtime::Builder::new_current_thread().enable_all().build();
    built.map_err(|error| Error::Refused(format!("cannot start a runtime: {error}")))
}

impl Background {
    /// Runs `start` on the new thread, and waits for it.
    pub fn start(
        start: impl Future<Output = Result<Arc<Deployment>, Error>> + Send + 'static,
    ) -> Result<Self, Error> {
        let (started, outcome) = mpsc::sync_channel(1);
        let (stop, stopped) = oneshot::channel::<()>();
        let serve = move || match new_runtime() {
            Err(error) => drop(started.send(Err(error))),
            Ok(runtime) => runtime.block_on(async {
                let deployment = start.await;
                started
                    .send(
                        deployment
                            .clone()
                            .map(|deployment| (deployment, runtime::Handle::current())),
                    )
                    .ok();
                if let Ok(deployment) = deployment {
                    stopped.await.ok();
                    deployment.stop();
                }
            }),
        };
        let thread = std::thread::Builder::new().name("fake-junimo".into()).spawn(serve);
        let thread =
            thread.map_err(|error| Error::Refused(format!("cannot start a thread: {error}")))?;
        match outcome
            .recv()
            .unwrap_or_else(|_| Err(Error::Refused("a fake panicked while it started".into())))
        {
            Ok((deployment, runtime)) => {
                Ok(Self { deployment, runtime, thread: Some((stop, thread)) })
            }
            Err(error) => {
                thread.join().ok();
                Err(error)
            }
        }
    }

    /// For reads. What changes the deployment must go through [`Self::run`].
    pub fn deployment(&self) -> &Arc<Deployment> {
        &self.deployment
    }

    /// Runs `work` on the caller's thread. The ports that it opens and the tasks that it spawns are the deployment's.
    pub fn attach<T>(&self, work: impl FnOnce(Arc<Deployment>) -> T) -> T {
        let _entered = self.runtime.enter();
        work(self.deployment.clone())
    }

    /// Runs `work` on the deployment's thread, and blocks until it is done.
    pub fn run<T, F>(&self, work: impl FnOnce(Arc<Deployment>) -> F) -> T
    where
        T: Send + 'static,
        F: Future<Output = T> + Send + 'static,
    {
        let work = work(self.deployment.clone());
        let result = self.run_boxed(Box::pin(async { Box::new(work.await) as Outcome }));
        *result.downcast().expect("the work gave a `T`")
    }

    /// Not generic, so that the channel and the task are compiled once.
    fn run_boxed(&self, work: BoxFuture<'static, Outcome>) -> Outcome {
        let (done, result) = mpsc::sync_channel(1);
        self.runtime.spawn(async move { done.send(work.await).ok() });
        result.recv().expect(PANICKED)
    }

    /// Like [`Self::run`], but the caller's executor, whichever it is, goes on meanwhile. Dropping the future ends
    /// the work.
    pub async fn run_async<T, F>(&self, work: impl FnOnce(Arc<Deployment>) -> F) -> T
    where
        T: Send + 'static,
        F: Future<Output = T> + Send + 'static,
    {
        let mut task = JoinSet::new();
        task.spawn_on(work(self.deployment.clone()), &self.runtime);
        task.join_next().await.and_then(Result::ok).expect(PANICKED)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

//! Tasks that end together.

use parking_lot::Mutex;
use tokio::task::JoinSet;

/// Once ended, it drops new work instead of running it.
pub(crate) struct Tasks(Mutex<Option<JoinSet<()>>>);

impl Default for Tasks {
    fn default() -> Self {
        Self(Mutex::new(Some(JoinSet::new())))
    }
}

impl Tasks {
    pub(crate) fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        if let Some(set) = &mut *self.0.lock() {
            while set.try_join_next().is_some() {}
            set.spawn(work);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.lock().as_mut().map_or(0, |set| {
            while set.try_join_next().is_some() {}
            set.len()
        })
    }

    pub(crate) fn is_ended(&self) -> bool {
        self.0.lock().is_none()
    }

    pub(crate) fn end(&self) {
        let set = self.0.lock().take();
        drop(set);
    }
}

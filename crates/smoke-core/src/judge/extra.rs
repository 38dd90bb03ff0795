//! The checks that only a flag or another command makes. Each play has one too.

use clap::ValueEnum;

/// `ValueEnum` gives the list of them, and each one's id in kebab case.
#[derive(Clone, Copy, ValueEnum)]
pub enum Extra {
    WriteRendering,
    WriteAuthTimeout,
    ScreenshotStart,
    ScreenshotDone,
    DisposableBackup,
    DisposableImages,
    DisposableDownload,
    DisposableSameFarm,
    DisposableVnc,
    DisposableScreenshots,
    Clip,
    DisposableKept,
    DisposableCleanUp,
    Diff,
}

impl Extra {
    pub fn id(self) -> String {
        self.to_possible_value().expect("no variant is skipped").get_name().to_owned()
    }
}

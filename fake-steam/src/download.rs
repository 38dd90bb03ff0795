//! Downloading the game and the Steamworks SDK, with the lines that the sidecar prints on the way.

use crate::{
    account::Account,
    config,
    game_files::{Installation, total_bytes},
    sidecar::Sidecar,
    steam::{
        Download,
        depot::{
            CDN_HOST, CONTENT_HASHES, Depot, GAME, MANIFEST_ID, MANIFEST_REQUEST_CODE,
            STEAMWORKS_SDK,
        },
    },
};
use dotnet::Exception;
use std::sync::Arc;

/// The depots are too small for any other unit.
fn size(bytes: usize) -> String {
    format!("{bytes}.00 B")
}

impl Sidecar {
    pub fn installation(&self, depot: &'static Depot) -> Installation<'_> {
        let process = &self.context.process;
        Installation::new(
            process.files(),
            config::game_dir(process.env()),
            depot,
            &self.kept_languages,
        )
    }

    pub async fn download_all(&self, account: &Arc<Account>) -> Result<(), Exception> {
        for depot in
            [Some(&GAME), (!self.skips_sdk).then_some(&STEAMWORKS_SDK)].into_iter().flatten()
        {
            account.log_in_with(None, None).await?;
            let target = self.installation(depot);
            self.context.logger.restart_stopwatch();
            account.log(format!("Downloading app {}...", depot.app_id));
            account.log(format!("Target directory: {}", target.folder));
            self.download(account, &target)
                .inspect_err(|error| account.log(format!("Download failed: {error}")))?;
        }
        Ok(())
    }

    fn download(&self, account: &Account, target: &Installation) -> Result<(), Exception> {
        let forced = self.context.process.env().get("FORCE_REDOWNLOAD") == Some("1");
        self.fetch_manifest(account, target, forced)?;
        if target.is_foreign() {
            account.log(format!(
                "Nothing downloaded and no marker written: {} is not a fake's volume",
                target.folder
            ));
            return Ok(());
        }
        if self.context.steam.conditions().download == Download::Interrupted {
            // Each file gets its full length before its first byte arrives.
            target
                .wanted
                .iter()
                .try_for_each(|file| target.write(file.path, vec![0; file.content.len()]))?;
            return Err(Exception::new("The operation was canceled."));
        }
        let kept = fetch_files(account, target, forced)?;
        account.log("Download complete!");
        account.log(format!("App installed to: {}", target.folder));
        account.log(format!("Total size: {}", size(total_bytes(&target.wanted))));
        if kept > 0 {
            account.log(format!("Skipped {kept} existing files (already up to date)"));
        }
        match target.prune_content_hashes()? {
            Some((0, _)) => {}
            Some((removed, left)) => account.log(format!(
                "Pruned ContentHashes.json: removed {removed} stripped entries, {left} remain"
            )),
            None => account.log(format!(
                "ContentHashes.json not found at {}; skipping manifest prune",
                target.path(CONTENT_HASHES)
            )),
        }
        target.mark_complete(self.context.steam.now())?;
        account.log(format!("Download marker saved (manifest: {MANIFEST_ID})"));
        self.context.logger.total_time();
        Ok(())
    }

    fn fetch_manifest(
        &self,
        account: &Account,
        target: &Installation,
        forced: bool,
    ) -> Result<(), Exception> {
        let Installation { depot, wanted, unwanted, .. } = target;
        let conditions = self.context.steam.conditions();
        account.log("Checking game license...");
        if conditions.unlicensed {
            return Err(Exception::new(format!(
                "Account does not own App {}. Please purchase the game or check that you're using the correct Steam account.",
                depot.app_id
            )));
        }
        account.log("Game license verified");
        account.log("Getting product info...");
        account.log(format!("Found linux depot: {}", depot.id));
        account.log(format!("Manifest ID: {MANIFEST_ID}"));
        if forced {
            account.log("FORCE_REDOWNLOAD=1 set, skipping all validation");
        }
        account.log("Got depot decryption key");
        account.log("Found 1 CDN servers");
        account.log("Getting manifest request code...");
        account.log(format!("Manifest request code: {MANIFEST_REQUEST_CODE}"));
        account.log(format!("Downloading manifest from {CDN_HOST}..."));
        if conditions.download == Download::Forbidden {
            return Err(Exception::new(
                "Download manifest failed across all 1 CDN servers (Response status code does not indicate success: 403 (Forbidden).)",
            ));
        }
        account.log(format!("Manifest contains {} files", depot.files.len()));
        account.log(format!(
            "Skipping {} unnecessary files ({} saved)",
            unwanted.len(),
            size(total_bytes(unwanted))
        ));
        account.log(format!("Downloading {} files ({})", wanted.len(), size(total_bytes(wanted))));
        Ok(())
    }
}

/// Gives how many files were already right.
fn fetch_files(account: &Account, target: &Installation, forced: bool) -> Result<usize, Exception> {
    let (count, mut kept) = (target.wanted.len(), 0);
    for (number, file) in (1..).zip(&target.wanted) {
        match target.read(file.path).filter(|found| !forced && found.len() == file.content.len()) {
            Some(found) if found == file.content.as_bytes() => {
                kept += 1;
                continue;
            }
            Some(_) => account.log(format!("{}: 1/1 chunks need repair", file.path)),
            None => {}
        }
        target.write(file.path, file.content)?;
        if number == count {
            let total = size(total_bytes(&target.wanted));
            account.log(format!("Progress: {count}/{count} files - {total}/{total} (100.0%)"));
        }
    }
    Ok(kept)
}

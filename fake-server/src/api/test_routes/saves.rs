//! The test routes that prepare, copy and import saves.

use super::{
    failure::{Failure, Tried, refused},
    shapes::*,
    writes::{apply, run, unexpected},
};
use crate::{api::call::ApiRequest, game::Game, json::Object};
use base64::{Engine, prelude::BASE64_STANDARD};
use farm::{
    Refusal, Tile,
    save::{DAMAGED_SAVE_TEXT, is_bare_save_name},
    test_command::{ImportSource, Imported, TestAnswer, TestCommand},
};
use runtime::Files;
use sha2::{Digest, Sha256};
use std::time::Duration;

const SAVE_WAIT: Duration = Duration::from_secs(60);
const NOT_WRITTEN: &str = "The save could not be written; the log has the cause.";

fn filled(body: &Object, name: &str) -> Tried<Option<String>> {
    Ok(body.text(name)?.filter(|text| !text.is_empty()))
}

fn import_source(body: &Object) -> Tried<ImportSource> {
    let is_set = |name| body.flag(name).map(|flag| flag == Some(true));
    let chest =
        Tile::new(body.number("chestTileX")?.unwrap_or(3), body.number("chestTileY")?.unwrap_or(3));
    let friend = filled(body, "shadowFriendshipKey")?.unwrap_or_else(|| "Krobus".to_owned());
    Ok(ImportSource {
        owner_name: filled(body, "ownerName")?.unwrap_or_else(|| "ImportedOwner".to_owned()),
        house_upgrade_level: body.number("houseUpgradeLevel")?,
        cave_choice: body.number("caveChoice")?,
        days_played: body.number("daysPlayed")?,
        spouse: filled(body, "spouse")?,
        mail_flag: filled(body, "mailFlag")?,
        event_seen: filled(body, "eventSeen")?,
        friendship: body.number("shadowFriendshipPoints")?.map(|points| (friend, points)),
        chest: is_set("placeChest")?.then_some(chest),
        fridge_item: is_set("placeFridgeItem")?,
        pet: is_set("spawnPet")?,
        cellar_item: is_set("placeCellarItem")?,
        farmhand_user_id: filled(body, "injectFarmhandUserId")?,
    })
}

pub async fn seed_import_source(call: &mut ApiRequest) -> Tried<TestSeedImportSourceResponse> {
    let source = import_source(&call.body()?)?;
    match run(call, TestCommand::SeedImportSource(source.clone().into())).await? {
        TestAnswer::Seeded { owner, is_slot_stamped } => Ok(TestSeedImportSourceResponse {
            success: true,
            error: None,
            owner_uid: owner,
            owner_name: source.owner_name,
            chest_placed: source.chest.is_some(),
            fridge_item_placed: source.fridge_item,
            pet_spawned: source.pet,
            cellar_item_placed: source.cellar_item,
            farmhand_user_id_injected: is_slot_stamped,
        }),
        other => unexpected(&other),
    }
}

pub async fn force_save(call: &mut ApiRequest) -> Tried<TestForceSaveResponse> {
    let save = |game: &mut Game| match apply(game, TestCommand::ForceSave)? {
        TestAnswer::Save { name } => {
            // After a failed write the farm knows only the save that the disk has kept.
            if game.farm.saves().worlds().get(&name).map(AsRef::as_ref) != game.farm.world() {
                return refused(NOT_WRITTEN);
            }
            Ok(TestForceSaveResponse { success: true, error: None, save_folder_name: name })
        }
        other => unexpected(&other),
    };
    call.on_game_thread_within(SAVE_WAIT, save).await?
}

fn source_name(game: &Game, asked: Option<String>) -> String {
    asked.or_else(|| Some(game.farm.world()?.save_name.clone())).unwrap_or_default()
}

fn copy_save(game: &mut Game, source: &str, damage: bool) -> Result<String, Refusal> {
    match apply(game, TestCommand::CopySave { source: source.to_owned(), damage })? {
        TestAnswer::Save { name } if damage => {
            let written = game.farm.faults().is_true_farm_set_aside()
                || game.storage.saves.write_text(&name, DAMAGED_SAVE_TEXT).is_ok();
            written.then_some(name).ok_or_else(|| Refusal::other(NOT_WRITTEN))
        }
        TestAnswer::Save { name } if game.farm.saves().worlds().contains_key(&name) => Ok(name),
        _ => Err(Refusal::other(NOT_WRITTEN)),
    }
}

pub async fn corrupt_save(call: &mut ApiRequest) -> Tried<TestSaveFileOpResponse> {
    let body = call.body()?;
    let source = filled(&body, "sourceSaveName")?;
    if filled(&body, "targetSaveName")?.is_none() {
        return refused("TargetSaveName required");
    }
    let copy = call.on_game_thread(|game| copy_save(game, &source_name(game, source), true));
    let target_save_name = copy.await??;
    Ok(TestSaveFileOpResponse { success: true, target_save_name, ..Default::default() })
}

pub async fn import_save(call: &mut ApiRequest) -> Tried<TestImportSaveResponse> {
    let body = call.body()?;
    let (source, target) = (filled(&body, "sourceSaveName")?, filled(&body, "targetSaveName")?);
    let (swap_host_to, skip_clone) = (body.text("swapHostTo")?, body.flag("skipClone")?);
    let files = call.server.process.files().clone();
    call.on_game_thread(|game| {
        let source = source_name(game, source);
        let name = match skip_clone {
            Some(true) => target.unwrap_or(source),
            _ => copy_save(game, &source, false).map_err(|cause| {
                let target = target.unwrap_or_default();
                Failure::Refused(format!("Failed to clone save '{source}' → '{target}': {cause}"))
            })?,
        };
        if !is_bare_save_name(&name) {
            return refused(
                "TargetSaveName must be a bare folder name (no path separators) when SkipClone is set",
            );
        }
        Ok(import(game, &files, name, swap_host_to))
    })
    .await?
}

fn import(
    game: &mut Game,
    files: &Files,
    name: String,
    swap_host_to: Option<String>,
) -> TestImportSaveResponse {
    let pre_import_main_file_hash = file_hash(game, files, &name);
    let result = apply(game, TestCommand::Import { name: name.clone(), swap_host_to });
    let post_import_main_file_hash = file_hash(game, files, &name);
    let is_rewritten = pre_import_main_file_hash != post_import_main_file_hash;
    let answer = TestImportSaveResponse {
        target_save_name: name,
        pre_import_main_file_hash,
        post_import_main_file_hash,
        ..Default::default()
    };
    let (swapped, repointed_bind, former_owner_uid) = match result {
        Ok(TestAnswer::Imported(Imported::AsIs)) => (false, false, 0),
        Ok(TestAnswer::Imported(Imported::Unchanged)) => (true, false, 0),
        Ok(TestAnswer::Imported(Imported::Swapped { owner, .. })) if is_rewritten => {
            (true, false, owner)
        }
        Ok(TestAnswer::Imported(Imported::Repointed { owner })) if is_rewritten => {
            (true, true, owner)
        }
        failed => {
            let import_error = Some(failed.err().map_or(NOT_WRITTEN.into(), |it| it.to_string()));
            return TestImportSaveResponse { import_error, ..answer };
        }
    };
    TestImportSaveResponse { success: true, swapped, repointed_bind, former_owner_uid, ..answer }
}

/// Empty if there is no such file.
fn file_hash(game: &Game, files: &Files, name: &str) -> String {
    let bytes = files.read(&game.storage.saves.main_path(name));
    bytes.map(|bytes| BASE64_STANDARD.encode(Sha256::digest(bytes))).unwrap_or_default()
}

pub async fn save_tmp_exists(call: &mut ApiRequest) -> Tried<TestSaveFileOpResponse> {
    let Some(name) = call.text("saveName") else { return refused("saveName query required") };
    if !is_bare_save_name(&name) {
        return refused("saveName must be a bare folder name (no path separators)");
    }
    let draft = call.server.game().storage.saves.main_path(&name) + ".tmp";
    let exists = call.server.process.files().exists(&draft);
    Ok(TestSaveFileOpResponse { success: true, exists, ..Default::default() })
}

//! The test routes that change the running game.

use super::{
    failure::{Failure, Tried, refused},
    shapes::*,
};
use crate::{
    api::call::ApiRequest,
    game::Game,
    json::{Malformed, Object, scalar_text},
    steam,
};
use dotnet::ListenerRequest;
use farm::{
    Answer, Command, Date, Place, Refusal, Season, Tile,
    calendar::DAYS_PER_SEASON,
    test_command::{CropEdit, TestAnswer, TestCommand},
};

pub fn apply(game: &mut Game, command: TestCommand) -> Result<TestAnswer, Refusal> {
    match game.apply(Command::Test(command))? {
        Answer::Test(answer) => Ok(answer),
        _ => Ok(TestAnswer::Done),
    }
}

pub async fn run(call: &mut ApiRequest, command: TestCommand) -> Tried<TestAnswer> {
    Ok(call.on_game_thread(|game| apply(game, command)).await??)
}

/// For the few routes that answer a stalled game thread with 503.
async fn run_or_block(call: &mut ApiRequest, command: TestCommand) -> Tried<TestAnswer> {
    Ok(call.on_game_thread(|game| apply(game, command)).await.map_err(Failure::Blocked)??)
}

pub fn unexpected<T>(answer: &TestAnswer) -> Tried<T> {
    refused(format!("Unexpected answer from the farm: {answer:?}"))
}

fn is_true(call: &ApiRequest, name: &str) -> bool {
    call.text(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

fn texts(body: &Object, name: &str) -> Result<Vec<String>, Malformed> {
    let Some(list) = body.get(name) else { return Ok(Vec::new()) };
    list.as_array().and_then(|items| items.iter().map(scalar_text).collect()).ok_or(Malformed)
}

struct DateFields {
    season: String,
    day: i32,
    year: i32,
}

impl DateFields {
    fn read(body: &Object) -> Tried<Self> {
        Ok(Self {
            season: body.text("season")?.unwrap_or_default(),
            day: body.number("day")?.unwrap_or(0),
            year: body.number("year")?.unwrap_or(0),
        })
    }

    /// .NET reads an enum from its number too.
    fn season(&self) -> Option<Season> {
        let text = self.season.trim();
        Season::parse(text).or_else(|| Season::ALL.get(text.parse::<usize>().ok()?).copied())
    }

    fn date(&self, season: Season, [day_name, year_name]: [&str; 2]) -> Tried<Date> {
        let Self { day, year, .. } = *self;
        match (u32::try_from(day), u32::try_from(year)) {
            (Ok(day @ 1..=DAYS_PER_SEASON), Ok(year @ 1..)) => Ok(Date { year, season, day }),
            (Ok(1..=DAYS_PER_SEASON), _) => {
                refused(format!("{year_name} {year} out of range (>= 1)"))
            }
            _ => refused(format!("{day_name} {day} out of range (1-28)")),
        }
    }
}

pub async fn set_date(call: &mut ApiRequest) -> Tried<TestSetDateResponse> {
    let fields = DateFields::read(&call.body()?)?;
    let date = match (fields.season(), fields.season.as_str()) {
        (Some(season), _) => fields.date(season, ["Day", "Year"])?,
        (None, "") => return refused("Missing 'season' in request body"),
        (None, text) => {
            return refused(format!(
                "Invalid season '{text}' (expected spring/summer/fall/winter)"
            ));
        }
    };
    call.server.game().farm.loaded()?;
    run_or_block(call, TestCommand::SetDate(date)).await?;
    let (season, day, year) = (Some(date.season.key()), Some(date.day), Some(date.year));
    Ok(TestSetDateResponse { success: true, error: None, season, day, year })
}

pub async fn farmevent(call: &mut ApiRequest) -> Tried<TestFarmEventResponse> {
    const QI_PLANE: &str = "qiplane";
    let kind = call.request.query("type").as_deref().unwrap_or(QI_PLANE).to_lowercase();
    if kind != QI_PLANE {
        return refused(format!("Unknown farm event type '{kind}' (supported: {QI_PLANE})"));
    }
    run_or_block(call, TestCommand::QueueQiPlane).await?;
    Ok(TestFarmEventResponse { success: true, error: None, r#type: Some(kind) })
}

pub async fn saver_crop(call: &mut ApiRequest) -> Tried<TestSaverCropResponse> {
    let body = call.body()?;
    let tile = Tile::new(body.number("tileX")?.unwrap_or(0), body.number("tileY")?.unwrap_or(0));
    let at = Place::new(body.text("locationName")?.unwrap_or_default(), tile);
    let (extra_days, owner) = (body.number("extraDays")?, body.number("ownerId")?);
    let planted = body.object("datePlanted")?.as_ref().map(DateFields::read).transpose()?;
    if at.location.is_empty() {
        return refused("Missing 'locationName' in request body");
    }
    let planted = planted.map(|fields| match fields.season() {
        Some(season) => fields.date(season, ["datePlanted.day", "datePlanted.year"]),
        None => refused(format!("Invalid datePlanted.season '{}'", fields.season)),
    });
    let edit = CropEdit { at, extra_days, owner, planted: planted.transpose()? };
    match run_or_block(call, TestCommand::EditCrop(edit)).await? {
        TestAnswer::Crop(care) => Ok(TestSaverCropResponse {
            success: true,
            error: None,
            found: true,
            extra_days: Some(care.extra_days),
            owner_id: Some(care.owner),
        }),
        other => unexpected(&other),
    }
}

pub async fn house_upgrade(call: &mut ApiRequest) -> Tried<TestHouseUpgradeResponse> {
    let Some(line) = call.text("command").filter(|line| !line.trim().is_empty()) else {
        return refused("Missing 'command' query parameter");
    };
    match run(call, TestCommand::Debug { line }).await? {
        TestAnswer::HostHouseLevel(host_house_upgrade_level) => {
            Ok(TestHouseUpgradeResponse { success: true, error: None, host_house_upgrade_level })
        }
        other => unexpected(&other),
    }
}

pub async fn set_ip_connections(call: &mut ApiRequest) -> Tried<TestSetIpConnectionsResponse> {
    let enabled = is_true(call, "enabled");
    run(call, TestCommand::SetIpConnections { enabled }).await?;
    Ok(TestSetIpConnectionsResponse { success: true, error: None, enabled })
}

pub async fn stamp_claim(call: &mut ApiRequest) -> Tried<TestStampClaimResponse> {
    let with_owner = is_true(call, "withOwner");
    match run(call, TestCommand::StampClaim { with_owner }).await? {
        TestAnswer::Claim { farmhand, user_id, home } => Ok(TestStampClaimResponse {
            success: true,
            error: None,
            stamped_uid: farmhand,
            stamped_user_id: user_id,
            home_location: home,
            stamped_owner: with_owner,
        }),
        other => unexpected(&other),
    }
}

pub async fn stamp_lobby_home(call: &mut ApiRequest) -> Tried<TestStampLobbyHomeResponse> {
    let npc = call.request.query("npc").unwrap_or_else(|| "Abigail".to_owned());
    match run(call, TestCommand::StampLobbyHome { villager: npc.clone() }).await? {
        TestAnswer::LobbyHome { farmhand, lobby, original_home } => {
            Ok(TestStampLobbyHomeResponse {
                success: true,
                error: None,
                stamped_uid: farmhand,
                npc,
                lobby_location: lobby,
                original_home,
            })
        }
        other => unexpected(&other),
    }
}

pub async fn galaxy_relogin(call: &mut ApiRequest) -> Tried<TestGalaxyReloginResponse> {
    if !call.on_game_thread(|game| game.grants().galaxy_initialised).await? {
        return refused("Galaxy not initialized (no STEAM_AUTH_URL, or not yet signed in)");
    }
    steam::skip_relogin(&call.server, "test");
    Ok(TestGalaxyReloginResponse { triggered: true, error: None })
}

pub async fn console(call: &mut ApiRequest) -> Tried<TestConsoleCommandResponse> {
    let body = call.body()?;
    let (name, args) = (body.text("name")?.unwrap_or_default(), texts(&body, "args")?);
    let command = name.trim().to_lowercase();
    if command.is_empty() {
        return refused("Name is required");
    }
    if !farm::console::is_registered(&command) && !farm::console::is_unmodelled(&command) {
        return refused(format!("Console command '{name}' is not registered"));
    }
    let line =
        args.iter().fold(command, |line, arg| format!("{line} \"{}\"", arg.replace('"', "")));
    match call.on_game_thread(|game| game.apply(Command::Console { line })).await? {
        Err(Refusal::NotModelled(reason)) => Err(Failure::NotModelled(reason)),
        // A command that refuses says so in the log alone.
        _ => Ok(TestConsoleCommandResponse { success: true, error: None }),
    }
}

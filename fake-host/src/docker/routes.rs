//! The calls that the daemon knows.

use super::{
    archive,
    call::{Answer, DockerRequest, Refusal, Response},
    create, events, exec, images, inspect, lifecycle, list, logs, networks, stats, system, upload,
    volumes,
};
use runtime::{
    Cites, cite,
    http::{BoxFuture, Route, RouteDoc},
};

enum Work {
    Now(fn(&DockerRequest) -> Answer),
    Later(for<'call> fn(&'call mut DockerRequest) -> BoxFuture<'call, Answer>),
}
use Work::{Later, Now};

const SYSTEM: Cites = cite!("docker.system");
const LIST: Cites = cite!("docker.list", "host.compose-project");
const INSPECT: Cites = cite!("docker.inspect", "host.compose-project", "host.health");
const IMAGES: Cites = cite!("docker.inspect", "host.images", "host.image-labels");
const RESOURCES: Cites = cite!("docker.resources", "host.compose-project");
const CREATE: Cites = cite!("docker.create", "host.compose-lifecycle");
const LIFECYCLE: Cites = cite!("docker.lifecycle");
const STOP: Cites = cite!("docker.lifecycle", "docker.stop-exit-code");
const ARCHIVE: Cites = cite!("docker.archive");
const EXEC: Cites = cite!("docker.exec");

#[rustfmt::skip]
static ROUTES: &[Route<Work>] = &[
    Route::new("GET", "/_ping", "Says that the daemon is up.", SYSTEM, Now(system::ping)),
    Route::new("HEAD", "/_ping", "Says that the daemon is up.", SYSTEM, Now(system::ping)),
    Route::new("GET", "/version", "The engine's versions.", SYSTEM, Now(system::version)),
    Route::new("GET", "/info", "The host's clock, memory and architecture.", SYSTEM, Now(system::info)),
    Route::new("GET", "/events", "Starts and stops, past and to come.", cite!("docker.events"), Now(events::answer)),
    Route::new("GET", "/containers/json", "Lists containers.", LIST, Now(list::answer)),
    Route::new("GET", "/containers/{id}/json", "Inspects a container.", INSPECT, Now(inspect::answer)),
    Route::new("GET", "/containers/{id}/logs", "A container's output.", cite!("docker.logs"), Now(logs::answer)),
    Route::new("GET", "/containers/{id}/stats", "A container's use of CPU and memory.", cite!("docker.stats", "docker.stats-figures"), Now(stats::answer)),
    Route::new("GET", "/containers/{id}/archive", "A file or folder as a tar.", ARCHIVE, Now(archive::get)),
    Route::new("HEAD", "/containers/{id}/archive", "A path's size and date.", ARCHIVE, Now(archive::head)),
    Route::new("PUT", "/containers/{id}/archive", "Unpacks a tar into a folder.", ARCHIVE, Later(|call| Box::pin(upload::answer(call)))),
    Route::new("POST", "/containers/create", "Creates a container from one of the project's images.", CREATE, Later(|call| Box::pin(create::answer(call)))),
    Route::new("DELETE", "/containers/{id}", "Removes a container.", CREATE, Later(|call| Box::pin(lifecycle::remove(call)))),
    Route::new("POST", "/containers/{id}/rename", "Renames a container.", CREATE, Now(lifecycle::rename)),
    Route::new("POST", "/containers/{id}/wait", "Waits for a container's exit.", LIFECYCLE, Now(lifecycle::wait)),
    Route::new("POST", "/containers/{id}/attach", "A container's output as it comes.", cite!("docker.logs"), Later(|call| Box::pin(logs::attach(call)))),
    Route::new("POST", "/containers/{id}/start", "Starts a container.", LIFECYCLE, Later(|call| Box::pin(lifecycle::start(call)))),
    Route::new("POST", "/containers/{id}/stop", "Stops a container.", STOP, Later(|call| Box::pin(lifecycle::stop(call)))),
    Route::new("POST", "/containers/{id}/restart", "Restarts a container.", STOP, Later(|call| Box::pin(lifecycle::restart(call)))),
    Route::new("POST", "/containers/{id}/kill", "Kills a container.", LIFECYCLE, Later(|call| Box::pin(lifecycle::kill(call)))),
    Route::new("POST", "/containers/{id}/exec", "Prepares a command.", EXEC, Later(|call| Box::pin(exec::create(call)))),
    Route::new("POST", "/exec/{id}/start", "Runs a prepared command.", EXEC, Later(|call| Box::pin(exec::start(call)))),
    Route::new("POST", "/exec/{id}/resize", "Accepts a terminal's size, which no command uses.", EXEC, Now(exec::resize)),
    Route::new("GET", "/exec/{id}/json", "A command's exit code.", EXEC, Now(exec::inspect)),
    Route::new("GET", "/images/json", "Lists images.", IMAGES, Now(images::list)),
    Route::new("GET", "/images/{id}/json", "Inspects an image.", IMAGES, Now(images::inspect)),
    Route::new("POST", "/images/create", "Pulls one of the project's images.", cite!("host.compose-lifecycle", "host.images"), Now(images::pull)),
    Route::new("GET", "/volumes", "Lists volumes.", RESOURCES, Now(volumes::list)),
    Route::new("GET", "/volumes/{id}", "Inspects a volume.", RESOURCES, Now(volumes::inspect)),
    Route::new("POST", "/volumes/create", "Creates a volume.", RESOURCES, Later(|call| Box::pin(volumes::create(call)))),
    Route::new("DELETE", "/volumes/{id}", "Removes a volume, with its files.", RESOURCES, Now(volumes::remove)),
    Route::new("GET", "/networks", "Lists networks.", RESOURCES, Now(networks::list)),
    Route::new("GET", "/networks/{id}", "Inspects a network.", RESOURCES, Now(networks::inspect)),
    Route::new("POST", "/networks/create", "Creates a network.", RESOURCES, Later(|call| Box::pin(networks::create(call)))),
    Route::new("DELETE", "/networks/{id}", "Removes a network.", RESOURCES, Now(networks::remove)),
    Route::new("POST", "/networks/{id}/connect", "Joins a container to a network.", RESOURCES, Later(|call| Box::pin(networks::set_membership(call, true)))),
    Route::new("POST", "/networks/{id}/disconnect", "Takes a stopped container off a network.", RESOURCES, Later(|call| Box::pin(networks::set_membership(call, false)))),
    Route::new("GET", "/plugins/{id}/json", "Finds no plugin.", RESOURCES, Now(images::inspect_plugin)),
];

pub(crate) fn routes() -> impl Iterator<Item = RouteDoc> {
    ROUTES.iter().map(Route::doc)
}

/// What stands for `{id}`, which for an image holds slashes.
fn subject<'path>(pattern: &str, path: &'path str) -> Option<&'path str> {
    match pattern.split_once("{id}") {
        Some((before, after)) => path.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == path).then_some(""),
    }
}

pub(super) async fn answer(call: &mut DockerRequest) -> (Response, Cites) {
    if let Err(refusal) = system::check_version(call) {
        return (refusal.into_response(), SYSTEM);
    }
    let found = ROUTES
        .iter()
        .filter(|route| route.method == call.method())
        .find_map(|route| Some((route, subject(route.path, &call.path)?.to_owned())));
    let Some((route, subject)) = found else {
        let refusal = Refusal::not_modelled(format_args!("{} {}", call.method(), call.path));
        return (refusal.into_response(), cite!("host.not-modelled"));
    };
    call.subject = subject;
    let answer = match route.answer {
        Now(work) => work(call),
        Later(work) => work(call).await,
    };
    (answer.unwrap_or_else(Refusal::into_response), route.cites)
}

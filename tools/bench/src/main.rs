//! Measures Fake Junimo beside its peers. `scripts/bench.sh` builds and runs it.

mod children;
mod client;
mod commands;
mod crowd;
mod diff;
#[path = "../../../e2e/src/far_away.rs"]
mod far_away;
mod in_process;
mod jumps;
mod packages;
mod peers;
mod rounds;
mod scaling;
mod smoke;
mod throughput;
mod verify;

use nix::sys::resource::{Resource, getrlimit, setrlimit};

const BENCHMARKS: &[(&str, fn())] = &[
    ("throughput", throughput::run),
    ("whole-test", in_process::whole_test),
    ("packages", packages::run),
    ("start", in_process::start),
    ("many-stacks", in_process::many_stacks),
    ("commands", commands::run),
    ("idle", commands::idle),
    ("crowd", crowd::run),
    ("scaling", scaling::run),
    ("jumps", jumps::run),
    ("smoke", smoke::run),
    ("diff", diff::run),
    ("verify", verify::run),
];

fn main() {
    let (_, most_descriptors) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, most_descriptors, most_descriptors).unwrap();
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let [serve, peer, port] = &wanted[..]
        && serve == "serve"
    {
        return peers::serve(peer, port.parse().unwrap());
    }
    let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("unknown benchmark {unknown}; they are {}", names.join(", "));
        std::process::exit(64);
    }
    for (name, run) in BENCHMARKS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("\n{name}");
        run();
    }
}

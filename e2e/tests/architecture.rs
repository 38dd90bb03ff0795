//! Which package may depend on which. Dependencies of tests are free.

use serde::Deserialize;
use std::process::Command;

const FOR_A_FAKE: &[&str] = &[
    "junimo-control",
    "junimo-dotnet",
    "junimo-farm",
    "junimo-observations",
    "junimo-runtime",
    "junimo-save-file",
    "junimo-vnc",
];

/// A package, and all of ours that it may use. The programs and the library, which wire these up, are not listed.
const RULES: &[(&str, &[&str])] = &[
    ("junimo-observations", &[]),
    ("junimo-save-file", &[]),
    ("junimo-farm", &["junimo-observations"]),
    ("junimo-runtime", &["junimo-observations"]),
    ("junimo-dotnet", &["junimo-observations", "junimo-runtime"]),
    ("junimo-control", &["junimo-observations", "junimo-runtime"]),
    ("junimo-vnc", &["junimo-observations", "junimo-runtime"]),
    ("fake-client", FOR_A_FAKE),
    ("fake-host", FOR_A_FAKE),
    ("junimo-server", FOR_A_FAKE),
    ("fake-steam", FOR_A_FAKE),
    ("e2e", &[]),
];

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
    path: Option<String>,
    req: String,
}

impl Package {
    fn uses(&self) -> impl Iterator<Item = &Dependency> {
        self.dependencies.iter().filter(|it| it.path.is_some() && it.kind.as_deref() != Some("dev"))
    }
}

fn packages() -> Vec<Package> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<Workspace>(&output.stdout).unwrap().packages
}

#[test]
fn a_package_uses_only_those_below_it() {
    let packages = packages();
    for (name, allowed) in RULES {
        let package = packages.iter().find(|package| package.name == *name).expect(name);
        for used in package.uses() {
            assert!(allowed.contains(&used.name.as_str()), "{name} uses {}", used.name);
        }
    }
}

#[test]
fn each_of_our_dependencies_has_the_version_that_packaging_needs() {
    for package in packages() {
        for used in package.uses() {
            assert_ne!(used.req, "*", "{} uses {} without a version", package.name, used.name);
        }
    }
}

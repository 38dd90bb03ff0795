//! What the images show to the outside: files, console, health checks and exit codes.

use e2e::{Project, command, wait_until};
use predicates::str::contains;

const INSECURE: [&str; 2] = ["-e", "ALLOW_INSECURE_SETUP=true"];
const GAME_IS_UP: &str = "grep -q 'Services loaded and ready' /tmp/server-output.log";

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn a_real_engine_passes_the_table_of_calls_that_fake_host_passes() {
    let project = Project::up([("FAKE_FARM", "sample")]);
    project.docker.check_calls(&project.container("server"), &project.container("steam-auth"));
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn the_containers_hold_the_real_ones_files_and_console() {
    let project = Project::up([("FAKE_FARM", "sample")]);
    let [server, sidecar, client] =
        ["server", "steam-auth", "test-client"].map(|service| project.container(service));
    let sh = |script| project.sh(&server, script).success();
    project.wait_on(&server, "test -s /tmp/invite-code.txt");
    sh("cut -c2- /tmp/invite-code.txt").stdout("1A2B3C4D5E6\n");
    sh("cat /tmp/server-commands").stdout(contains("invitecode\tours\n"));
    sh("curl -s localhost:8080/swagger/v1/swagger.json | cmp - /data/openapi.json");
    sh("ls /config/xdg/config/StardewValley/Saves/*/*");
    sh("grep -F 'SaveGame.Save() completed without exceptions' /tmp/server-output.log");
    sh("echo $SDVD_GIT_SHA").stdout(contains("b0c7598"));
    sh("! grep -e 'Initializing SMAPI' -e 'Starting SMAPI' /tmp/server-output.log");
    project.wait_on(&client, "grep -q 'Test API available' /tmp/client-output.log");
    project.sh(&sidecar, "dotnet SteamService.dll healthcheck").success();

    // A command waits in the pipe while the game is frozen.
    let control = format!("http://{}", project.address(&server, 9999));
    let freeze = |value| command("fakectl").args(["--ctl", &control, "freeze", value]).assert();
    freeze("on").success();
    sh(
        "printf 'invitecode\\r\\n' >/tmp/smapi-input; ! grep 'Invite code: ' /tmp/server-output.log",
    );
    freeze("off").success();
    project.wait_on(&server, "grep -q 'Invite code: .1A2B3C4D5E6' /tmp/server-output.log");

    let typed = "saves\ncli exit\ninfo\n";
    let attached = project.docker.feed(&["exec", "-i", &server, "attach-cli"], typed);
    attached.success().stdout(contains("server> "));
    project.wait_on(&server, "grep -q 'Available Saves:' /tmp/server-output.log");
    sh("! grep 'Server Info' /tmp/server-output.log");
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn each_image_gets_healthy_and_ends_by_itself_on_sigterm() {
    let project = Project::create();
    let quick = ["--health-interval=500ms"];
    let containers = [
        project.start("server", &[&quick[..], &INSECURE].concat(), "server"),
        project.start("no-api", &["-e", "API_ENABLED=false", "-e", "VNC_PASSWORD=x"], "server"),
        project.start("sidecar", &quick, "steam-service"),
        project.start("client", &quick, "test-client"),
    ];
    for container in containers {
        let health = || project.inspect(&container, "{{.State.Health.Status}}");
        wait_until("it is healthy", || health() == "healthy");
        project.sh(&container, "find / -xdev -name .fake-junimo; ls -A /data/game; :").stdout("");
        project.docker.text(&["stop", &container]);
        // One that had to be killed says 137.
        assert_eq!(project.inspect(&container, "{{.State.ExitCode}}"), "0", "{container}");
    }
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn a_bad_set_up_ends_the_container_and_names_the_cause() {
    let project = Project::create();
    for (name, image, variable, code, cause) in [
        ("insecure", "server", "API_KEY=k", "1", "Refusing to start with insecure configuration."),
        ("accounts", "steam-service", r#"STEAM_ACCOUNTS=[{"pass":"p"}]"#, "1", "STEAM_ACCOUNTS"),
        ("peers", "server", "FAKE_PEERS=steam-auth", "64", "is not steam=HOST:PORT"),
    ] {
        let container = project.start(name, &["-e", variable], image);
        assert_eq!(project.docker.text(&["wait", &container]), code, "{variable}");
        assert!(project.logs(&container).contains(cause), "{}", project.logs(&container));
    }
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn disk_full_fills_a_small_tmpfs_and_no_other_disk() {
    let (project, saves) = (Project::create(), "/config/xdg/config/StardewValley");
    let small = format!("--tmpfs={saves}:size=2m");
    let mark = format!(
        "touch {saves}/.fake-junimo /data/game/.fake-junimo /data/game/.download-manifest-413150"
    );
    let flags = [&INSECURE[..], &[&small, "-p", "127.0.0.1::9999"]].concat();
    let server =
        project.start_with("server", &flags, "server", &["sh", "-c", &(mark + " && exec /init")]);
    project.wait_on(&server, GAME_IS_UP);
    let control = format!("http://{}", project.address(&server, 9999));
    let ctl = |words: &[&str]| command("fakectl").args(["--ctl", &control]).args(words).assert();
    let write = format!("head -c 5000 /dev/zero >{saves}/probe && rm {saves}/probe");

    for undo in [&["disk-full", "off"][..], &["reset"]] {
        ctl(&["disk-full", "on"]).success();
        project.sh(&server, &write).failure().stderr(contains("No space left on device"));
        project.sh(&server, "ls -A /data/game").stdout(".download-manifest-413150\n.fake-junimo\n");
        ctl(undo).success();
        project.sh(&server, &write).success();
    }
}

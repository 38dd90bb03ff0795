"""docker-py against the fake host. scripts/script-tests.sh runs these, with fakectl on the PATH."""

import gzip
import io
import json
import subprocess
import tarfile
import urllib.request

import docker
import pytest
from docker.errors import APIError, NotFound

SAVES = "/config/xdg/config/StardewValley"


@pytest.fixture
def stack():
    command = ["fakectl", "up", "--json", "--ports", "auto", "--farm", "sample", "--exit-with-parent"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.terminate()


@pytest.fixture
def client(stack):
    client = docker.DockerClient(base_url=stack["docker"], timeout=30)
    yield client
    client.close()


@pytest.fixture
def server(client):
    return client.containers.get("sdvd-server")


def tar(*entries):
    """Each entry is a name, with bytes for a file, None for a folder, or text for a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in entries:
            info = tarfile.TarInfo(name)
            if content is None:
                info.type = tarfile.DIRTYPE
            elif isinstance(content, str):
                info.type, info.linkname = tarfile.SYMTYPE, content
            else:
                info.size = len(content)
            archive.addfile(info, io.BytesIO(content) if info.size else None)
    return buffer.getvalue()


def refusal(call, *arguments, **options):
    with pytest.raises(APIError) as error:
        call(*arguments, **options)
    return f"{error.value.status_code} {error.value.explanation}"


def test_exec_run_loses_no_output_in_a_thousand_calls(stack, server):
    with urllib.request.urlopen(stack["server"] + "/status") as answer:
        code = json.load(answer)["steamInviteCode"].encode()
    outputs = [server.exec_run(["cat", "/tmp/invite-code.txt"]).output for _ in range(1000)]
    assert outputs == [code] * 1000


def test_exec_run_keeps_the_streams_and_the_exit_code_apart(server):
    assert server.exec_run(["sh", "-c", "echo out; echo err >&2; exit 3"], demux=True) == (3, (b"out\n", b"err\n"))
    assert server.exec_run(["echo", "x"], tty=True).output == b"x\r\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_archive_comes_back_as_it_went_in(server, pack):
    long = "я" * 120
    entries = {"a/empty": None, f"a/{long}": bytes(range(256)) * 9000, "a/b/c": b""}
    assert server.put_archive(SAVES, pack(tar(*entries.items())))
    pieces, stat = server.get_archive(f"{SAVES}/a")
    with tarfile.open(fileobj=io.BytesIO(b"".join(pieces))) as archive:
        found = {it.name: archive.extractfile(it).read() if it.isfile() else None for it in archive}
    assert (stat["name"], found) == ("a", {"a": None, "a/b": None, **entries})


@pytest.mark.parametrize(
    ("entry", "answer"),
    [
        (("../x", b""), '500 Error processing tar file(exit status 1): "../x" is outside of "/data/settings"'),
        (("a/../../x", b""), "is outside of"),
        (("link", "/etc"), '501 not modelled by fake-host: "link", which is no plain file or folder'),
        (("first/x", b""), "open /data/settings/first/x: not a directory"),
        (("server-settings.json/x", b""), "not a directory"),
        ((".fake-junimo", b""), "501 not modelled"),
        (("x" * 1025, b""), "413 fake-host takes an upload of at most 1024 bytes in a path"),
    ],
)
def test_a_refused_archive_changes_nothing(server, entry, answer):
    assert answer in refusal(server.put_archive, "/data/settings", tar(("first", b"1"), entry))
    assert server.exec_run(["ls", "-A", "/data/settings"]).output == b"server-settings.json\n"


def test_other_bad_uploads_are_refused_by_their_cause(server):
    whole = tar(("big", b"x" * 5000))
    assert "unexpected EOF" in refusal(server.put_archive, "/tmp", whole[:2000])
    assert "invalid tar header" in refusal(server.put_archive, "/tmp", b"junk" * 300)
    assert "404 Could not find the file /none" in refusal(server.put_archive, "/none", whole)
    assert "is not a directory" in refusal(server.put_archive, "/tmp/invite-code.txt", whole)
    many = tar(*((str(number), None) for number in range(10_001)))
    assert "413 fake-host takes an upload of at most 10000 files" in refusal(server.put_archive, "/tmp", many)
    bomb = gzip.compress(bytes(1 << 20)) * 257
    assert "413 fake-host takes an upload of at most 256 MiB" in refusal(server.put_archive, "/tmp", bomb)


def test_an_unmodelled_upload_always_gets_its_501(client):
    for _ in range(10):
        assert refusal(client.images.load, bytes(4 << 20)).startswith("501 not modelled by fake-host")


def test_other_images_are_refused_by_name(client):
    answer = '501 not modelled by fake-host: the image "nginx:1.27"; the images are sdvd/server'
    assert refusal(client.images.pull, "nginx:1.27").startswith(answer)
    assert refusal(client.containers.run, "nginx:1.27", "true").startswith(answer)


def test_a_toolbox_loses_no_output(client):
    outputs = {client.containers.run("alpine:3.20", ["echo", "a"], remove=True) for _ in range(50)}
    assert outputs == {b"a\n"}


def test_a_container_is_replaced_by_one_with_other_variables(client, server):
    options = {"volumes": [f"junimoserver_saves:{SAVES}", "junimoserver_game-data:/data/game"]}
    saves = server.exec_run(["ls", f"{SAVES}/Saves"]).output
    image = client.images.pull("sdvd/server", "preview")
    assert "409 Conflict" in refusal(client.containers.create, image, name="sdvd-server")
    assert "409 You cannot remove a running container" in refusal(server.remove)
    assert "volume is in use" in refusal(client.volumes.get("junimoserver_saves").remove)
    assert "has active endpoints" in refusal(client.networks.get("junimoserver_default").remove)

    unsafe = client.containers.create(image, **options)
    assert unsafe.status == "created"
    assert "stop sdvd-server first" in refusal(unsafe.start)
    server.stop()
    unsafe.start()
    assert unsafe.wait()["StatusCode"] == 1
    assert b"Refusing to start with insecure configuration" in unsafe.logs()

    safe = client.containers.run(image, detach=True, environment={"ALLOW_INSECURE_SETUP": "true"}, **options)
    assert safe.exec_run(["ls", f"{SAVES}/Saves"]).output == saves
    assert b"Services loaded and ready" in server.logs(), "a stopped container keeps its own log"
    assert b"Services loaded and ready" not in unsafe.logs()
    server.remove()
    with pytest.raises(NotFound):
        server.reload()


def test_a_throwaway_container_leaves_the_farm_alone(client, server):
    saves = server.exec_run(["ls", f"{SAVES}/Saves"]).output
    server.put_archive(SAVES, tar(("note", b"kept")))
    server.stop()
    environment = {"ALLOW_INSECURE_SETUP": "true"}
    other = client.containers.run("sdvd/server", detach=True, environment=environment, volumes=[f"scratch:{SAVES}"])
    assert other.exec_run(["ls", "-A", SAVES]).output == b""
    other.remove(force=True)
    client.volumes.get("scratch").remove()
    server.start()
    assert server.exec_run(["sh", "-c", f"ls {SAVES}/Saves; cat {SAVES}/note"]).output == saves + b"kept"
    assert b"Loading Save" in server.logs(tail=100)

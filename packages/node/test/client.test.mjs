// Like the other file here, it runs on the installed packages.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { Control, JunimoError, start } from "fake-junimo";

const stack = await start({ clock: "manual", seed: 2n ** 64n - 1n });
const get = async (path) => (await fetch(stack.serverUrl + path)).json();
beforeEach(() => stack.reset());

test("players, chat and the console", async () => {
  await stack.join("Zoë");
  assert.match((await stack.say("Zoë", "!help")).join(), /!invitecode/);
  const text = 'héllo 🌱 "2000000000000000002" \\ 2000000000000000002';
  await stack.say("Zoë", text);
  assert.deepEqual((await stack.chat()).at(-1), { from: "Zoë", text });
  assert.match((await stack.console("info")).join(), /Junimo/);
  assert.match((await stack.logs()).join(), /XACT/);
  await stack.leave("Zoë");
  assert.deepEqual((await stack.state()).farm.players, []);
  await stack.bots(2);
  assert.equal((await stack.state()).farm.bots, 2);
});

test("ids are exact both ways", async () => {
  const { seed, farm } = await stack.state();
  assert.deepEqual([seed, farm.farmhands[1].id], ["18446744073709551615", "-3000000000000000003"]);
  await stack.stub("GET", "/players", { merge: { players: [{ id: -3000000000000000004n }], version: 0.1234567890123456 } });
  assert.match(await (await fetch(`${stack.serverUrl}/players`)).text(), /"id":-3000000000000000004\}/);
  assert.deepEqual((await stack.stubs())[0].merge, { players: [{ id: "-3000000000000000004" }], version: 0.1234567890123456 });
});

test("a switch lasts as long as asked", async () => {
  await stack.set("freeze", "on", { for: "10s" });
  assert.deepEqual((await stack.advance("6s")).flipped, ["freeze=on"]);
  assert.deepEqual((await stack.advance("6s")).flipped, []);
  assert.deepEqual((await stack.flips()).filter((flip) => flip.service === "server").map((flip) => flip.value), ["on", "off"]);
  await stack.set("refuse", "on", { only: "steam" });
  const { services } = (await stack.switches()).find(({ name }) => name === "refuse");
  assert.deepEqual([services.steam, services.server], ["on", "off"]);
});

test("stubs", async () => {
  const teapot = await stack.stub(null, "/status", { status: 418, body: { tea: true } });
  await stack.stub("GET", "/stats", { merge: { tps: 12 }, times: 1 });
  assert.deepEqual([await get("/status"), (await get("/stats")).tps, (await get("/stats")).tps], [{ tea: true }, 12, 60]);
  await stack.removeStub(teapot);
  assert.equal((await get("/status")).isReady, true);
  await stack.stub("GET", "/status", { status: 500 });
  await stack.clearStubs();
  assert.deepEqual(await stack.stubs(), []);
});

test("verify matches on each part, and waits", async () => {
  const right = { query: { value: 900 }, headers: { "x-bot": "1" }, bodyJson: { id: 2n ** 60n + 1n }, outcome: "succeeded", times: 1 };
  const wrong = { query: { value: 901 }, headers: { "x-bot": "2" }, bodyJson: { id: 2n ** 60n }, outcome: "refused", times: 0 };
  const waiting = stack.verify("POST", "/time", { ...right, within: "30s" });
  await fetch(`${stack.serverUrl}/time?value=900`, { method: "POST", headers: { "X-Bot": "1" }, body: `{"id": ${2n ** 60n + 1n}}` });
  assert.deepEqual(await waiting, await stack.calls({ path: "/time", status: undefined }));
  assert.deepEqual(await waiting, await stack.nextCalls({ path: "/time" }));
  for (const [name, value] of Object.entries({ ...wrong, status: 201, service: "steam", after: 1e9 })) {
    await assert.rejects(stack.verify("POST", "/time", { ...right, [name]: value }), { status: 409 }, name);
  }
  await assert.rejects(stack.verify("POST", "/time", { atLeast: 2 }), { status: 409 });
  await assert.rejects(stack.verify("POST", "/time", { atMost: 0 }), { status: 409 });
  await assert.rejects(stack.verify("POST", "/time", { tims: 2 }), { status: 400, message: /tims/ });
  await stack.clearCalls();
  assert.deepEqual(await stack.calls(), []);
});

test("the clock and other farms", async (t) => {
  assert.equal((await stack.nextDay(2)).farm.day, 5);
  assert.deepEqual([await stack.jump(), await stack.stopJump()], [null, null]);
  assert.equal((await stack.reset({ farm: "new", date: "fall 12" })).farm.date, "fall 12, year 1");
  const folder = await mkdtemp(join(tmpdir(), "farm-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "my farm.toml"), 'format = 1\nname = "Hollow"\n[[farmhand]]\nname = "Al"\nid = 5\n');
  const { farm } = await stack.reset({ farm: join(folder, "my farm.toml") });
  assert.deepEqual([farm.name, farm.farmhands[0].id], ["Hollow", "5"]);
  await assert.rejects(stack.reset({ farm: join(folder, "absent.toml") }), /absent\.toml/);
});

test("scenarios and evidence", async () => {
  assert.ok((await stack.scenarios()).some(({ name }) => name === "frozen-night"));
  assert.match(await stack.chaos({ seed: 1, flips: 2, every: "1s", among: ["freeze"] }), /freeze/);
  await stack.play("1s set freeze on\n1h set freeze off");
  await stack.advance("2s");
  assert.equal((await stack.progress()).done, 1);
  assert.equal((await stack.stopScenario()).playing, false);
  const [{ id }] = (await stack.why("GET", "/status"))[0].behaviours;
  assert.ok((await stack.behaviours()).some((behaviour) => behaviour.id === id));
});

test("errors carry the stack's words", async () => {
  await assert.rejects(stack.set("frieze", "on"), { name: "JunimoError", status: 400, message: /freeze/ });
  await assert.rejects(stack.leave("Nobody"), { status: 409, message: /Nobody/ });
  await get("/players");
  await assert.rejects(stack.verify("GET", "/player"), /nearest[^]*GET \/players/);
});

test("a kept connection is replaced once the stack has closed it", async (t) => {
  // It hangs up on each connection's second request, as the stack does when that comes just too late.
  let connections = 0;
  const closing = net.createServer((socket) => {
    connections++;
    socket.once("data", () => {
      socket.write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n[]");
      socket.once("data", () => socket.destroy());
    });
  });
  await once(closing.listen(0, "127.0.0.1"), "listening");
  const control = new Control(`http://127.0.0.1:${closing.address().port}`);
  t.after(() => (control.close(), closing.close()));
  assert.deepEqual([await control.switches(), await control.switches(), connections], [[], [], 2]);
  closing.close();
  await assert.rejects(control.switches(), (error) => error instanceof JunimoError && /no stack answers/.test(error.message));
});

test("each route has a method", async () => {
  const source = await readFile(join(createRequire(import.meta.url).resolve("fake-junimo"), "../control.js"), "utf8");
  const unused = ["GET /openapi.json", "GET /usage", "GET /addresses", "POST /down", "PUT /switches/{name}/rules"];
  for (const [path, methods] of Object.entries((await stack.request("GET", "/openapi.json")).paths)) {
    for (const method of Object.keys(methods).map((name) => name.toUpperCase())) {
      const call = new RegExp(`"${method}", ["\`]${path.replace(/\{\w+\}/, "\\$\\{.*\\}")}["\`?]`);
      assert.ok(call.test(source) || unused.includes(`${method} ${path}`), `${method} ${path}`);
    }
  }
});

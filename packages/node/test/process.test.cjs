// How a stack's process is found, started and ended, from CommonJS.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");
const { setTimeout } = require("node:timers/promises");
const { JunimoError, findBinary, start } = require("fake-junimo");

const START = 'require("fake-junimo").start().then((stack) => stack.state().then(() => console.log(stack.sshKey)))';
const commands = join(require.resolve("fake-junimo/package.json"), "../../.bin");
const timeout = 30_000;

// A stack removes its keys as it ends.
async function gone(key) {
  for (const deadline = Date.now() + timeout; existsSync(key); await setTimeout(20)) assert.ok(Date.now() < deadline);
}

test("import and require give the same classes", async () => {
  assert.equal((await import("fake-junimo")).JunimoError, JunimoError);
});

test("a refused start gives the cause", async () => {
  await assert.rejects(start({ farm: "absent.toml" }), { name: "JunimoError", message: /absent\.toml/ });
  await assert.rejects(start({ frm: "new" }), /--frm/);
});

test("stop cleans up, and later calls go nowhere", async () => {
  const stack = await start({ farm: undefined, clients: 2, set: { steam: "off" }, env: { API_KEY: "a=b c" } });
  const { farm, flipped } = await stack.state();
  assert.deepEqual([stack.clientUrls.length, flipped, farm.name], [2, ["steam=off"], "Junimo"]);
  assert.equal((await fetch(`${stack.serverUrl}/settings`, { headers: { authorization: "Bearer a=b c" } })).status, 200);
  await stack[Symbol.asyncDispose]();
  assert.ok(!existsSync(stack.sshKey));
  await stack.stop();
  await assert.rejects(stack.reset(), /has stopped/);
});

test("env leads smoke to the fake host", async (t) => {
  const stack = await start();
  t.after(() => stack.stop());
  const env = { ...process.env, DOCKER_CONTEXT: "absent", ...stack.env };
  const out = join(stack.env.SMOKE_STATE_DIR, "out");
  assert.match(execFileSync(findBinary("smoke"), ["run", "--target", "docker", "--out", out], { env }).toString(), /fake/);
});

test("after a reset, smoke remembers no later farm", async (t) => {
  const stack = await start();
  t.after(() => stack.stop());
  const out = join(stack.sshKey, "..", "out");
  const smoke = () => execFileSync(findBinary("smoke"), ["run", "--target", stack.serverUrl, "--out", out], { env: stack.env });
  await stack.nextDay(3);
  smoke();
  assert.match(smoke().toString(), /pass same-farm/);
  await stack.reset();
  assert.match(smoke().toString(), /skip same-farm: no earlier run/);
});

test("a forgotten stack needs no PATH, lets Node exit, and ends", { timeout }, async () => {
  const key = execFileSync(process.execPath, ["-e", START], { cwd: __dirname, env: { PATH: "" }, timeout });
  assert.match(key.toString(), /fake-junimo-/);
  await gone(key.toString().trim());
});

test("a stack ends with its killed parent", { timeout }, async () => {
  const parent = spawn(process.execPath, ["-e", `${START}; process.stdin.resume()`], { cwd: __dirname });
  const key = String(await once(parent.stdout, "data")).trim();
  assert.ok(existsSync(key));
  parent.kill("SIGKILL");
  await gone(key);
});

test("the commands are the programs themselves", { timeout }, async () => {
  assert.match(execFileSync(join(commands, "smoke"), ["--version"]).toString(), /^smoke/);
  const up = spawn(join(commands, "fakectl"), ["up", "--ports", "auto", "--json", "--exit-with-parent"]);
  const { pid } = JSON.parse(await once(up.stdout, "data"));
  up.kill();
  assert.deepEqual([pid, await once(up, "exit")], [up.pid, [0, null]]);
});

test("a missing program is named", async (t) => {
  const { arch } = process;
  t.after(() => (delete process.env.FAKE_JUNIMO_BINARIES, Object.defineProperty(process, "arch", { value: arch })));
  Object.defineProperty(process, "arch", { value: "mips" });
  await assert.rejects(start(), /@fake-junimo\/\w+-mips.*is not installed/);
  process.env.FAKE_JUNIMO_BINARIES = __dirname;
  await assert.rejects(start(), { name: "JunimoError", message: /fakectl ENOENT/ });
});

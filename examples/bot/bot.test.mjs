// npm install --save-dev fake-junimo-*.tgz && npm test
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { after, beforeEach, test } from "node:test";
import { start } from "fake-junimo";
import { Bot } from "./bot.mjs";

const KEY = "made-up-key";
const stack = await start({ farm: "sample", env: { API_KEY: KEY } });
const bot = new Bot(stack.serverUrl, KEY);
beforeEach(() => stack.reset());
after(() => stack.stop());

test("!status tells the date and the number of players", async () => {
  await stack.join("Alice");
  await stack.nextDay();
  assert.equal(await bot.answer("!status"), "spring 4, 1 online.");
});

test("!status notices a frozen game", async () => {
  await stack.set("freeze", "on");
  await stack.advance("6s");
  assert.equal(await bot.answer("!status"), "The game is frozen.");
});

test("a wrong key is told", async () => {
  assert.match(await new Bot(stack.serverUrl, "another-key").answer("!admin Alice"), /401/);
  await stack.verify("GET", "/players", { key: "wrong", times: 1 });
});

test("!admin sends the exact id", async () => {
  await stack.join("Bob Smith");
  assert.equal(await bot.answer("!admin Bob Smith"), "Bob Smith is an admin now.");
  const bob = (await stack.state()).farm.farmhands.find(({ name }) => name === "Bob Smith");
  await stack.verify("POST", "/roles/admin", { query: { playerId: bob.id }, outcome: "succeeded" });
  assert.ok(bob.admin);
});

test("a refusal with status 200 is no success", async () => {
  await stack.join("Alice");
  await stack.stub("POST", "/roles/admin", { body: { success: false, error: "not now" } });
  assert.equal(await bot.answer("!admin Alice"), "That failed: not now");
});

test("players are announced, also after failed calls", { timeout: 30_000 }, async (t) => {
  const [news, stop] = [new EventEmitter(), new AbortController()];
  t.after(() => stop.abort());
  await stack.stub("GET", "/players", { status: 502, times: 2 });
  bot.watch((text) => news.emit("news", text), stop.signal, 10);
  const [[joined]] = await Promise.all([once(news, "news"), stack.join("Zoë")]);
  const [[left]] = await Promise.all([once(news, "news"), stack.leave("Zoë")]);
  assert.deepEqual([joined, left], ["Zoë joined.", "Zoë left."]);
  await stack.verify("GET", "/players", { status: 502, times: 2 });
});

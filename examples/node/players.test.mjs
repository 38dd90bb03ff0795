// Run with: fakectl exec --farm sample -- node --test
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { beforeEach, test } from "node:test";

beforeEach(() => execFileSync("fakectl", ["reset"]));

test("a player's id does not fit a JavaScript number", async () => {
  execFileSync("fakectl", ["player", "join", "Alice"]);
  const text = await (await fetch(`${process.env.JUNIMO_API_URL}/players`)).text();
  assert.match(text, /"id":2000000000000000002/);
  assert.ok(!Number.isSafeInteger(JSON.parse(text).players[0].id));
});

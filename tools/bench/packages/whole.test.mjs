// Whole tests in shuffled rounds. Each one's milliseconds go to $BENCH_OUT. src/packages.rs runs it.
import { writeFileSync } from "node:fs";
import { start } from "fake-junimo";

const paths = process.env.BENCH_PATHS.split(" ");
const [kept, running] = [await start(), await start()];
await running.join("Alice");

async function makeCalls(stack) {
  for (const path of paths) await (await fetch(stack.serverUrl + path)).text();
}

async function wholeTest(stack) {
  await stack.join("Alice");
  await makeCalls(stack);
  await stack.verify("GET", "/status", { times: paths.filter((path) => path === "/status").length });
}

const tests = {
  async reset() {
    await kept.reset();
    await wholeTest(kept);
  },
  async start() {
    const stack = await start();
    await wholeTest(stack);
    await stack.stop();
  },
  floor: () => makeCalls(running),
};

const times = { reset: [], start: [], floor: [] };
for (let round = 0; round < Number(process.env.BENCH_ROUNDS); round++) {
  for (const left = Object.keys(tests); left.length > 0; ) {
    const [name] = left.splice(Math.floor(Math.random() * left.length), 1);
    const began = performance.now();
    await tests[name]();
    times[name].push(performance.now() - began);
  }
}
writeFileSync(process.env.BENCH_OUT, JSON.stringify(times));

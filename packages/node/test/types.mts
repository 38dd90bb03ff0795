// Only compiled: as a module and as CommonJS, with the types of the installed package and no others.
import { type Call, Control, JunimoError, start } from "fake-junimo";

export async function use(): Promise<[string | undefined, Call[], boolean]> {
  const stack = await start({ farm: "sample", env: { API_KEY: "key" } });
  // @ts-expect-error: there is no such option.
  await start({ frm: "sample" });
  // @ts-expect-error: there is no such service.
  await new Control(stack.controlUrl).logs("game");
  const id = (await stack.state()).farm?.farmhands[0].id;
  return [id, await stack.verify("GET", "/status", { times: 1 }), new JunimoError("no") instanceof Error];
}

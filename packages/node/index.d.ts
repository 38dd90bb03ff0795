/** Runs `fakectl up` on free ports. The stack does not keep Node from exiting, and ends with it. */
export function start(options?: Options): Promise<Stack>;

/** The program that came with this package, or the one in the folder `$FAKE_JUNIMO_BINARIES`. PATH plays no part. */
export function findBinary(name: "fakectl" | "smoke"): string;

/** A refusal in the stack's own words, or a stack that could not be started or reached. */
export class JunimoError extends Error {
  constructor(message: string, status?: number);
  /** The control API's: 400 for a wrong name or value, and 409 for a refusal or a failed `verify`. */
  readonly status: number | undefined;
}

/** The flags of `fakectl up`. */
export interface Options {
  /** "sample" (the default here), "new", or the path of a farm file, a save or a backup. */
  farm?: string;
  /** Such as "fall 12, year 2". */
  date?: string;
  build?: string;
  seed?: number | bigint | string;
  clock?: "real" | "manual";
  clients?: number;
  /** The real deployment's variables, such as `API_KEY`. */
  env?: Record<string, string>;
  /** Switches that are set before anything boots. */
  set?: Record<string, string>;
  /** The compose project that the fake host shows. */
  project?: string;
  ports?: "auto" | "usual";
  envFile?: string;
  settings?: string;
  observations?: string;
  stateDir?: string;
  record?: string;
}

/** A client of the control API. A method resolves once its effect is visible to the next request. */
export class Control {
  /** By default at `$FAKECTL_URL`. */
  constructor(url?: string);
  /** It also serves the dashboard. */
  readonly controlUrl: string;
  /** Closes the kept connections, which do not keep Node from exiting. */
  close(): void;
  /** Any route of `/openapi.json`. A bigint is sent as an integer, and an integer too large for a number comes as a string. */
  request(method: string, path: string, body?: unknown): Promise<any>;

  join(name: string): Promise<void>;
  leave(name: string): Promise<void>;
  /** Chats as a player who is online, and gives the private replies. */
  say(name: string, text: string): Promise<string[]>;
  /** Keeps this many seeded bots playing. */
  bots(count: number): Promise<void>;
  /** Types into the server's console, and gives the reply. */
  console(line: string): Promise<string[]>;
  /** What was said, by players and through the API. */
  chat(): Promise<ChatLine[]>;

  /** Sets a switch, as in `set("latency", "2s", { only: "server", for: "10s" })`. */
  set(name: string, value: string, options?: { only?: Service; for?: Duration }): Promise<Switched>;
  switches(): Promise<Switch[]>;
  /** When switches changed. */
  flips(): Promise<Flip[]>;

  /** Replaces a route's answer by `body`, or patches it by `merge`. A `method` of null is any. */
  stub(method: string | null, path: string, answer: StubAnswer): Promise<Stub>;
  /** Those that are not spent. */
  stubs(): Promise<Stub[]>;
  removeStub(stub: Stub): Promise<void>;
  clearStubs(): Promise<void>;

  /** Oldest first. */
  calls(filter?: CallFilter): Promise<Call[]>;
  /** Like `calls`, but waits up to 5 s for one. */
  nextCalls(filter?: CallFilter): Promise<Call[]>;
  clearCalls(): Promise<void>;
  /** Gives the matching calls, by default at least one, or rejects with the nearest ones. */
  verify(method: string | null, path: string | null, expected?: Expected): Promise<Call[]>;

  /** Jumps through every timeout and game event on the way. */
  advance(by: Duration): Promise<State>;
  /** Everybody sleeps, and the morning comes. */
  nextDay(days?: number): Promise<State>;
  /** How far the jump that is under way has come. */
  jump(): Promise<Jump | null>;
  stopJump(): Promise<Jump | null>;

  /** The shipped ones. */
  scenarios(): Promise<Scenario[]>;
  /** The text of a scenario of random faults, for `play`. */
  chaos(options: { seed: number | bigint; flips: number; every: Duration; among?: string[] }): Promise<string>;
  /** Starts a scenario, which goes on by itself. */
  play(text: string, options?: { pace?: "wait" | "jump" }): Promise<Progress>;
  progress(): Promise<Progress>;
  stopScenario(): Promise<Progress>;

  /** The farm, the switches and the clock as they are, whatever a fault lets the API show. */
  state(): Promise<State>;
  /** By default the server's. */
  logs(service?: Service): Promise<string[]>;
  /** Goes back to the start, on the same ports, or to another farm or date. */
  reset(options?: Pick<Options, "farm" | "date">): Promise<State>;
  /** The evidence behind a route, for each service that has it. */
  why(method: string, path: string): Promise<Route[]>;
  behaviours(): Promise<Behaviour[]>;
}

/** Empty for a TypeScript that lacks `await using`. */
type AsyncDisposal = SymbolConstructor extends { asyncDispose: infer Key extends symbol }
  ? Record<Key, () => Promise<void>>
  : {};

/** The fakes of one deployment, in a process of their own. */
export interface Stack extends Control, AsyncDisposal {
  /** All that `fakectl up --json` prints. */
  readonly addresses: Addresses;
  readonly serverUrl: string;
  readonly websocketUrl: string;
  readonly steamUrl: string;
  readonly clientUrls: string[];
  readonly gameAddress: string;
  readonly dockerHost: string;
  readonly sshUrl: string;
  readonly sshKey: string;
  readonly knownHosts: string;
  /** The variables of `fakectl exec`, and those that point Docker's clients at the fake host and nowhere else. */
  readonly env: Record<string, string>;
  /** Waits until the stack has ended, and rejects if it failed. */
  stop(): Promise<void>;
}

/** Such as "500ms", "30s" or "10m". */
export type Duration = string;
export type Service = "server" | "steam" | "client" | "host";
export type Key = "missing" | "malformed" | "wrong" | "right";
export type Grade = "guess" | "reported" | "manual" | "source" | "tested" | "isolated" | "live";

export interface StubAnswer {
  status?: number;
  headers?: Record<string, string>;
  /** Text, or a value to send as JSON. */
  body?: unknown;
  /** Give a 64-bit id as a bigint. */
  merge?: object;
  times?: number;
  service?: Service;
}

export interface CallFilter {
  service?: Service;
  method?: string;
  /** A whole path, or its start followed by `*`. */
  path?: string;
  status?: number;
  /** Only calls whose `seq` is greater. */
  after?: number;
}

export interface Expected extends Pick<CallFilter, "status" | "after"> {
  /** By default the server, and with null any. */
  service?: Service | null;
  query?: Record<string, string | number | bigint | boolean>;
  headers?: Record<string, string>;
  /** Fields that the body holds. Give a 64-bit id as a bigint. */
  bodyJson?: unknown;
  outcome?: "succeeded" | "refused";
  key?: Key;
  times?: number;
  atLeast?: number;
  atMost?: number;
  /** Waits for the calls, in real time. */
  within?: Duration;
}

// The rest is the control API's JSON, under its own names.

export interface Addresses {
  server: string;
  steam: string;
  clients: string[];
  game: string;
  vnc: string;
  clients_vnc?: string[];
  control: string;
  build: string;
  pid: number;
  ssh: string;
  ssh_key: string;
  known_hosts: string;
  docker: string;
  env: Record<string, string>;
}

export interface State {
  build: string;
  seed: string;
  clock: { mode: "real" | "manual"; elapsed_ms: number };
  switches: Record<string, string>;
  flipped: string[];
  hash?: string;
  farm?: Farm | null;
  steam?: Record<string, any>;
}

export interface Farm {
  name: string;
  save: string;
  map: string;
  date: string;
  year: number;
  season: "spring" | "summer" | "fall" | "winter";
  day: number;
  time_of_day: number;
  paused: boolean;
  invite_code: string | null;
  max_players: number;
  cabin_strategy: string;
  bots: number;
  players: string[];
  farmhands: Farmhand[];
}

export interface Farmhand {
  /** A string, as it has 64 bits. */
  id: string;
  name: string;
  online: boolean;
  admin: boolean;
}

export interface ChatLine {
  from: string;
  text: string;
}

export interface Call {
  seq: number;
  service: Service;
  method: string;
  path: string;
  query: string;
  status: number;
  at_ms: number;
  took_ms: number;
  behaviours: string[];
  /** The headers' names are in lower case. */
  request: Body & { headers: Record<string, string> };
  response: Body;
  refused: boolean;
  stubbed: boolean;
  key: Key | null;
}

export interface Body {
  /** With secrets masked. */
  body: string;
  size: number;
  cut: boolean;
}

export interface Stub {
  id: number;
  service: Service;
  method: string | null;
  path: string;
  status: number | null;
  headers: Record<string, string>;
  body: string | null;
  merge: unknown;
  times: number | null;
  hits: number;
}

export interface Switch {
  name: string;
  values: string[];
  default: string;
  current: string;
  effect: string;
  evidence: Behaviour[];
  takes_parameters: boolean;
  group: string;
  kind: "cause" | "symptom" | "text" | "shown";
  hides: string[];
  services: Partial<Record<Service, string>>;
}

export interface Switched {
  name: string;
  value: string;
  conflicts: string[];
}

export interface Flip {
  at_ms: number;
  service: Service;
  name: string;
  value: string;
  fault: boolean;
}

export interface Jump {
  done_ms: number;
  wanted_ms: number;
}

export interface Scenario {
  name: string;
  story: string;
  text: string;
}

export interface Progress {
  playing: boolean;
  steps: string[];
  done: number;
  error: string | null;
}

export interface Behaviour {
  id: string;
  says: string;
  grade: Grade;
  evidence: { grade: Grade; build: string; date: string; source: string; probe?: string }[];
}

export interface Route {
  service: Service;
  method: string;
  path: string;
  summary: string;
  behaviours: Behaviour[];
}

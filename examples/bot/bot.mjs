// A bot that answers commands and announces who comes and goes. A chat service would call `answer`, and take the news.

import { setTimeout as sleep } from "node:timers/promises";

export class Bot {
  /** @param {string} url @param {string} key */
  constructor(url, key) {
    this.url = url;
    this.key = key;
  }

  /** @param {string} command @returns {Promise<string>} */
  async answer(command) {
    const [word, ...rest] = command.split(" ");
    try {
      if (word === "!status") return await this.#status();
      if (word === "!admin") return await this.#makeAdmin(rest.join(" "));
      return "I know !status and !admin NAME.";
    } catch (error) {
      return `That failed: ${/** @type {Error} */ (error).message}`;
    }
  }

  /**
   * Tells of each player who joins or leaves, until `signal` aborts.
   * @param {(news: string) => void} tell @param {AbortSignal} signal @param {number} [retryMs]
   */
  async watch(tell, signal, retryMs = 1000) {
    /** @type {string[]} */
    let known = [];
    let path = "/players";
    while (!signal.aborted) {
      try {
        const { players, version } = await this.#call("GET", path, signal);
        const online = players.map((/** @type {{name: string}} */ player) => player.name);
        for (const name of online) if (!known.includes(name)) tell(`${name} joined.`);
        for (const name of known) if (!online.includes(name)) tell(`${name} left.`);
        [known, path] = [online, `/wait/players?since=${version}`];
      } catch {
        // The long poll ran out, or the server is away. After a restart, its versions begin anew.
        path = "/players";
        await sleep(retryMs, null, { signal }).catch(() => {});
      }
    }
  }

  async #status() {
    const [farm, health] = await Promise.all([this.#call("GET", "/status"), this.#call("GET", "/health")]);
    return health.isFrozen ? "The game is frozen." : `${farm.season} ${farm.day}, ${farm.playerCount} online.`;
  }

  /** @param {string} name */
  async #makeAdmin(name) {
    const { players } = await this.#call("GET", "/players");
    const player = players.find((/** @type {{name: string}} */ player) => player.name === name);
    if (!player) return `${name} is not online.`;
    await this.#call("POST", `/roles/admin?playerId=${player.id}`);
    return `${name} is an admin now.`;
  }

  /** @param {string} method @param {string} path @param {AbortSignal} [signal] @returns {Promise<any>} */
  async #call(method, path, signal) {
    const response = await fetch(this.url + path, { method, headers: { authorization: `Bearer ${this.key}` }, signal });
    const text = await response.text();
    if (!response.ok) throw new Error(`the server answers ${response.status}`);
    // JSON.parse would round an id, which has 64 bits.
    const answer = JSON.parse(text.replace(/"id":(-?\d+)/g, '"id":"$1"'));
    if (answer.success === false) throw new Error(answer.error);
    return answer;
  }
}

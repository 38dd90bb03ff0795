"use strict";

const http = require("node:http");
const { JunimoError } = require("./error.js");
const json = require("./json.js");

/** JSON over kept connections. It does without `fetch` and timers, which tests like to replace. */
class Transport {
  #agent = new http.Agent({ keepAlive: true });
  #closed = false;
  #url;

  /** @param {string} url */
  constructor(url) {
    if (!url.startsWith("http://")) throw new JunimoError(`the control API's URL must begin with http://, unlike "${url}"`);
    this.#url = new URL(url).origin;
  }

  /** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
  async request(method, path, body) {
    const sent = body === undefined ? "" : json.stringify(body);
    let response, answer;
    try {
      response = await this.#exchange(method, path, sent);
      let text = "";
      for await (const chunk of response.setEncoding("utf8")) text += chunk;
      answer = json.parse(text);
    } catch (error) {
      throw new JunimoError(`no stack answers at ${this.#url}: ${/** @type {Error} */ (error).message}`);
    }
    if (response.statusCode && response.statusCode >= 400) throw new JunimoError(answer.error, response.statusCode);
    if (response.headers["x-fake-junimo-settled"] === "false") {
      process.emitWarning(`the fakes were still busy after ${method} ${path}`, "UnsettledWarning");
    }
    return answer;
  }

  close() {
    this.#closed = true;
    this.#agent.destroy();
  }

  /** @param {string} method @param {string} path @param {string} body @returns {Promise<http.IncomingMessage>} */
  #exchange(method, path, body) {
    return new Promise((resolve, reject) => {
      const headers = { "content-length": Buffer.byteLength(body) };
      const request = http.request(this.#url + path, { method, headers, agent: this.#agent }, resolve);
      request.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
        // The stack closes an idle connection, and has then not read the request.
        const wasIdle = request.reusedSocket && error.code === "ECONNRESET" && !this.#closed;
        if (wasIdle) resolve(this.#exchange(method, path, body));
        else reject(error);
      });
      request.end(body);
    });
  }
}

module.exports = { Transport };

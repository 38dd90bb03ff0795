"use strict";

class JunimoError extends Error {
  /** @param {string} message @param {number} [status] */
  constructor(message, status) {
    super(message);
    this.name = "JunimoError";
    this.status = status;
  }
}

module.exports = { JunimoError };

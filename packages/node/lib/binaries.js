"use strict";

const path = require("node:path");
const { JunimoError } = require("./error.js");

/** @type {typeof import("../index").findBinary} */
function findBinary(name) {
  const folder = process.env.FAKE_JUNIMO_BINARIES;
  if (folder) return path.resolve(folder, name);
  const ours = `@fake-junimo/${process.platform}-${process.arch}`;
  try {
    return path.join(path.dirname(require.resolve(`${ours}/package.json`)), name);
  } catch {
    throw new JunimoError(
      `${ours}, which holds ${name}, is not installed. There is one for macOS and for Linux with glibc, on x64 and arm64. ` +
        "It is an optional dependency, so install without --omit=optional, and not from another system's node_modules. " +
        "Or set FAKE_JUNIMO_BINARIES to a folder that holds the programs.",
    );
  }
}

module.exports = { findBinary };

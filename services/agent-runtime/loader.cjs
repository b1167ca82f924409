#!/usr/bin/env node
const { existsSync, readFileSync } = require("node:fs");
const { sep } = require("node:path");
const { Script } = require("node:vm");

const chunks = new Map();

// Node's own loader, and compiling, were most of a command's time. V8 ignores a cache from another version of Node.
function load(name) {
  if (!name.startsWith("./")) return require(name);
  if (!chunks.has(name)) {
    const filename = __dirname + sep + name.slice(2);
    const cachedData = existsSync(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;
    const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`;
    const chunk = { exports: {}, filename, script: new Script(source, { filename, cachedData }) };
    chunks.set(name, chunk);
    try {
      chunk.script.runInThisContext()(chunk, chunk.exports, load, filename, __dirname);
    } catch (error) {
      chunks.delete(name);
      throw error;
    }
  }
  return chunks.get(name).exports;
}

exports.chunks = chunks;
load("./main.js");

// Preloaded into other people's programs: they listen on a free loopback port, told on descriptor 3, and call nobody.
const { writeSync } = require("node:fs");
const { Server, Socket } = require("node:net");

const { listen } = Server.prototype;

Server.prototype.listen = function listenOnLoopback(...args) {
  this.once("listening", () => writeSync(3, String(this.address().port)));
  return listen.call(this, 0, "127.0.0.1", ...args.filter((arg) => typeof arg === "function"));
};

Socket.prototype.connect = () => {
  throw new Error("The benchmark allows no outgoing connection.");
};

// An answer, not a rejection: mcp-hub runs curl when fetch throws.
globalThis.fetch = async () => new Response(null, { status: 503 });

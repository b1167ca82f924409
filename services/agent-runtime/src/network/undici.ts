// The bundler gives a CommonJS package only a default export under import(); through this module the names survive.
// Bun, which runs the tests, would put a stand-in of its own for the bare name.
export { Agent, EnvHttpProxyAgent, fetch } from "undici/index.js";

// The bundler gives a CommonJS package only a default export under import(); through this module the names survive.
export { Agent, EnvHttpProxyAgent, fetch } from "undici";

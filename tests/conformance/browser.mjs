#!/usr/bin/env node
// Stands in for $BROWSER: follows redirects, on loopback only.
for (let url = new URL(process.argv[2]); url; ) {
  if (!["localhost", "127.0.0.1"].includes(url.hostname)) throw new Error(`${url.host} is not on loopback.`);
  const location = (await fetch(url, { redirect: "manual" })).headers.get("location");
  url = location && new URL(location, url);
}

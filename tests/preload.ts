import { setDefaultTimeout } from "bun:test";

// bun forgets the default after each file and bunfig.toml has no setting for it, so it is set as each file loads.
Bun.plugin({
  name: "generous time limit",
  setup(build) {
    build.onLoad({ filter: /\.test\.ts$/ }, async ({ path }) => {
      setDefaultTimeout(120_000);
      return { contents: await Bun.file(path).text(), loader: "ts" };
    });
  },
});

import { dirname } from "node:path";

export default {
  poweredByHeader: false,
  compress: false,
  images: { unoptimized: true },
  experimental: { preloadEntriesOnStart: false },
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: dirname(import.meta.dirname) },
};

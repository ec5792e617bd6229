import { join } from "node:path";
import type { NextConfig } from "next";

export default {
  output: "standalone",
  outputFileTracingRoot: join(import.meta.dirname, "../.."),
  outputFileTracingIncludes: { "/*": ["../../packages/runtime/{dist,sample}/**"] },
  // The guides are bundled as text, so the packed app reads no Markdown at run time.
  turbopack: { rules: { "*.md": { condition: { query: "?raw" }, type: "text" } } },
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // A refresh that cannot reach the server waits for it. Otherwise the browser's error page would take the tab.
    useOffline: true,
  },
  images: { unoptimized: true },
  // `npm run typecheck` does it, for every package.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;

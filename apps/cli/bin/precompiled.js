// Compiling is much of a scan's time, so the build saves V8's bytecode. Node 20 can reuse that for a script, but not
// for a module, so these commands are bundled a second time, as one script.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

export const PRECOMPILED_COMMANDS = ["scan", "audit"];

const url = new URL("../dist/precompiled.js", import.meta.url);
const filename = fileURLToPath(url);
/** Bytecode suits only the Node.js that made it. Any other compiles the script as it goes. */
const bytecode = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;

/** `main` of src/main.ts, and a way to save the bytecode of all that it has run. */
export function loadPrecompiled() {
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  // The build leaves only ASCII in it, which is quicker to read than UTF-8.
  const script = new Script(readFileSync(filename).toString("ascii"), { filename, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(url), { url: url.href, dirname: dirname(filename) });
  return { main: module.exports.main, saveBytecode: () => writeFileSync(bytecode, script.createCachedData()) };
}

/** A scan is over in seconds, has no pauses to hide, and may share its cores with the API server. */
const SHORT_RUN = [
  // Node.js 20 would spend a third of its CPU time on optimising code that hardly runs again.
  "--always-sparkplug",
  "--interrupt-budget=300000",
  "--max-inlined-bytecode-size-cumulative=150",
  // Code that is not optimised lives on its inline caches, and a cluster's objects come in many shapes.
  "--no-lazy-feedback-allocation",
  "--max-valid-polymorphic-map-count=10",
  // Collecting garbage in small steps, or in several threads, takes more CPU time in all.
  "--no-incremental-marking",
  "--no-parallel-scavenge",
];

/** Later versions of Node.js have other compilers and flags. */
export function tuneForShortRun() {
  if (process.versions.node.startsWith("20.")) setFlagsFromString(SHORT_RUN.join(" "));
}

// Runs the common paths of a scan once, and saves what V8 compiled for them. Nothing here opens a connection.
import { join } from "node:path";
import { loadPrecompiled } from "../bin/precompiled.js";

const sample = join(import.meta.dirname, "../../../packages/runtime/sample");
const { main, saveBytecode } = loadPrecompiled();

await main(["scan", "-f", sample, "--current", "1.32"]);
await main(["scan", "-f", sample, "--current", "1.32", "-o", "json"]);
await main(["scan", "--kubeconfig", join(import.meta.dirname, "warm-up.kubeconfig"), "-o", "json"]);
saveBytecode();
// The scans' own statuses say nothing of the build.
process.exitCode = 0;

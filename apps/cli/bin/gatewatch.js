#!/usr/bin/env node
import { loadPrecompiled, PRECOMPILED_COMMANDS, tuneForShortRun } from "./precompiled.js";

const args = process.argv.slice(2);
const isPrecompiled = PRECOMPILED_COMMANDS.includes(args[0]);
const { main } = isPrecompiled ? loadPrecompiled() : await import("../dist/main.js");
// Not at once, since V8 refuses any bytecode that was made under other flags, that of Node's own modules too.
if (isPrecompiled) setImmediate(() => tuneForShortRun());
await main(args);
// Once all is written. Node.js would otherwise take the heap apart first.
process.once("beforeExit", () => process.exit());

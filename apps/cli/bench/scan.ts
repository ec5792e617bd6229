import { baseline } from "./baseline.ts";
import type { Subject } from "./large-cluster.ts";
import { commandIn, type Cost, gatewatch, median, print, printRatio, repeat, typical } from "./measure.ts";

/**
 * The scan, curl and the earlier release take turns, so that a change in the machine's speed meets them all. The API
 * server collects curl's garbage during whatever comes next, so the two scans swap places in each round.
 */
export async function measureScan({ kubeconfig, snapshot }: Subject): Promise<void> {
  const checkout = process.env.GATEWATCH_BENCH_RELEASED;
  const args = ["scan", "-o", "json", "--kubeconfig", kubeconfig];
  const ours: Cost[] = [];
  const released: Cost[] = [];
  const scans = [
    async () => ours.push(await gatewatch(args)),
    async () => checkout && released.push(await gatewatch(args, commandIn(checkout))),
  ];
  const curl = await repeat(16, async (round) => {
    const ms = await baseline(kubeconfig);
    for (const scan of round % 2 ? scans.toReversed() : scans) await scan();
    return ms;
  });
  const { ms, cpuMs, mebibytes } = typical(ours);
  printRatio("scan, against curl", ms, median(curl), 2);
  const what = "scan, against the earlier release";
  if (checkout) printRatio(what, ms, typical(released).ms, 0.75);
  else console.log(`${what}: not measured, since GATEWATCH_BENCH_RELEASED names no checkout`);
  const work = `${cpuMs.toFixed(0)} ms of CPU, ${snapshot.stats?.requests} requests`;
  print("scan, peak memory", mebibytes, 250, " MiB", work);
}

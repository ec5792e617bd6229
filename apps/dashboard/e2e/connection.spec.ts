import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import type { Route } from "@playwright/test";
import { expect, open, test } from "./fixtures.ts";

test("a cluster that cannot be scanned shows why, and never the sample", async ({ page, startDashboard }, info) => {
  const silent = createServer((socket) => socket.resume().on("error", () => {})).listen(0, "127.0.0.1");
  await once(silent, "listening");
  const address = `127.0.0.1:${(silent.address() as AddressInfo).port}`;
  const kubeconfig = info.outputPath("kubeconfig");
  await writeFile(
    kubeconfig,
    JSON.stringify({
      apiVersion: "v1",
      kind: "Config",
      "current-context": "production",
      clusters: [{ name: "production", cluster: { server: `https://${address}` } }],
      users: [{ name: "admin", user: { token: "token" } }],
      contexts: [{ name: "production", context: { cluster: "production", user: "admin" } }],
    }),
  );
  const dashboard = await startDashboard({ kubeconfig });
  await open(page, dashboard.url);

  await test.step("a scan that hangs shows its progress, and can be cancelled", async () => {
    await page.getByRole("button", { name: "Scan now" }).click();
    await expect(page.getByRole("progressbar")).toBeVisible();
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByRole("progressbar")).toBeHidden();
  });

  await test.step("a refused connection is named", async () => {
    silent.close();
    await page.getByRole("button", { name: "Scan now" }).click();
    await expect(page.getByText("Cannot scan production")).toBeVisible();
    await expect(page.getByRole("main").getByRole("alert")).toContainText(/refused/i);
    await expect(page.getByRole("main").getByRole("alert")).toContainText(address);
    await expect(page.getByText(/sample|No known blockers/i)).toHaveCount(0);
  });
});

test("the page says when Gatewatch has gone, even during a refresh, and recovers", async ({ page, startDashboard }) => {
  const dashboard = await startDashboard();
  const banner = page.getByText("lost its connection to Gatewatch");
  const refreshes: Route[] = [];
  await page.route(/_rsc/, (route) => refreshes.push(route), { times: 1 });
  await open(page, dashboard.url);
  await page.getByRole("button", { name: "Scan now" }).click();
  await expect.poll(() => refreshes).toHaveLength(1);

  await dashboard.stop();
  await Promise.all([page.waitForEvent("requestfailed", (it) => /_rsc/.test(it.url())), refreshes[0].continue()]);
  await expect(banner).toBeVisible();

  await startDashboard({ port: Number(new URL(dashboard.url).port) });
  await expect(banner).toBeHidden();
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Guides" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Guides");
});

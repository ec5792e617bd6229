import { readFile, writeFile } from "node:fs/promises";
import { AxeBuilder } from "@axe-core/playwright";
import { freePort, webhookConfiguration } from "@gatewatch/testkit";
import { parse } from "yaml";
import { expect, open, test } from "./fixtures.ts";

const guard = (failurePolicy: string) => webhookConfiguration({ failurePolicy });

test("an open page follows a webhook through Ignore and an upgrade, and ends by reminding to restore Fail", async ({
  page,
  controlPlane,
  startDashboard,
}) => {
  const kubeconfig = JSON.parse(await readFile(controlPlane.kubeconfig, "utf8"));
  kubeconfig.clusters.push({ name: "down", cluster: { server: `https://127.0.0.1:${await freePort()}` } });
  kubeconfig.contexts.push({ name: "down", context: { cluster: "down", user: "local" } });
  await writeFile(controlPlane.kubeconfig, JSON.stringify(kubeconfig));
  const { url } = await startDashboard({ kubeconfig: controlPlane.kubeconfig });
  const main = page.getByRole("main");
  const freshness = page.getByRole("status", { name: "Freshness" });
  const reminder = main.getByRole("article").filter({ hasText: "remember to restore Fail" });
  const goTo = (name: string) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();

  await open(page, url);
  await expect(main.getByText("No known blockers", { exact: true })).toBeVisible();
  await expect(freshness).toContainText("Live since");
  let loads = 0;
  const titles = await page.evaluateHandle(() => {
    const seen = new Set([document.title]);
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => seen.add(document.title)).observe(document, changes);
    return seen;
  });
  page.on("request", (request) => (loads += Number(request.resourceType() === "document")));

  await test.step("the webhook is added, then switched to Ignore", async () => {
    await controlPlane.apply(guard("Fail"));
    await expect(main.getByText("Blocked", { exact: true })).toBeVisible();
    await controlPlane.apply(guard("Ignore"));
    await expect(reminder).toContainText("If this is for an upgrade");
    await expect(main.getByText("Blocked", { exact: true })).toHaveCount(0);
  });

  await test.step("the control plane goes to 1.33", async () => {
    await controlPlane.stopApiServer();
    await expect(freshness).toContainText("Stale since");
    expect((await controlPlane.upgrade("1.33")).outcome).toBe("starts");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Can I upgrade from 1.33 to 1.34?");
    await expect(freshness).toContainText("Live since");
    await expect(reminder).toContainText(/Warning.*from v1\.32\.\d+.* to v1\.33\.\d+/);
    await reminder.getByText("Restore failurePolicy: Fail").click();
    await expect(reminder.getByText(/^kubectl patch validatingwebhookconfiguration\/guard .*"Fail"/)).toBeVisible();
    expect(loads).toBe(0);
  });

  await test.step("History compares any two scans, and dismisses the reminder", async () => {
    await goTo("History");
    const scans = page.getByRole("list", { name: "Scans" }).getByRole("listitem");
    const configurations = page.getByRole("list", { name: "Configurations" });
    await scans.filter({ hasText: "1 configuration" }).first().getByRole("link").first().click();
    await expect(configurations).toContainText(/Changed.*-\s+failurePolicy: Fail\s+\+\s+failurePolicy: Ignore/s);
    await expect(page.getByRole("list", { name: "Resolved findings" })).toContainText("blocks-api-server-start");
    await page.getByRole("link", { name: "Only changes" }).click();
    await scans.filter({ hasText: "Seen live" }).first().getByRole("link").first().click();
    await expect(scans.first()).toContainText("After");
    await scans.last().getByRole("link", { name: "Compare" }).click();
    await expect(configurations).toContainText(/Added\s*guard/);
    expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);

    await reminder.getByRole("button", { name: "Dismiss as intended" }).click();
    await expect(reminder).toContainText("Dismissed as intended");
  });

  await test.step("another context is contacted only once enabled", async () => {
    await goTo("Clusters");
    const row = (name: string) => page.getByRole("row").filter({ has: page.getByRole("link", { name }) });
    await expect(row("down")).toContainText("Not contacted");
    await row("down").getByRole("switch").click();
    await expect(row("down")).toContainText(/refused/i);
    await expect(row("local")).toContainText(/1\.33 → 1\.34.*Live since/);
    expect((await page.request.get(`${url}/api/export?cluster=down`)).status()).toBe(412);
  });

  await test.step("the tab kept a title through every refresh and navigation", async () => {
    expect(await titles.evaluate((seen) => [...seen])).toEqual(
      ["", "History · ", "Clusters · "].map((name) => `${name}local · Gatewatch`),
    );
  });
});

test("a page follows budgets and nodes where the role allows it, and otherwise says how old they are", async ({
  page,
  controlPlane,
  startDashboard,
}) => {
  const rbac = (kind: string, fields: object) => ({
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind,
    metadata: { name: "viewer" },
    ...fields,
  });
  const role = async (file: string) =>
    rbac("ClusterRole", { rules: parse(await readFile(new URL(file, import.meta.url), "utf8")) });
  await controlPlane.apply(
    await role("../../../packages/scanner/test/first-scan-rules.yaml"),
    rbac("ClusterRoleBinding", {
      roleRef: { kind: "ClusterRole", name: "viewer", apiGroup: "rbac.authorization.k8s.io" },
      subjects: [{ kind: "User", name: "viewer" }],
    }),
  );
  const kubeconfig = await controlPlane.writeKubeconfig("viewer", {
    user: { token: controlPlane.token, as: "viewer" },
  });
  await open(page, (await startDashboard({ kubeconfig })).url);
  const lists = page.getByRole("region", { name: "What is live" });

  await expect(page.getByRole("status", { name: "Freshness" })).toContainText("Live since");
  await page.getByRole("button", { name: "Partly as of the scan" }).click();
  await expect(lists).toContainText(/until the role allows watch:.*poddisruptionbudgets.*Live:.*namespaces/);
  await page.keyboard.press("Escape");
  await expect(lists).toBeHidden();

  await controlPlane.apply(await role("../chart/files/scan-rules.yaml"));
  await page.getByRole("button", { name: "Scan now" }).click();
  await page.getByRole("button", { name: "Scanned" }).click();
  await expect(lists).toContainText(/pods, metrics.*Live:.*poddisruptionbudgets/);

  const [metadata, labels] = [{ namespace: "default", name: "cart" }, { app: "cart" }];
  const selector = { matchLabels: labels };
  const template = { metadata: { labels }, spec: { containers: [{ name: "cart", image: "cart:1" }] } };
  await controlPlane.apply(
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { ...metadata, name: "default" } },
    { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { selector, template } },
    { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata, spec: { selector, maxUnavailable: 0 } },
  );
  await expect(page.getByRole("main")).toContainText(/budget.*default\/cart/i);

  const status = { nodeInfo: { kubeletVersion: "v1.29.4" } };
  await controlPlane.must("POST", "/api/v1/nodes", { body: { metadata: { name: "old" }, status } });
  await expect(page.getByRole("main")).toContainText(/Kubelet v?1\.29.* is too old/);
  const scannedAt = await page.getByRole("button", { name: "Scanned" }).locator("time").getAttribute("datetime");
  await expect(page.getByRole("definition").locator("time")).toHaveAttribute("datetime", scannedAt!);
});

test("downloads name their file, and bad requests their cause", async ({ request }) => {
  const sarif = await request.get("/api/export?format=sarif&target=1.34");
  expect(sarif.headers()["content-disposition"]).toBe('attachment; filename="gatewatch-sample-1.34.sarif"');
  expect((await sarif.json()).version).toBe("2.1.0");
  expect((await (await request.get("/api/snapshot")).json()).kind).toBe("GatewatchSnapshot");

  const badTarget = await request.get("/api/export?target=next");
  expect([badTarget.status(), await badTarget.text()]).toEqual([400, expect.stringContaining("such as 1.33")]);
  expect((await request.get("/api/snapshot?cluster=none")).status()).toBe(404);
  expect((await request.post("/api/trpc/clusters.scan", { data: { cluster: "none" } })).status()).toBe(404);
});

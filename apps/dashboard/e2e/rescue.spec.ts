import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { AxeBuilder } from "@axe-core/playwright";
import { ruleOn, toolPath, webhookConfiguration } from "@gatewatch/testkit";
import { expect, open, test } from "./fixtures.ts";

test("an open overview leads with the culprit of a stuck upgrade, and its command gets the server started", async ({
  page,
  controlPlane,
  startDashboard,
}) => {
  await controlPlane.apply(webhookConfiguration({ rules: [ruleOn("networking.k8s.io", "servicecidrs")] }));
  const { url } = await startDashboard({ kubeconfig: controlPlane.kubeconfig });
  const main = page.getByRole("main");
  const wayOut = main.getByRole("region", { name: "The way out" });
  await open(page, url);
  await expect(main.getByText("Blocked", { exact: true })).toBeVisible();

  const start = controlPlane.upgrade("1.33");
  await expect(main.getByText("Stuck", { exact: true })).toBeVisible({ timeout: 90_000 });
  await expect(main.getByRole("heading", { level: 1 })).toContainText("from 1.32 to 1.33");
  await expect(main.getByText("is stuck, because guard.example.com is down").first()).toBeVisible();
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);

  const command = await wayOut
    .getByText(/^kubectl patch/)
    .first()
    .innerText();
  const env = { PATH: dirname(toolPath("kubectl")), KUBECONFIG: controlPlane.kubeconfig, HOME: controlPlane.dir };
  await promisify(execFile)("/bin/sh", ["-c", command], { env });
  if ((await start).outcome === "crashes") await controlPlane.upgrade("1.33");
  await expect(main.getByRole("heading", { level: 1 })).toContainText("from 1.33 to 1.34", { timeout: 60_000 });
  await expect(wayOut).toHaveCount(0);
});

test("a pasted log has its fatal cause first, with the remedies, and the rest a click away", async ({ page }) => {
  const calls = Array.from({ length: 14 }, (_, index) => `failed calling webhook "w${index}.example.com": EOF`);
  await open(page, "/guides/diagnose");
  await page
    .getByLabel("Error message or log")
    .fill(`${calls.join("\n")}\nPostStartHook "rbac/bootstrap-roles" failed`);
  const diagnosis = page.getByRole("region", { name: "Diagnosis" });
  await expect(diagnosis.getByRole("heading").first()).toHaveText("The API server could not write its built-in roles");
  await diagnosis.getByRole("button", { name: "Show more (3 left)" }).click();
  await expect(diagnosis.getByRole("heading")).toHaveCount(15);
  await diagnosis.getByRole("link", { name: "The three remedies" }).click();
  await expect(page.locator("#remedies")).toBeInViewport();
});

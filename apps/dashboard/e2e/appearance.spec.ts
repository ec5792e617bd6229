import { AxeBuilder } from "@axe-core/playwright";
import { expect, open, test } from "./fixtures.ts";

const PAGES = [
  "/",
  "/readiness?finding=blocks-api-server-start/ValidatingWebhookConfiguration/rulebook/validate.rulebook.example.com",
  "/workloads",
  "/workloads/statefulset/search/indexer",
  "/webhooks",
  "/webhooks/mutating/node-labeller/rack.nodes.example.com",
  "/policies",
  "/policies/validating/replica-limit",
  "/files",
  "/reference/feature-gates?show=admission",
  "/reference/plugins?q=webhook",
  "/reference/releases/1.33",
  "/clusters",
  "/simulator",
  "/guides",
  "/guides/timeouts-and-availability",
  "/guides/diagnose?q=DeployPatch+failed",
];

for (const path of PAGES) {
  test(`${path} is accessible in both themes, fits a phone and loads nothing from elsewhere`, async ({
    page,
    baseURL,
  }) => {
    const origins = new Set<string>();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    await page.emulateMedia({ colorScheme: "light", reducedMotion: "reduce" });
    await open(page, path);
    await expect(page.locator("head > title")).toHaveCount(1);
    const axe = () => new AxeBuilder({ page }).setLegacyMode();
    expect((await axe().analyze()).violations).toEqual([]);

    await page.emulateMedia({ colorScheme: "dark" });
    expect((await axe().withRules("color-contrast").analyze()).violations).toEqual([]);

    await page.setViewportSize({ width: 360, height: 740 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect([...origins]).toEqual([baseURL]);
  });
}

test("the chosen theme is in the server's HTML, so that nothing flashes", async ({ page }) => {
  await open(page, "/");
  await page.getByRole("button", { name: "Dark theme" }).click();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  expect(await (await page.reload())?.text()).toContain('data-theme="dark"');
});

test("a keyboard skips to the content, and a phone has a menu", async ({ page }) => {
  await open(page, "/");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toBeFocused();

  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("navigation").getByRole("link", { name: "Policies" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Policies");
  await expect(page.getByRole("navigation")).toBeHidden();
});

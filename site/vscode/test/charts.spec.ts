import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { latent, quay, under, writeTree } from "../../engine/test/support.js";
import { type Server, startServer, Workbench } from "./workbench";

const values = "greeting: ahoy\nflag: red\n";
let home: string;
let server: Server | undefined;

test.afterAll(async () => {
  await server?.stop();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

test("a chart's branches are checked, its schema derived, and values carried", async ({ browser }) => {
  home = mkdtempSync(join(tmpdir(), "leadline-"));
  const files = { ...latent, ...under("old", quay.older), ...under("new", quay.newer), "prod-values.yaml": values };
  const folder = writeTree(join(home, "port"), files);
  server = await startServer(home);
  const editor = new Workbench(await browser.newPage({ viewport: { width: 1500, height: 950 } }));
  const { page } = editor;
  const notice = (text: string) => page.locator(".notification-toast", { hasText: text });
  await editor.load(server, folder);

  await test.step("all branches", async () => {
    await editor.open("pier/templates/pod.yaml");
    await editor.run("leadline: Check All Branches");
    await expect(notice("Reached 2 of 3 branches of pier")).toBeVisible();
    await expect(editor.line("twice").locator("span span").last()).toHaveCSS("opacity", "0.6");
    const found = editor.problems("It shows with these values");
    await expect(found).toHaveCount(2);
    await found.first().click();
    await editor.quickFix(/indent/i);
    await expect(editor.line(/nindent\s4/)).toBeVisible();
    await expect(found).toHaveCount(0);
    await expect(editor.line("twice").locator("span span").last()).toHaveCSS("opacity", "1");

    await editor.run("leadline: Check All Branches");
    await expect(found).toHaveCount(1);
    await found.click();
    await editor.run("Quick Fix...");
    await expect(editor.actions.filter({ hasText: "Load the trigger" })).toBeVisible();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await editor.expectShown("values-trigger.yaml");
    await expect(found).toHaveCount(0);
    await expect(editor.problems(/\[Ln 19, /).first()).toBeVisible();
  });

  await test.step("the schema", async () => {
    await editor.run("leadline: Derive Schema");
    await editor.expectShown("values.schema.json");
    await expect(editor.line('"image"')).toBeVisible();
    const path = join(folder, "pier", "values.schema.json");
    expect(existsSync(path)).toBe(false);
    await page.keyboard.press("Control+S");
    await expect.poll(() => (existsSync(path) ? readFileSync(path, "utf8") : "")).toContain('"resources"');
  });

  await test.step("the values", async () => {
    await editor.open("prod-values.yaml");
    await editor.run("leadline: Carry Values to Another Version");
    for (const version of ["quay 1.0.0", "quay 2.0.0"])
      await editor.picker.locator(".monaco-list-row", { hasText: version }).click();
    await notice("Settings to carry: 1. Left for you: 1. Changed defaults: 1.")
      .getByRole("button", { name: "Carry the values" })
      .click();
    await expect(notice("Carried. Left for you: 1.")).toBeVisible();
    await expect(editor.line(/hello:\sahoy/)).toBeVisible();
    await expect(editor.problems("dropped-key")).toContainText("flag");
    expect(readFileSync(join(folder, "prod-values.yaml"), "utf8")).toBe(values);
    await editor.line("flag").click();
    await page.keyboard.press("Control+Z");
    await expect(editor.line(/^greeting:\sahoy/)).toBeVisible();
  });
  await page.close();
});

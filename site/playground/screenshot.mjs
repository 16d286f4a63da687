// Takes docs/playground.png from dist/site.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const server = await preview({ root: import.meta.dirname, preview: { port: 0 } });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(120_000);
  await page.goto(String(server.resolvedUrls?.local[0]));
  await page.getByRole("button", { name: "Examples" }).click();
  await page.getByRole("menuitem", { name: "Values that look right" }).click();
  await page.getByRole("button", { name: "Preview" }).first().click();
  await page.getByLabel("Rendered output").getByText("replicas: 3").click();
  await page.getByRole("textbox", { name: "prod.yaml" }).locator(".lit").waitFor();
  await page.screenshot({ path: join(import.meta.dirname, "../../docs/playground.png") });
} finally {
  await browser.close();
  await server.close();
}

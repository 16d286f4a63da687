import { readFileSync } from "node:fs";
import { join } from "node:path";
import { example, tgz } from "../../engine/test/support.js";
import { clean, expect, Playground, test } from "./harness.js";

const fixture = (name: string) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
const { "prod.yaml": _, ...harbour } = example("chart");

/** Keeps what the page copies, since all tests share the browser's one clipboard. */
async function watchClipboard({ page }: Playground): Promise<string[]> {
  const copied: string[] = [];
  await page.exposeFunction("copy", (text: string) => copied.push(text));
  await page.evaluate("navigator.clipboard.writeText = copy; null");
  return copied;
}

test("work survives a reload, and two tabs do not overwrite each other", async ({ playground, context, host }) => {
  await playground.pick({ "harbour.tgz": tgz(harbour), "prod.yaml": "" });
  await playground.page.getByLabel("Release").fill("shop");
  await expect(playground.entry("harbour.tgz")).toBeVisible();
  await playground.retype("prod.yaml", "replicas: 11\n");
  await playground.saved("replicas: 11");

  const other = new Playground(await context.newPage());
  await other.page.goto(host.url);
  await expect(other.editor("prod.yaml")).toHaveText("replicas: 11");
  await other.retype("prod.yaml", "replicas: 22\n");
  await other.saved("replicas: 22");

  await playground.page.reload();
  await expect(playground.output).toContainText(/name: shop.*replicas: 11/);
  await other.page.reload();
  await expect(other.output).toContainText("replicas: 22");
});

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("the second wasm works offline once it has been used", async ({ playground, context, host }) => {
    await playground.page.waitForFunction(() => navigator.serviceWorker.controller);
    await playground.menu("Examples", "A label that Argo CD rewrites");
    await expect(playground.output).toContainText("tides-prod");
    await expect
      .poll(() => playground.page.evaluate(async () => (await (await caches.open("kustomize")).keys()).length))
      .toBe(1);
    host.stop();
    await context.setOffline(true);
    await playground.page.reload();
    await expect(playground.output).toContainText("tides-prod");
  });

  test("it works offline after one visit", async ({ playground, context, host }) => {
    await playground.page.waitForFunction(() => navigator.serviceWorker.controller);
    host.stop();
    await context.setOffline(true);
    await playground.page.reload();
    await playground.retype("prod.yaml", "replicas: 12\n");
    await expect(playground.output).toContainText("replicas: 12");
    expect(String(await playground.download("Download the output"))).toMatch(/^---\n# Source: harbour.*replicas: 12/s);

    // The second wasm was never downloaded, so what needs it is unchecked, and all else is checked.
    await playground.retype("prod.yaml", "replicas: many\n");
    await playground.create("tides/kustomization.yaml");
    await playground.retype("tides/kustomization.yaml", "resources: []\n");
    await expect(playground.verdict).toHaveText("1 error, 1 unchecked");
    await expect(playground.findings.last()).toContainText(/tides.*Kustomize/);
    await playground.menu("Examples", "A label that Argo CD rewrites");
    await expect(playground.verdict).toContainText("1 unchecked");
    await playground.menu("Examples", "A small chart");
    await expect(playground.verdict).toHaveText(clean);
  });
});

test("a link holds the work, and warns of secrets first", async ({ playground, browser }) => {
  const { page } = playground;
  const copied = await watchClipboard(playground);
  await playground.pick({
    "harbour.tgz": tgz(harbour),
    "prod.yaml": "replicas: 5\nenv:\n  DB_PASSWORD: tr0ub4dor-3\n",
  });
  await page.getByLabel("Release").fill("shop");
  await expect(playground.output).toContainText("tr0ub4dor-3");
  await playground.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText(/1 value here looks secret.*prod\.yaml:3/);
  expect(page.url()).not.toContain("#");
  await playground.button("Share with stand-ins").click();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await expect.poll(() => copied).toEqual([link]);

  const friend = new Playground(await browser.newPage());
  await friend.page.goto(link);
  await expect(friend.output).toContainText(/name: shop.*replicas: 5/);
  await expect(friend.editor("prod.yaml")).toContainText("DB_PASSWORD: xxxxxxxxxx1");
  await friend.page.close();

  await playground.saved("shop");
  await page.reload();
  await expect(playground.editor("prod.yaml")).toContainText("tr0ub4dor-3");
});

test("a link opens beside the work that was there, and a damaged one gives a message", async ({ playground, host }) => {
  const link = host.url + fixture("link-v1.txt").trim();
  await playground.retype("prod.yaml", "replicas: 13\n");
  await playground.page.goto(link.slice(0, -9));
  await expect(playground.notice).toContainText("This link cannot be opened. It is damaged");
  await expect(playground.editor("prod.yaml")).toHaveText("replicas: 13");

  await playground.page.goto(link);
  await expect(playground.output).toContainText("greeting: ahoy from shop");
  await playground.menu("Open", "harbour, prod.yaml");
  await expect(playground.editor("prod.yaml")).toHaveText("replicas: 13");
});

function store({ page }: Playground, version: number) {
  return page.evaluate(
    async ([workspace = "", title = ""]) => {
      const record = JSON.parse(workspace, (_, value) => (value?.bytes ? new Uint8Array(value.bytes) : value));
      const opening = indexedDB.open("leadline");
      await new Promise((resolve) => opening.addEventListener("success", resolve));
      const transaction = opening.result.transaction(["workspaces", "summaries"], "readwrite");
      transaction.objectStore("workspaces").put(record);
      transaction.objectStore("summaries").put({ id: record.id, title, savedAt: 1 });
      await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    },
    [fixture(`workspace-v${version}.json`), `From version ${version}`],
  );
}

test("a workspace and a link of version 2 open on their deployment", async ({ playground, host }) => {
  const { page } = playground;
  await store(playground, 2);
  await page.reload();
  for (const open of [
    () => playground.menu("Open", "From version 2"),
    () => page.goto(host.url + fixture("link-v2.txt").trim()),
  ]) {
    await open();
    await expect(page.getByRole("treeitem", { selected: true })).toHaveText("south.yaml");
    await expect(playground.output).toContainText("name: south");
    await expect(page.getByLabel("Argo CD")).toHaveValue("3.4");
    await playground.menu("Open", "Empty workspace");
  }
});

test("workspaces and preferences saved in version 1 open", async ({ playground }) => {
  const { page } = playground;
  await store(playground, 1);
  await page.evaluate((text) => localStorage.setItem("leadline.preferences", text), fixture("preferences-v1.json"));
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await playground.menu("Open", "From version 1");
  await expect(playground.editor("b.yaml")).toHaveText("greeting: ahoy");
  await expect(playground.output).toContainText("greeting: ahoy from shop");
  await playground.tab("Diff");
  await expect(playground.results.getByRole("deletion")).toHaveText("hello from shop");
});

// The fixture is what the page of version 1 left in a browser, and the link that it made of the same work.
test("all that version 1 left in a browser opens whole, and so does its link", async ({ playground, host }) => {
  const { page } = playground;
  await page.evaluate(async (text) => {
    const { preferences, ...stores } = JSON.parse(text, (_, value) =>
      value?.bytes ? new Uint8Array(value.bytes) : value,
    );
    localStorage.setItem("leadline.preferences", preferences);
    const opening = indexedDB.open("leadline");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction(["workspaces", "summaries"], "readwrite");
    for (const store of transaction.objectStoreNames) transaction.objectStore(store).put(stores[store][0]);
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  }, fixture("browser-v1.json"));
  await page.evaluate(() => history.replaceState(null, "", location.pathname));
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(playground.button("Show whitespace")).toHaveAttribute("aria-pressed", "false");
  await expect(playground.output).toContainText("facts: high dover shop v3.19.0");
  const files = await playground.files();
  expect(files).toMatchObject({ "high.yaml": "level: high\r\n", "low.yaml": "\ufefflevel: low\n" });
  await playground.tab("Diff");
  await expect(playground.results.getByRole("deletion")).toContainText("low none release-name v4");

  await playground.menu("Open", "Empty workspace");
  await page.goto(host.url + JSON.parse(fixture("browser-v1.json")).link);
  await playground.tab("Output");
  await expect(playground.output).toContainText("facts: high dover shop v3.19.0");
  expect(await playground.files()).toEqual(files);
});

test("full storage gives a message, and keeps the work", async ({ playground, context, host }) => {
  const session = await context.newCDPSession(playground.page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(host.url).origin, quotaSize: 1 });
  await playground.retype("prod.yaml", "replicas: 14\n");
  await expect(playground.page.getByRole("alert")).toContainText("storage is full");
  await expect(playground.page.getByText("Not saved", { exact: true })).toBeVisible();
  await expect(playground.output).toContainText("replicas: 14");
});

test("the Markdown report has the findings, and no secrets", async ({ playground }) => {
  const copied = await watchClipboard(playground);
  await playground.retype("prod.yaml", "replica: 2\ndbPassword: tr0ub4dor-3\n");
  await expect(playground.findings.first()).toContainText("prod.yaml:1");
  await playground.menu("Export", "Copy a Markdown report");
  await expect(playground.notice).toContainText("Copied the report");
  expect(copied[0]).toMatch(/### `prod\.yaml:1`: warning.*```yaml\nreplica: 2\n```.*\*\*Fix:\*\*.*dbPassword/s);
  expect(copied[0]).not.toContain("tr0ub4dor");
});

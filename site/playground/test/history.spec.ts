// Nothing is lost: each action is one step of one history, and no file gives way to another unasked.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chartWith, configMap, example, tgz, under } from "../../engine/test/support.js";
import { application, clean, expect, Playground, randomSource, test, zip } from "./harness.js";

const { "prod.yaml": prod = "", ...harbour } = example("chart");
const link = readFileSync(join(import.meta.dirname, "fixtures/link-v1.txt"), "utf8").trim();

const pastes = {
  Application: ["north", "south"].map((name) => application(name, "web")),
  template: ["north", "south"].map((name) => `${configMap}  ${name}: {{ .Release.Name | quote }}\n`),
  "set of values": ["north: 1\n", "south: 2\n"],
};
for (const [kind, texts] of Object.entries(pastes)) {
  test(`a second pasted ${kind} is kept beside the first`, async ({ playground }) => {
    for (const text of texts) {
      await playground.paste(text);
      await expect.poll(async () => Object.values(await playground.files())).toContain(text);
    }
    expect(Object.values(await playground.files())).toEqual(expect.arrayContaining(texts));
    await playground.page.keyboard.press("ControlOrMeta+z");
    const left = Object.values(await playground.files());
    expect(texts.filter((text) => left.includes(text))).toEqual(texts.slice(0, 1));
  });
}

test("a file whose name is taken is kept beside the other, or replaces it on request", async ({ playground }) => {
  await playground.retype("prod.yaml", "replicas: 4\n");
  await playground.pick({ "prod.yaml": "replicas: 5\n" });
  await expect(playground.notice).toContainText("both are kept: the new one is prod-2.yaml");
  await expect(playground.output).toContainText("replicas: 5");
  expect(await playground.files()).toEqual({
    ...harbour,
    "prod.yaml": "replicas: 4\n",
    "prod-2.yaml": "replicas: 5\n",
  });

  await playground.button("Replace instead").click();
  expect(await playground.files()).toEqual({ ...harbour, "prod.yaml": "replicas: 5\n" });
  await playground.pick({ "again.zip": zip({ "prod.yaml": "replicas: 5\n" }) });
  await expect(playground.notice).toContainText("has prod.yaml already");
  await playground.page.keyboard.press("ControlOrMeta+z");
  expect(await playground.files()).toEqual({ ...harbour, "prod.yaml": "replicas: 4\n" });
});

test("two files of one name in one drop are both kept, and so are two zips", async ({ playground }) => {
  const twins = ["port: 1\n", "port: 2\n"].map((text) => ({
    name: "values.yaml",
    mimeType: "",
    buffer: Buffer.from(text),
  }));
  await playground.page.getByLabel("Files to open").setInputFiles(twins);
  await expect(playground.notice).toContainText("both are kept");
  expect(await playground.files()).toEqual({ "values.yaml": "port: 1\n", "values-2.yaml": "port: 2\n" });

  await playground.menu("Open", "Empty workspace");
  const [one, two] = [chartWith(`${configMap}  a: one\n`), chartWith(`${configMap}  a: two\n`)];
  await playground.pick({ "one.zip": zip(one), "two.zip": zip(two) });
  await expect(playground.entry("two")).toBeVisible();
  expect(await playground.files()).toEqual({ ...one, ...under("two", two) });
});

test("a zip of a folder that is there opens by itself, and the edited one stays", async ({ playground }) => {
  await playground.retype("harbour/templates/deployment.yaml", `${configMap}  edited: here\n`);
  await playground.pick({ "harbour.zip": zip(harbour) });
  await expect(playground.notice).toContainText("as a new workspace");
  expect(await playground.files()).toEqual(harbour);
  await playground.menu("Open", "harbour, prod.yaml");
  await expect(playground.output).toContainText("edited: here");
});

test("edited work outlasts any number of links and opened files", async ({ playground, host }) => {
  const { page } = playground;
  await playground.retype("prod.yaml", "replicas: 16\n");
  await playground.saved("replicas: 16");
  for (let round = 0; round < 13; round++) {
    await page.goto(host.url + link);
    await expect(playground.entry("web")).toBeVisible();
    await playground.menu("Open", "Empty workspace");
    await playground.pick({ [`values-${round}.yaml`]: "a: 1\n" });
    await playground.saved(`values-${round}.yaml`);
  }
  await page.reload();
  await playground.button("Open").click();
  // Copies of files on disk are the only workspaces that make way.
  await expect(page.getByRole("menuitem", { name: /^values-/ })).toHaveCount(11);
  await page.getByRole("menuitem", { name: "harbour, prod.yaml" }).click();
  await expect(playground.editor("prod.yaml")).toHaveText("replicas: 16");
});

test("the Undo of a fix leaves later settings and the pin", async ({ playground }) => {
  await playground.retype("prod.yaml", "replica: 2\n");
  await playground.button(/^Fix/).click();
  await playground.page.getByLabel("Release").fill("shop");
  await playground.pin();
  await playground.button("Undo").click();
  await expect(playground.editor("prod.yaml")).toHaveText("replica: 2");
  await expect(playground.page.getByLabel("Release")).toHaveValue("shop");
  await expect(playground.results.getByRole("deletion")).toHaveText("2");
});

test("Ctrl+Z takes back one action, wherever the focus is", async ({ playground }) => {
  const { page } = playground;
  const [editor, release] = [playground.editor("prod.yaml"), page.getByLabel("Release")];
  await playground.retype("prod.yaml", "port: 8");
  await page.keyboard.press("Enter");
  await page.keyboard.type("# a word");
  await release.pressSequentially("shop");
  await playground.fileAction("Delete", "harbour/templates/service.yaml");

  await playground.editor("harbour/templates/deployment.yaml").press("ControlOrMeta+z");
  await expect(playground.entry("harbour/templates/service.yaml")).toBeVisible();
  await expect(release).toHaveValue("shop");
  await playground.output.press("ControlOrMeta+z");
  await expect(release).toHaveValue("");
  await expect(editor).toContainText("# a word");
  await release.press("ControlOrMeta+z");
  await expect(editor).toHaveText("port: 8");
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(editor).toContainText("# a word");

  // A filter's text is no part of the work.
  await playground.tab("Merged values");
  await page.getByLabel("Filter").pressSequentially("p");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByLabel("Filter")).toHaveValue("");
  await expect(editor).toContainText("# a word");
});

test("a double click on Fix or Delete is one action", async ({ playground }) => {
  await playground.retype("prod.yaml", "replica: 2\nprot: 81\n");
  await expect(playground.verdict).toHaveText("2 warnings");
  await playground.button(/^Fix/).first().dblclick();
  await expect(playground.verdict).toHaveText("1 warning");
  await expect(playground.notice).toContainText("Fixed");
  await playground.button("Undo").click();
  await expect(playground.verdict).toHaveText("2 warnings");

  await playground.entry("harbour/templates/_helpers.tpl").hover();
  await playground.button("Delete harbour/templates/_helpers.tpl").dblclick({ delay: 60 });
  expect(Object.keys(await playground.files())).toHaveLength(Object.keys(harbour).length);
});

test("Back, Forward and a reload show what was last shown", async ({ playground, host }) => {
  const { page } = playground;
  await playground.retype("prod.yaml", "replicas: 17\n");
  await page.goto(host.url + link);
  await playground.retype("b.yaml", "greeting: edited\n");
  await page.goBack();
  await expect(playground.editor("prod.yaml")).toHaveText("replicas: 17");
  await page.reload();
  await expect(playground.editor("prod.yaml")).toHaveText("replicas: 17");
  await page.goForward();
  await expect(playground.output).toContainText("greeting: edited from shop");

  await playground.menu("Open", "Empty workspace");
  await page.reload();
  await expect(page.getByRole("heading", { name: "Paste or drop" })).toBeVisible();
  await page.goto(host.url + link);
  await expect(playground.output).toContainText("greeting: ahoy from shop");
  await page.reload();
  await expect(playground.output).toContainText("greeting: ahoy from shop");
});

/** The work as the browser has stored it. */
async function stored({ page, verdict }: Playground): Promise<string> {
  await expect(verdict).toBeAttached();
  return page.evaluate(async () => {
    const done = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const store = (await done(indexedDB.open("leadline"))).transaction("workspaces").objectStore("workspaces");
    const { id, files, settings, pinned } = await done(store.get(history.state.id));
    return JSON.stringify({ id, files, settings, pinned });
  });
}

async function reportOf(playground: Playground) {
  await playground.tab("Output");
  return {
    verdict: await playground.verdict.textContent(),
    findings: await playground.findings.allTextContents(),
    output: String(await playground.download("Download the output")),
  };
}

for (const seed of [1, 2, 3]) {
  test(`after random actions, a link gives the same report and Undo restores each state: seed ${seed}`, async ({
    playground,
    browser,
  }) => {
    const { page } = playground;
    const random = randomSource(seed * 7919);
    const one = <T>(choices: T[]) => choices[random(choices.length)] as T;
    let count = 0;
    const values = () => `${one(["replicas", "replica", "port"])}: ${++count}\n`;
    const newName = () => `${one(["a", "m", "values-", "z"])}${++count}.yaml`;
    const valueFiles = () => page.locator(".value-file label").allTextContents();
    const click = async (name: RegExp) => {
      const buttons = await playground.button(name).and(page.locator(":enabled")).all();
      await (buttons.length > 0 ? one(buttons).click() : playground.pick({ [newName()]: values() }));
    };
    const actions: Record<string, () => Promise<unknown>> = {
      async type() {
        const name = one(await valueFiles());
        await playground.entry(name).click();
        await playground.retype(name, values());
      },
      paste: () => playground.paste(values()),
      add: () => playground.pick({ [newName()]: values() }),
      addTwin: async () => playground.pick({ [one(await valueFiles())]: values() }),
      create: () => playground.create(newName()),
      rename: async () => playground.rename(one(await valueFiles()), newName()),
      async remove() {
        const names = await valueFiles();
        await (names.length > 1 ? playground.fileAction("Delete", one(names)) : playground.create(newName()));
      },
      reorder: () => click(/^Apply .* earlier$/),
      toggle: async () => page.getByRole("checkbox", { name: one(await valueFiles()), exact: true }).click(),
      async release() {
        await page.getByLabel("Release").fill(`shop${++count}`);
        await page.getByLabel("Release").blur();
      },
      fix: () => click(/^(Fix|Apply all fixes)/),
      pin: () => playground.pin(),
      open: () => playground.pick({ [`harbour-${++count}.tgz`]: tgz(harbour), [newName()]: values() }),
    };

    await playground.pick({ "harbour.tgz": tgz(harbour), "prod.yaml": prod });
    await expect(playground.entry("harbour.tgz")).toBeVisible();
    await expect(playground.verdict).toHaveText(clean);
    const states = [await stored(playground)];
    const friend = new Playground(await browser.newPage());
    for (let step = 1; step <= 18; step++) {
      const [name, action] = one(Object.entries(actions));
      await test.step(name, action);
      if (name !== "pin") await expect.poll(() => stored(playground)).not.toBe(states.at(-1));
      states.push(await stored(playground));
      if (step % 6 > 0) continue;
      const report = await reportOf(playground);
      await friend.page.goto("about:blank");
      await friend.page.goto(await playground.share());
      expect(await reportOf(friend)).toEqual(report);
    }
    await friend.page.close();

    for (const state of states.slice(0, -1).toReversed()) {
      await (random(2) ? page.keyboard.press("ControlOrMeta+z") : playground.button("Undo the last action").click());
      expect(await stored(playground)).toBe(state);
    }
    for (const state of states.slice(1)) {
      await page.keyboard.press("ControlOrMeta+Shift+z");
      expect(await stored(playground)).toBe(state);
    }
  });
}

import { readFileSync } from "node:fs";
import { configMap, latent, quay, runaway, tgz, under } from "../../engine/test/support.js";
import { application, clean, expect, expectAccessible, type Playground, test } from "./harness.js";

async function openLatent(playground: Playground, more = {}) {
  await playground.pickFolder("port", { ...latent, ...more });
  await expect(playground.output).toContainText("name: pier");
  await expect(playground.verdict).toHaveText(clean);
  await playground.button("Check all branches").click();
}

test("all branches: what is not reached is shaded, and a trigger shows its finding", async ({ playground }) => {
  const { results, page } = playground;
  await openLatent(playground);
  await expect(results.getByRole("status")).toHaveText("Reached 2 of 3 branches of pier. 2 warnings.");
  await expect(page.getByRole("region", { name: "Findings" })).toContainText("Under other values: 2 warnings");
  await playground.tab("Output");
  await playground.button("Show the branches").click();
  await results.getByText("Not reached").click();
  await results.getByRole("button", { name: "pier/templates/pod.yaml:5" }).click();
  const shaded = playground.editor("pier/templates/pod.yaml").locator(".unreached");
  await expect(shaded).toContainText(["{{- if", "annotations", "twice", "{{- end }}"]);
  await expectAccessible(page);

  const [first, second] = [results.getByRole("article").first(), results.getByRole("article").last()];
  await expect(first).toContainText(/pod\.yaml:1[01].*It shows with these values:labels:/s);
  await first.getByRole("button", { name: "Load the trigger" }).click();
  await expect(playground.editor("trigger-values.yaml")).toContainText("labels:");
  await expect(playground.findings.locator("header")).toHaveText(/pier\/templates\/pod\.yaml:1[01]/);
  await expect(results.getByRole("status")).toContainText("Out of date");
  await expect(shaded).toHaveCount(0);
  await expect(first.getByRole("button", { name: /^Fix/ })).toBeDisabled();

  await second.getByRole("button", { name: "Load the trigger" }).click();
  await expect(playground.editor("trigger-values.yaml")).toContainText("resources:");
  await expect(playground.editor("trigger-values.yaml")).not.toContainText("labels:");
  await playground.button("Undo the last action").click();
  await playground.button("Undo the last action").click();
  await expect(playground.verdict).toHaveText(clean);
  await expect(results.getByRole("status")).toContainText("Reached 2 of 3");
});

test("all branches: fixes apply one by one, or all at once", async ({ playground }) => {
  const { results } = playground;
  await openLatent(playground);
  await results.getByRole("button", { name: /^Fix/ }).first().click();
  await expect(results.getByRole("status")).toContainText("1 warning");
  await playground.button("Undo").click();
  await results.getByRole("button", { name: "Apply all fixes" }).click();
  await expect(results.getByRole("status")).toContainText("No more problems");
  expect((await playground.files())["pier/templates/pod.yaml"]).toMatch(/nindent 4.*nindent 8/s);
});

test("all branches: the chart of a repository's deployment", async ({ playground }) => {
  await openLatent(playground, { "a.yaml": application("a", "pier") });
  await playground.results.getByRole("button", { name: "Load the trigger" }).first().click();
  await expect(playground.findings.locator("header")).toHaveText(/pier\/templates\/pod\.yaml/);
});

test("all branches: a long run shows progress, holds no check up, and can be stopped", async ({ playground }) => {
  const { results } = playground;
  const slow = `{{- if .Values.slow }}${runaway.trim()}{{ end }}\n`;
  const many = Array.from({ length: 20 }, (_, at) => slow.replace("slow", `slow${at}`)).join("");
  await openLatent(playground, { "pier/templates/slow.yaml": `${many}${configMap}  a: b\n`, "prod.yaml": "# none\n" });
  await expect(results.getByRole("progressbar", { name: "Branches reached" })).toBeVisible();
  await playground.entry("prod.yaml").click();
  await playground.retype("prod.yaml", "image: pier:2\n");
  await playground.tab("Output");
  await expect(playground.output).toContainText("pier:2");
  await playground.tab("Branches");
  await results.getByRole("button", { name: "Stop" }).click();
  await expect(results.getByRole("status")).toHaveText("Stopped.");
  await expect(playground.verdict).toHaveText(clean);
});

test("the schema downloads, and a chart that does not parse has none", async ({ playground }) => {
  const [download] = await Promise.all([
    playground.page.waitForEvent("download"),
    playground.button("Download schema").click(),
  ]);
  expect(download.suggestedFilename()).toBe("values.schema.json");
  const schema = readFileSync(await download.path(), "utf8");
  expect(schema).toContain("The chart's appVersion, unless it is set.");
  expect(Object.keys(JSON.parse(schema).properties)).toEqual(expect.arrayContaining(["replicas", "ingress"]));

  await playground.entry("harbour/templates/service.yaml").click();
  await playground.retype("harbour/templates/service.yaml", "{{ if }}\n");
  await playground.button("Download schema").click();
  await expect(playground.notice).toContainText("There is no schema. harbour/templates/service.yaml:1");
});

const values = "# What we say.\ngreeting: ahoy\nflag: red\n";

const arrivals: Record<string, (playground: Playground) => Promise<void>> = {
  "an archive": (playground) => playground.pick({ "quay-2.0.0.tgz": tgz(under("quay", quay.newer)) }),
  "a folder": (playground) => playground.pickFolder("quay", quay.newer),
};
for (const [form, bring] of Object.entries(arrivals)) {
  test(`another version as ${form} offers to carry the values`, async ({ playground }) => {
    const { results } = playground;
    await playground.pickFolder("port", { ...under("quay", quay.older), "prod.yaml": values });
    await expect(playground.output).toContainText("greeting: ahoy");
    await bring(playground);
    await expect(results.getByRole("status")).toHaveText(
      "From quay 1.0.0 to 2.0.0: 1 setting can be carried, 1 left for you.",
    );
    const part = (name: string) => results.getByRole("region", { name });
    await expect(part("To carry")).toContainText(/prod\.yaml:2.*words\.hello/);
    await expect(part("Left for you")).toContainText(/prod\.yaml:3.*flag/);
    await expect(part("Changed defaults")).toContainText("depth was 5, and is 9");
    await expectAccessible(playground.page);
    expect((await playground.files())["prod.yaml"]).toBe(values);

    await playground.button("Carry the values").click();
    await expect(results.getByRole("status")).toHaveText("From quay 1.0.0 to 2.0.0: 1 left for you.");
    const carried = (await playground.files())["prod.yaml"] ?? "";
    expect(carried).toMatch(/# What we say\..*hello: ahoy/s);
    const line = carried.split("\n").indexOf("flag: red") + 1;
    await expect(part("Left for you")).toContainText(`prod.yaml:${line}`);

    await playground.button("Undo").click();
    await playground.button("No thanks").click();
    await expect(playground.output).toContainText('depth: "9"');
    expect((await playground.files())["prod.yaml"]).toBe(values);
    await playground.button("Undo the last action").click();
    await expect(playground.output).toContainText(/greeting: ahoy.*depth: "5"/);
  });
}

test("the values inside an Application are carried too", async ({ playground }) => {
  const app = application("shop", "quay", "helm:\n  valuesObject:\n    greeting: ahoy\n");
  await playground.pickFolder("port", { ...under("quay", quay.older), "app.yaml": app });
  await expect(playground.output).toContainText("greeting: ahoy");
  await playground.pickFolder("quay", quay.newer);
  await playground.button("Carry the values").click();
  await expect(playground.results.getByRole("status")).toContainText("the values fit");
  await playground.tab("Output");
  await expect(playground.output).toContainText(/depth: "9".*greeting: ahoy/);
  await expect(playground.verdict).toHaveText(clean);
});

// What is shown is true: the order of values, the root of a repository, the verdict, the diff and each trace.
import { type Zippable, zipSync } from "fflate";
import { chartWith, configMap, example, type Files, tgz, under } from "../../engine/test/support.js";
import { application, clean, expect, Playground, test, zip } from "./harness.js";

const { "prod.yaml": _, ...harbour } = example("chart");
const web = { ...chartWith(`${configMap}  from: {{ .Values.from }}\n`), "web/values.yaml": "from: chart\n" };
const order = ({ page }: Playground) => page.locator(".value-file label");

test("values files keep their order when one is added or renamed, and in a link", async ({ playground, browser }) => {
  await playground.pick({ "web.tgz": tgz(web), "m.yaml": "from: m\n", "z.yaml": "from: z\n" });
  await expect(playground.output).toContainText("from: z");
  await playground.rename("z.yaml", "b.yaml");
  await playground.create("a.yaml");
  await playground.retype("a.yaml", "from: a\n");
  await expect(order(playground)).toHaveText(["m.yaml", "b.yaml", "a.yaml"]);

  const friend = new Playground(await browser.newPage());
  await friend.page.goto(await playground.share());
  await expect(order(friend)).toHaveText(["m.yaml", "b.yaml", "a.yaml"]);
  await expect(friend.output).toContainText("from: a");
  await friend.page.close();
});

test("a folder's values files apply in a stated order, with values.yaml first", async ({ playground }) => {
  const values = { "zone.yaml": "from: zone\n", "values.yaml": "from: values\n", "prod.yaml": "from: prod\n" };
  for (const open of [
    () => playground.pickFolder("project", { ...values, ...web }),
    () => playground.pick({ "project.zip": zip({ ...values, ...web }) }),
  ]) {
    await playground.menu("Open", "Empty workspace");
    await open();
    await expect(playground.notice).toContainText("in this order: values.yaml, prod.yaml, zone.yaml");
    await expect(playground.output).toContainText("from: zone");
  }
});

const repositories: Record<string, { files: Files; wrapper: string }> = {
  "a kustomization.yaml at its root": {
    wrapper: "port-main",
    files: { ...web, "kustomization.yaml": "resources:\n  - app.yaml\n", "app.yaml": application("shop", "web") },
  },
  "a Chart.yaml at its root": {
    wrapper: "port-main",
    files: {
      "Chart.yaml": "apiVersion: v2\nname: port\nversion: 1.0.0\n",
      "templates/config.yaml": `${configMap}  from: root\n`,
      "argocd/app.yaml": application("shop", "."),
    },
  },
  "all under apps/": { wrapper: "", files: under("apps", { ...web, "app.yaml": application("shop", "apps/web") }) },
  "all under apps/, in a folder": {
    wrapper: "port-main",
    files: under("apps", { ...web, "app.yaml": application("shop", "apps/web") }),
  },
};
for (const [name, { files, wrapper }] of Object.entries(repositories)) {
  test(`a zip with ${name} opens at the root where its paths exist`, async ({ playground }) => {
    await playground.pick({ "port.zip": zip(wrapper ? under(wrapper, files) : files) });
    await expect(playground.output).toContainText("tracking-id: shop");
    await expect(playground.verdict).toHaveText(clean);
    expect(await playground.files()).toEqual(files);
  });
}

test("a folder goes to the path at which an open Application looks for it", async ({ playground }) => {
  await playground.paste(application("shop", "charts/web"));
  await expect(playground.findings.first()).toContainText("charts/web");
  await playground.pick({ "web.zip": zip(web) });
  await expect(playground.output).toContainText("from: chart");
  await expect(playground.entry("charts/web")).toBeVisible();
});

test("a zip with a Mac's icon file and with links opens", async ({ playground }) => {
  const link = (to: string): Zippable[string] => [Buffer.from(to), { os: 3, attrs: 0o120777 * 0x10000 }];
  const files = { ...chartWith(`${configMap}  from: {{ include "from" . }}\n`), "web/Icon\r": "" };
  const library = { "kit/Chart.yaml": "apiVersion: v2\nname: kit\nversion: 1.0.0\ntype: library\n" };
  const plain = { ...files, ...library, "shared/from.txt": '{{ define "from" }}afar{{ end }}' };
  await playground.pick({
    "port.zip": zipSync({
      ...Object.fromEntries(Object.entries(plain).map(([name, text]) => [name, Buffer.from(text)])),
      "web/charts/kit": link("../../kit"),
      "kit/templates/_from.tpl": link("../../shared/from.txt"),
      "web/outside": link("../../elsewhere"),
      "web/loop": link("."),
    }),
  });
  await expect(playground.notice).toContainText("Left out web/outside and web/loop");
  await playground.page.getByLabel("Target", { exact: true }).selectOption("web");
  await expect(playground.output).toContainText("from: afar");
  await expect(playground.verdict).toHaveText(clean);
});

const { "harbour/templates/service.yaml": __, ...slimmer } = harbour;
const nextVersions: Record<string, (playground: Playground) => Promise<void>> = {
  "a folder of the same name": (playground) => playground.pick({ "harbour.zip": zip(slimmer) }),
  "a folder of another name": (playground) =>
    playground.pickFolder(
      "harbour-2",
      Object.fromEntries(Object.entries(slimmer).map(([name, text]) => [name.replace("harbour/", ""), text])),
    ),
  "an archive": (playground) => playground.pick({ "harbour-2.0.0.tgz": tgz(slimmer) }),
  "an archive with values": (playground) =>
    playground.pick({ "harbour-2.0.0.tgz": tgz(slimmer), "prod.yaml": example("chart")["prod.yaml"] ?? "" }),
  "a folder with values": (playground) =>
    playground.pickFolder("next", { ...slimmer, "prod.yaml": example("chart")["prod.yaml"] ?? "" }),
};
for (const [form, bring] of Object.entries(nextVersions)) {
  test(`after a pin, the next version as ${form} gives a diff of the two`, async ({ playground }) => {
    await playground.pin();
    await bring(playground);
    await expect(playground.results.locator("figcaption")).toHaveText([/^removed Service\/release-name/]);
    await expect(playground.verdict).toHaveText(clean);
    await playground.button("Undo").click();
    await expect(playground.results).toContainText("The output is the same");
  });
}

test("the verdict covers a broken chart while a manifest is shown", async ({ playground }) => {
  await playground.retype("prod.yaml", "replicas: many\n");
  await expect(playground.verdict).toHaveText("1 error");
  await playground.paste(`${configMap}  plain: manifest\n`);
  await expect(playground.output).toContainText("plain: manifest");
  await expect(playground.verdict).toHaveText("1 error");
  await expect(playground.findings.first().locator("header")).toContainText("prod.yaml:1");
});

test("the verdict covers a chart that no Application uses, and not the bare defaults of one that it does", async ({
  playground,
}) => {
  const needy = chartWith(`${configMap}  from: {{ required "from?" .Values.from }}\n`);
  const app = application("shop", "web", "helm:\n  valuesObject:\n    from: app\n");
  await playground.pickFolder("port", {
    ...needy,
    ...harbour,
    "harbour/templates/bad.yaml": "{{ if }}\n",
    "app.yaml": app,
  });
  await expect(playground.output).toContainText("from: app");
  await expect(playground.findings.locator("header")).toHaveText([/harbour\/templates\/bad\.yaml:1/]);
});

const withReplicas = (name: string, replicas: string) =>
  application(name, "harbour", `helm:\n  valuesObject:\n    replicas: ${replicas}\n`);

test("the diff covers an Application that is not shown", async ({ playground }) => {
  await playground.pickFolder("port", {
    ...harbour,
    "a.yaml": withReplicas("a", "2"),
    "b.yaml": withReplicas("b", "2"),
  });
  await expect(playground.results).toContainText("a.yaml > a");
  await playground.pin();
  await playground.entry("b.yaml").click();
  await playground.retype("b.yaml", withReplicas("b", "9"));
  await expect(playground.results.getByRole("figure")).toHaveText([/Application\/b/, /Deployment\/b.*b\.yaml > b/]);
});

test("settings that an Application does not take are off, with the reason", async ({ playground }) => {
  const { page } = playground;
  await expect(page.getByLabel("Helm", { exact: true }).locator(":checked")).toHaveText("4.3.2 (default)");
  await playground.menu("Examples", "An Application with inline values");
  await page.getByText("API versions and more").click();
  for (const label of ["Release", "Namespace", "--set"]) await expect(page.getByLabel(label)).toBeDisabled();
  await expect(page.getByLabel("Release")).toHaveAccessibleDescription(/An Application has its own release/);
  await expect(page.getByLabel("Helm", { exact: true }).locator(":checked")).toHaveText("4.2.1 (default)");
  await page.getByLabel("Target", { exact: true }).selectOption("harbour");
  await page.getByLabel("Release").fill("shop");
  await expect(playground.output).toContainText("name: shop");
});

test("a trail's step shows the output of its own Application, scrolled into view", async ({ playground }) => {
  const filler = Array.from({ length: 90 }, (_, at) => `  key${at}: text\n`).join("");
  const chart = {
    ...chartWith(`${configMap}${filler}  last: {{ .Values.last }}\n`),
    "web/values.yaml": "last: word\n",
  };
  const broken = application("b", "web", "helm:\n  valuesObject:\n    last: 7\n");
  await playground.pickFolder("port", { ...chart, "a.yaml": application("a", "web"), "b.yaml": broken });
  await expect(playground.verdict).toHaveText("1 error");
  await playground.tab("Diff");
  await playground.findings.getByRole("listitem").filter({ hasText: "rendered" }).getByRole("button").click();
  await expect(playground.output.locator(".lit")).toHaveText("last: 7");
  await expect(playground.output.locator(".lit")).toBeInViewport();

  await playground.button("Back to the output").click();
  await expect(playground.results.getByLabel("Object")).toContainText("ConfigMap/web");
  await expect(playground.output).not.toContainText("last: 7");
});

test("a trace ends when the values files change their order", async ({ playground }) => {
  await playground.pick({ "web.tgz": tgz(web), "a.yaml": "from: a\n", "b.yaml": "from: b\n" });
  await playground.output.getByText("from: b").click();
  await expect(playground.page.locator(".origins")).toContainText("b.yaml:1");
  await playground.button("Apply b.yaml earlier").click();
  await expect(playground.output).toContainText("from: a");
  await expect(playground.page.locator(".lit, .origins p")).toHaveCount(0);
  await playground.output.getByText("from: a").click();
  await expect(playground.editor("a.yaml").locator(".lit")).toHaveText("from: a");
});

test("a value that --set sets leads to its line, and a switch to its block", async ({ playground }) => {
  const { page } = playground;
  await page.getByText("API versions and more").click();
  await page.getByLabel("--set").fill("port=81\nreplicas=7");
  await expect(playground.output).toContainText("replicas: 7");
  await playground.tab("Merged values");
  await playground.results.getByRole("button", { name: "replicas", exact: true }).click();
  await expect(playground.output.locator(".lit")).toHaveText("replicas: 7");

  await playground.tab("Merged values");
  await playground.results.getByRole("button", { name: "ingress.enabled" }).click();
  await expect(playground.output.locator(".lit").filter({ hasText: "kind:" })).toHaveText("kind: Ingress");
});

test("the starter template works", async ({ playground }) => {
  await playground.paste("greeting: ahoy\n");
  await playground.button("Start a template").click();
  await expect(playground.output).toContainText(/name: release-name.*greeting: ahoy/);
  await expect(playground.verdict).toHaveText(clean);
});

test("a file with ApplicationSets of both modes can be migrated", async ({ playground }) => {
  const set = (name: string, mode: string, tag: string) => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: ${name}, namespace: argocd }
spec:
${mode}  generators:
    - list: { elements: [{ zone: north }] }
  template:
    metadata: { name: "${name}-{{ ${tag} }}" }
    spec:
      project: default
      destination: { server: "https://kubernetes.default.svc", namespace: ${name} }
      source: { repoURL: "https://git.example.com/port.git", path: web }
`;
  const both = `${set("new", "  goTemplate: true\n", ".zone")}---\n${set("old", "", "zone")}`;
  await playground.pickFolder("port", { ...web, "sets.yaml": both });
  await playground.button("Migrate to goTemplate").click();
  await expect(playground.editor("sets.yaml")).toContainText(/old-\{\{ ?\.zone/);
  await expect(playground.button("Migrate to goTemplate")).toHaveCount(0);
});

test("advice speaks of the page, and of no flag", async ({ playground }) => {
  const { "appset.yaml": appset = "" } = example("applicationset");
  const custom = "apiVersion: tides.example.com/v1\nkind: Gauge\nmetadata:\n  name: north\n";
  await playground.pick({ "appset.yaml": appset, "gauge.yaml": custom });
  await expect(playground.button("Add clusters to edit")).toBeVisible();
  await expect(playground.button("Add its CRD…")).toBeVisible();
  expect((await playground.findings.allTextContents()).join(" ")).not.toMatch(/--\w/);
});

import { join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { configMap, example, type Files, tgz, under, writeTree } from "../../engine/test/support.js";
import { clean, expect, type Playground, test } from "./harness.js";

const { "prod.yaml": pullSecrets = "", ...market } = example("library");

/** The same chart with its subcharts packed, as `helm dependency build` leaves it. */
function builtMarket(): Files {
  const inside = (folder: string) => Object.entries(market).filter(([name]) => name.startsWith(folder));
  const pack = (name: string) =>
    tgz(
      Object.fromEntries(
        inside(`market/charts/${name}/`).map(([path, text]) => [path.slice("market/charts/".length), text]),
      ),
    );
  const own = Object.entries(market).filter(([name]) => !name.includes("/charts/"));
  return {
    ...Object.fromEntries(own),
    "market/charts/archive-5.0.0.tgz": pack("archive"),
    "market/charts/cache-2.0.0.tgz": pack("cache"),
  };
}

const repository = { ...builtMarket(), "prod.yaml": pullSecrets };
const bytes = (files: object) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]));

async function expectLibraryFinding(playground: Playground) {
  const finding = playground.findings.first();
  await expect(finding.locator("header")).toContainText(/prod\.yaml:[23]/);
  await expect(finding.getByRole("list")).toContainText("- name: name: registry-login");
  await expect(finding.getByRole("list")).toBeVisible();
  await expect(playground.entry("harbour")).toHaveCount(0);
}

test("it shows progress, takes typing while the engine loads, and then gives a verdict", async ({ unopened, host }) => {
  const { page } = unopened;
  let finish = () => {};
  await page.route("**/engine*.wasm", async (route) => {
    await new Promise<void>((resolve) => (finish = resolve));
    await route.continue();
  });
  await page.goto(host.url);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await unopened.retype("prod.yaml", "replicas: 8\n");
  finish();
  await expect(unopened.verdict).toHaveText(clean);
  await expect(unopened.output).toContainText("replicas: 8");
});

test("an engine that fails to load can be tried again", async ({ unopened, host }) => {
  host.intercept = (request, response) => !!request.url?.endsWith(".wasm") && !!response.writeHead(503).end();
  await unopened.page.goto(host.url);
  await expect(unopened.page.getByText("The engine could not be loaded: the server answered 503")).toBeVisible();
  host.intercept = () => false;
  await unopened.button("Check again").click();
  await expect(unopened.verdict).toHaveText(clean);
});

test("a packed chart and its values, picked in one go, replace the example", async ({ playground }) => {
  await playground.pick({ "market-1.0.0.tgz": tgz(market), "prod.yaml": pullSecrets });
  await expectLibraryFinding(playground);
  await expect(playground.findings.first()).toContainText("mapping values are not allowed");
  await expect(playground.output).toContainText("- name: name: registry-login");

  await playground.entry("market-1.0.0.tgz").click();
  await playground.entry("market-1.0.0.tgz!/market/Chart.yaml").click();
  await expect(playground.editor("market-1.0.0.tgz!/market/Chart.yaml")).toHaveAttribute("aria-readonly", "true");

  await playground.pick({ "prod.yaml": "global:\n  pullSecrets: []\n" });
  await expect(playground.verdict).toHaveText(clean);
});

test("files and folders can be dropped, also onto an editor", async ({ playground }) => {
  const folder = writeTree(test.info().outputPath(), {
    ...repository,
    ...under("second", example("umbrella")),
  });
  await playground.drop([join(folder, "market"), join(folder, "prod.yaml")], playground.editor("prod.yaml"));
  await expectLibraryFinding(playground);

  await playground.drop([join(folder, "second")], playground.results);
  await expect(playground.findings.first()).toContainText("fleet/values.yaml:6");
  await expect(playground.entry("market")).toHaveCount(0);
  await playground.menu("Open", "market, prod.yaml");
  await expectLibraryFinding(playground);
});

test("a folder can be picked", async ({ playground }) => {
  const folder = writeTree(test.info().outputPath("repository"), { ...repository, ".git/config": "" });
  const [chooser] = await Promise.all([playground.page.waitForEvent("filechooser"), playground.menu("Open", "Folder")]);
  await chooser.setFiles(folder);
  await expectLibraryFinding(playground);
  await expect(playground.entry(".git")).toHaveCount(0);
});

test("a zip opens, and the workspace downloads as the same files", async ({ playground }) => {
  await playground.pick({ "main.zip": zipSync(bytes(under("repository-main", repository))) });
  await expectLibraryFinding(playground);
  expect(bytes(unzipSync(await playground.download("Download the workspace")))).toEqual(bytes(repository));
});

test("bad archives get a message, and the work stays", async ({ playground }) => {
  await playground.pick({ "cut.zip": zipSync(bytes(market)).subarray(0, 300) });
  await expect(playground.notice).toContainText("cut.zip is damaged");
  await playground.pick({ "out.zip": zipSync(bytes({ "../escape.yaml": "a: 1" })) });
  await expect(playground.notice).toContainText("../escape.yaml leads outside");
  await expect(playground.entry("harbour")).toBeVisible();
  await playground.pick({ "cut.tgz": tgz(market).subarray(0, 200) });
  await expect(playground.verdict).toHaveText("1 error");
  await expect(playground.findings).toContainText("cut.tgz");
});

test("a pasted template and values render, and a finding follows the typing", async ({ playground }) => {
  await playground.paste(`\`\`\`yaml\n${configMap}  greeting: {{ .Values.greeting }}\n\`\`\``);
  await expect(playground.editor("chart/templates/configmap.yaml")).toContainText("{{ .Values.greeting }}");
  await playground.paste("    greeting: ahoy\n", "values.yaml");
  await expect.poll(() => playground.editor("values.yaml").textContent()).toBe("greeting: ahoy");
  await expect(playground.output).toContainText("greeting: ahoy");
  await expect(playground.verdict).toHaveText(clean);

  await playground.editor("values.yaml").press("ControlOrMeta+End");
  await playground.page.keyboard.type("extra: [1");
  await expect(playground.findings.first()).toContainText("values.yaml:2");
});

test("values and a template pasted over the example's own take its place", async ({ playground }) => {
  await playground.paste("greeting: ahoy\n", "prod.yaml");
  await expect(playground.findings.first()).toContainText("greeting");
  await playground.paste(`${configMap}  greeting: {{ .Values.greeting }}\n`, "harbour/templates/deployment.yaml");
  await expect(playground.entry("harbour")).toHaveCount(0);
  await expect(playground.output).toContainText("greeting: ahoy");
  await expect(playground.verdict).toHaveText(clean);
});

test("a packed chart alone shows its defaults, and takes values", async ({ playground }) => {
  await playground.pick({ "market.tgz": tgz(market) });
  await expect(playground.editor("market.tgz!/market/values.yaml")).toContainText("pullSecrets");
  await playground.button("Add a values file").click();
  await playground.retype("values.yaml", pullSecrets);
  await expect(playground.findings.first().locator("header")).toContainText(/^values\.yaml:[23]/);
});

test("the paste dialog says what a text is, and each kind becomes the target", async ({ playground }) => {
  const { "tides/service.yaml": service = "" } = example("instance-label");
  await playground.button("Paste").click();
  await playground.page.getByLabel("Text to paste").fill(service);
  await expect(playground.page.getByRole("dialog")).toContainText("This is manifests.");
  await playground.button("Add").click();
  await expect(playground.output).toContainText("port: 9100");

  await playground.paste("namePrefix: high-\nresources:\n  - service.yaml\n");
  await expect(playground.output).toContainText("name: high-tides");
  await playground.paste(example("template-patch")["appset.yaml"] ?? "");
  await expect(playground.output).toContainText("name: berths-north");
});

test("a paste over a whole file is unwrapped, and another kind of file leaves it alone", async ({ playground }) => {
  await playground.paste("```yaml\n  replicas: 4\n```", "prod.yaml");
  await expect(playground.output).toContainText("replicas: 4");
  await playground.paste(example("application")["app.yaml"] ?? "", "prod.yaml");
  await expect(playground.findings.first()).toContainText("application.yaml:20");
  await playground.entry("prod.yaml").click();
  await expect(playground.editor("prod.yaml")).toHaveText("replicas: 4");
});

test("Argo CD's error line sets the release, namespace and versions", async ({ playground }) => {
  const line =
    "helm template . --name-template shop --namespace quay --kube-version 1.29 --api-versions a.io/v1 --include-crds";
  await playground.paste(`rpc error: code = Unknown desc = \`${line}\` failed exit status 1: Error: YAML parse error`);
  await expect(playground.page.getByLabel("API versions")).toHaveValue("a.io/v1");
  const facts = "{{ .Release.Name }} {{ .Release.Namespace }} {{ .Capabilities.KubeVersion.Minor }}";
  await playground.paste(`${configMap}  facts: ${facts} {{ .Capabilities.APIVersions.Has "a.io/v1" }}\n`);
  await expect(playground.output).toContainText("facts: shop quay 29 true");
});

test("what is missing is named, with an offer to add it", async ({ playground }) => {
  const { "appset.yaml": appset = "", "clusters.yaml": _, ...services } = example("applicationset");
  await playground.paste("replicas: 2\n");
  await expect(playground.button("Start a template")).toBeVisible();
  await playground.paste(appset);
  await playground.button("Add clusters to edit").click();
  const [chooser] = await Promise.all([
    playground.page.waitForEvent("filechooser"),
    playground.button("Add the repository's folder…").first().click(),
  ]);
  await chooser.setFiles(writeTree(test.info().outputPath("port"), services));
  await expect(playground.output).toContainText("name: berths-production");
  await expect(playground.verdict).toHaveText(clean);
});

test("files can be added, renamed and deleted", async ({ playground }) => {
  const { page } = playground;
  await playground.button("New file").click();
  await page.getByLabel("Path of the new file").fill("prod.yaml");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Path of the new file")).toHaveJSProperty(
    "validationMessage",
    "prod.yaml is already there.",
  );
  await page.getByLabel("Path of the new file").fill("harbour/templates/a.yaml");
  await page.keyboard.press("Enter");
  await playground.retype("harbour/templates/a.yaml", `${configMap}  made: here\n`);
  await expect(playground.output).toContainText("made: here");

  await playground.entry("harbour").hover();
  await playground.button("Rename harbour").click();
  await page.getByLabel("New path").fill("port");
  await page.keyboard.press("Enter");
  await expect(playground.editor("port/templates/a.yaml")).toContainText("made: here");

  await playground.entry("port/templates/a.yaml").hover();
  await playground.button("Delete port/templates/a.yaml").click();
  await expect(playground.output).not.toContainText("made: here");
  await playground.button("Undo").click();
  await expect(playground.output).toContainText("made: here");
});

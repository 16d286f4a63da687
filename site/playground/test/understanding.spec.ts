import { unzipSync } from "fflate";
import { chartWith, configMap, deeplyNested, example, runaway, tgz } from "../../engine/test/support.js";
import { clean, expect, test } from "./harness.js";

test("a fix is previewed, applied with one click, and undone", async ({ playground }) => {
  // The emoji puts the editor's offsets out of step with the report's columns.
  await playground.retype("prod.yaml", 'image: { tag: "🚢🚢", repositry: web }\n');
  const editor = playground.editor("prod.yaml");
  await expect(editor.locator(".cm-lintRange-warning")).toHaveText(/^repositry(: web)?$/);
  await playground.button("Preview").click();
  await expect(playground.findings.getByRole("insertion")).toHaveText('image: { tag: "🚢🚢", repository: web }');
  await expect(editor).toContainText("repositry");

  await playground.button(/^Fix/).click();
  await expect(editor).toHaveText('image: { tag: "🚢🚢", repository: web }');
  await expect(playground.verdict).toHaveText(clean);
  await playground.button("Undo").click();
  await expect(playground.verdict).toHaveText("1 warning");

  await playground.button(/^Fix/).click();
  await expect(playground.verdict).toHaveText(clean);
  await editor.press("ControlOrMeta+z");
  await expect(playground.verdict).toHaveText("1 warning");
});

test("typing and fixes keep a file's byte-order mark and line ends", async ({ playground }) => {
  await playground.retype("prod.yaml", "port: 80\n");
  await playground.pick({ "prod.yaml": "\ufeffport: 81\r\nreplica: 2\r\n" });
  await playground.button("Replace instead").click();
  await expect(playground.findings.first().locator("header")).toContainText("prod.yaml:2");
  await playground.button(/^Fix/).click();
  await playground.editor("prod.yaml").press("ControlOrMeta+End");
  await playground.page.keyboard.type("# done\n");
  const saved = unzipSync(await playground.download("Download the workspace"))["prod.yaml"];
  expect(Buffer.from(saved ?? []).toString()).toBe("\ufeffport: 81\r\nreplicas: 2\r\n# done\r\n");
});

test("a click leads from a rendered line to its template and value, and from a value to the output", async ({
  playground,
}) => {
  await playground.output.getByText("image: registry").click();
  await expect(playground.editor("harbour/templates/_helpers.tpl").locator(".lit")).toContainText(
    ".Values.image.repository",
  );
  await expect(playground.editor("harbour/values.yaml").locator(".lit").first()).toContainText("repository: registry");

  await playground.entry("prod.yaml").click();
  await playground.editor("prod.yaml").getByText("- harbour.example.com").click();
  await expect(playground.output.locator(".lit")).toHaveText('- host: "harbour.example.com"');
  await expect(playground.output.locator(".lit")).toBeInViewport();
});

test("each step of a trail opens its place", async ({ playground }) => {
  await playground.menu("Examples", "Two copies of one library");
  const trail = playground.findings.first().getByRole("listitem");
  const older = "market/charts/archive/charts/kit/templates/_images.tpl";
  await trail
    .getByRole("button", { name: `${older}:5` })
    .first()
    .click();
  await expect(playground.editor(older).locator(".lit")).toContainText("toYaml");
  await trail.filter({ hasText: "- name: name: registry-login" }).last().getByRole("button").click();
  await expect(playground.output.locator(".lit")).toHaveText("- name: name: registry-login");
});

test("the output shows by object, and values with their origins", async ({ playground }) => {
  await playground.page.getByLabel("Object").selectOption({ label: "Service/release-name" });
  await expect(playground.output).toContainText("targetPort: 8080");
  await expect(playground.output).not.toContainText("Deployment");

  await playground.tab("Merged values");
  await playground.page.getByLabel("Filter").fill("replicas");
  await expect(playground.results.getByRole("row")).toHaveText(/replicas.*3.*prod\.yaml:2.*harbour\/values\.yaml:1/);
  await playground.results.getByRole("button", { name: "replicas" }).click();
  await expect(playground.output.locator(".lit")).toHaveText("replicas: 3");

  await playground.menu("Examples", "An ApplicationSet over clusters");
  await playground.tab("Parameters");
  await expect(playground.results.getByRole("row", { name: /^server "https:\/\/staging/ }).first()).toContainText(
    "clusters.yaml:11",
  );
});

test("the diff compares with a pinned state", async ({ playground }) => {
  await playground.tab("Diff");
  await playground.button("Pin this state").click();
  await expect(playground.results).toContainText("The output is the same");
  await playground.retype("prod.yaml", "replicas: 6\n");
  await expect(playground.results).toContainText("removed Ingress/release-name");
  await expect(playground.results.getByRole("figure").last()).toContainText(/spec\.replicas.*prod\.yaml:1/);
  await playground.results.getByText("As YAML").last().click();
  await expect(playground.results.getByRole("insertion").filter({ hasText: "replicas: 6" })).toBeVisible();
});

test("the settings reach the render", async ({ playground }) => {
  const { page } = playground;
  const facts =
    "{{ .Values.from }} {{ .Release.Name }} {{ .Release.Namespace }} {{ .Capabilities.HelmVersion.Version }}";
  const chart = tgz(chartWith(`${configMap}  facts: ${facts} {{ .Capabilities.KubeVersion.Minor }}\n`));
  await playground.pick({ "web.tgz": chart, "b.yaml": "from: b\n", "a.yaml": "from: a\n" });
  await expect(playground.output).toContainText("facts: a");
  await playground.button("Apply a.yaml earlier").click();
  await expect(playground.output).toContainText("facts: b release-name default v4");
  await expect(page.getByLabel("Helm", { exact: true }).locator(":checked")).toHaveText("4.3.2 (default)");
  await page.getByLabel("Release").fill("shop");
  await page.getByLabel("Namespace").fill("quay");
  await page.getByLabel("Helm", { exact: true }).selectOption("3.19.0");
  await page.getByLabel("Kubernetes").fill("1.30.0");
  await playground.button("Apply a.yaml later").click();
  await expect(playground.output).toContainText("facts: a shop quay v3.19.0 30");
  await page.getByRole("checkbox", { name: "a.yaml" }).uncheck();
  await expect(playground.output).toContainText("facts: b shop");
  await playground.pick({ "0.yaml": "from: latest\n" });
  await expect(playground.output).toContainText("facts: latest shop");
});

test("completion and hover know values keys, functions and Kubernetes fields", async ({ playground }) => {
  const { page } = playground;
  const template = "harbour/templates/deployment.yaml";
  const complete = async (file: string, text: string, option: RegExp) => {
    await playground.retype(file, text);
    await page.keyboard.press("Control+Space");
    await page.getByRole("option", { name: option }).click();
  };
  // From the top down, since each card covers the lines above its word.
  await playground
    .editor(template)
    .getByText(".Values.replicas")
    .hover({ position: { x: 90, y: 6 } });
  await expect(page.locator(".hover-card")).toContainText("Set at prod.yaml:2");
  await playground.editor(template).getByText("matchLabels").hover();
  await expect(page.locator(".hover-card")).toContainText("matchLabels is a map of");
  await playground.editor(template).getByText("nindent").first().hover();
  await expect(page.locator(".hover-card")).toContainText("As indent, after a line break.");

  await complete("prod.yaml", "image:\n  rep", /^repository/);
  await expect(playground.editor("prod.yaml")).toContainText("repository:");
  await playground.retype("prod.yaml", "");
  await expect(playground.verdict).toHaveText(clean);
  await complete(template, "a: {{ .Values.ingress.ho", /^hosts/);
  await expect(playground.editor(template)).toHaveText("a: {{ .Values.ingress.hosts");
  await complete(template, "a: {{ b64e", /^b64enc/);
  await complete(
    template,
    "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    imagePullP",
    /^imagePullPolicy/,
  );
  await expect(playground.editor(template)).toContainText("imagePullPolicy:");
});

test("a runaway template can be stopped, and nothing is lost", async ({ playground }) => {
  const template = "harbour/templates/deployment.yaml";
  await playground.retype(template, runaway);
  await playground.button("Stop").click();
  await expect(playground.verdict).toContainText("Stopped");
  await expect(playground.editor(template)).toHaveText(runaway.trim());

  await playground.retype(template, deeplyNested);
  await expect(playground.output).toContainText('depth: "900"');
  await expect(playground.output).toContainText("harbour.example.com");
});

const causes = {
  "Values that look right": /prod\.yaml:[47]/,
  "A chart wrapped in an umbrella": /fleet\/values\.yaml:6/,
  "An Application with inline values": /app\.yaml:20/,
  "toYaml in a templatePatch": /appset\.yaml:3[23]/,
  "Old syntax under goTemplate": /appset\.yaml:(17|23)/,
  "A variable that Flux drops": /signals\.yaml:8/,
};

test("the examples name their causes, and their fixes leave them clean", async ({ playground }) => {
  for (const [title, cause] of Object.entries(causes)) {
    await playground.menu("Examples", title);
    await expect(playground.findings.first().locator("header"), title).toContainText(cause);
    await playground
      .button(/^(Fix|Apply all fixes)/)
      .first()
      .click();
    await expect(playground.verdict, title).toHaveText(clean);
  }
});

test("an Application of a kustomization loses its selector to the instance label", async ({ playground }) => {
  await playground.menu("Examples", "A label that Argo CD rewrites");
  await expect(playground.verdict).toContainText("1 warning");
  await expect(playground.findings.first().locator("header")).toContainText("tides/kustomization.yaml:8");
  await expect(playground.output).toContainText("app.kubernetes.io/instance: tides-prod");

  await playground.tab("Diff");
  await playground.button("Pin this state").click();
  await playground.editor("tides/kustomization.yaml").press("ControlOrMeta+End");
  await playground.page.keyboard.insertText("namePrefix: high-\n");
  await expect(playground.results).toContainText("added Service/high-tides");
  await expect(playground.results).toContainText("removed Service/tides");
});

test("a legacy ApplicationSet migrates to goTemplate", async ({ playground }) => {
  const { "clusters.yaml": _, ...files } = example("applicationset");
  const legacy = example("go-template")["appset.yaml"]?.replace("  goTemplate: true\n", "") ?? "";
  await playground.pick({ ...files, "appset.yaml": legacy });
  await playground.button("Migrate to goTemplate").click();
  await expect(playground.editor("appset.yaml")).toContainText(/goTemplate: true.*\.path\.basename/);
  await expect(playground.output).toContainText("name: berths");
});

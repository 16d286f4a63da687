import { example } from "../../engine/test/support.js";
import { application, clean, expect, expectAccessible, test } from "./harness.js";

const chart = {
  "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
  "web/values.yaml": "tier: front\ntag: v1\nserves: true\n",
  "web/templates/all.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      tier: {{ .Values.tier }}
  template:
    metadata:
      labels:
        tier: {{ .Values.tier }}
    spec:
      containers:
        - name: web
          image: web:{{ .Values.tag }}
{{- if .Values.serves }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
{{- end }}
`,
};
const repository = { ...chart, "a.yaml": application("a", "web"), "b.yaml": application("b", "web") };

test("a selector that changes after a pin is an error on the person's line", async ({ playground }) => {
  await playground.pickFolder("port", { ...chart, "prod.yaml": "tag: v2\ntier: front\n" });
  await expect(playground.output).toContainText("web:v2");
  await playground.pin();
  await playground.entry("prod.yaml").click();
  await playground.retype("prod.yaml", "tag: v2\ntier: back\n");
  await expect(playground.verdict).toHaveText("1 error");
  await expect(playground.findings.locator("header")).toHaveText(/prod\.yaml:2.*kube-immutable/);

  await playground.saved("tier: back");
  await playground.page.reload();
  await expect(playground.verdict).toHaveText("1 error");
  await playground.pin();
  await expect(playground.verdict).toHaveText(clean);
  await playground.button("Undo the last action").click();
  await expect(playground.verdict).toHaveText("1 error");
  await playground.findings.locator(".trail .place:has(+ .rule)").last().click();
  await expect(playground.output.locator(".lit").first()).toContainText("tier: back");
});

test("in a repository too, for the whole and for a picked deployment", async ({ playground }) => {
  await playground.pickFolder("port", repository);
  await expect(playground.results).toContainText("a.yaml > a");
  await playground.pin();
  await playground.entry("b.yaml").click();
  await playground.retype("b.yaml", application("b", "web", "helm:\n  valuesObject:\n    tier: back\n"));
  const place = playground.findings.locator("header");
  await expect(playground.verdict).toHaveText("1 error");
  await expect(place).toHaveText(/b\.yaml:16.*kube-immutable/);
  await playground.findings.getByRole("button", { name: "b.yaml > b" }).click();
  await expect(playground.page.getByText("The whole repository: 1 error")).toBeVisible();
  await expect(place).toHaveText(/b\.yaml:16.*kube-immutable/);
  await playground.pin();
  await expect(playground.page.getByText(`The whole repository: ${clean}`)).toBeVisible();
  await expect(playground.verdict).toHaveText(clean);
});

test("the diff gives each change once, removals first, with its line", async ({ playground }) => {
  await playground.pickFolder("port", repository);
  await expect(playground.results).toContainText("a.yaml > a");
  await playground.pin();
  await playground.entry("web/values.yaml").click();
  await playground.retype("web/values.yaml", "tier: front\ntag: v2\nserves: false\n");
  const changes = playground.results.getByRole("figure");
  await expect(changes).toHaveText([
    /^removed ServiceAccount\/web.*a\.yaml > a.*b\.yaml > b.*web\/values\.yaml:3/,
    /^image Deployment\/web.*a\.yaml > a.*b\.yaml > b.*web\/values\.yaml:2.*web:v1.*web:v2/,
  ]);
  await changes.getByRole("button", { name: "web/values.yaml:2" }).click();
  await expect(playground.editor("web/values.yaml").locator(".lit")).toHaveText("tag: v2");
  await expectAccessible(playground.page);
});

test("a change to what cannot be rendered is not called the same", async ({ playground }) => {
  const needy =
    "apiVersion: v2\nname: far\nversion: 1.0.0\ndependencies:\n  - { name: db, version: 1.0.0, repository: https://charts.example.com }\n";
  await playground.pickFolder("port", {
    ...repository,
    "far/Chart.yaml": needy,
    "far/values.yaml": "db:\n  size: 1\n",
  });
  await expect(playground.results).toContainText("a.yaml > a");
  await playground.pin();
  await expect(playground.results).toContainText("The output is the same");
  await playground.entry("far/values.yaml").click();
  await playground.retype("far/values.yaml", "db:\n  size: 2\n");
  await expect(playground.results).toContainText("The effect of the change to far/values.yaml is not known");
  await expect(playground.results).not.toContainText(/is the same|0 objects/);
});

const definition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: berths.port.example
spec:
  group: port.example
  scope: Namespaced
  names: { kind: Berth, plural: berths }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                draught:
                  type: integer
                  x-kubernetes-validations:
                    - rule: self <= 12
                      message: the basin is 12 metres deep
`;
const berth = "apiVersion: port.example/v1\nkind: Berth\nmetadata:\n  name: north\nspec:\n  draught: 15\n";

test("a pasted resource breaks a CEL rule of its pasted definition", async ({ playground }) => {
  await playground.paste(definition);
  await expect(playground.notice).toContainText("custom resource definitions");
  await playground.paste(berth);
  await expect(playground.verdict).toContainText("1 error");
  await expect(playground.findings.first()).toContainText(/berth\.yaml:6.*the basin is 12 metres deep/);
});

test("the page says what it waits for, and what it cannot do without the second wasm", async ({ playground, host }) => {
  let refuse = () => {};
  let isRefused = false;
  host.intercept = (request, response) => {
    if (!request.url?.endsWith(".wasm.gz")) return false;
    if (isRefused) response.writeHead(503).end();
    else {
      response.writeHead(200);
      const timer = setInterval(() => response.write("\x1f"), 50);
      response.on("close", () => clearInterval(timer));
      refuse = () => response.destroy();
    }
    return true;
  };
  await playground.pin();
  await expect(playground.results).toContainText("Loading the rest of the engine…");
  isRefused = true;
  refuse();
  await expect(playground.results).toContainText("The rest of the engine could not be loaded");
  await playground.retype("prod.yaml", `${example("chart")["prod.yaml"]}port: 80\n`);
  await expect(playground.verdict).toHaveText(`${clean}, 1 unchecked`);
  await expect(playground.findings).toContainText("refuse as an update");
  await playground.button("Download schema").click();
  await expect(playground.notice).toContainText("There is no schema. The rest of the engine could not be loaded");

  host.intercept = () => false;
  await playground.retype("prod.yaml", `${example("chart")["prod.yaml"]}port: 81\n`);
  await expect(playground.verdict).toHaveText(clean);
  await expect(playground.results).toContainText("2 objects changed");
});

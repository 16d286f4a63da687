// Repositories with many deployments, or many mistakes, as maps of files.
import { readFileSync } from "node:fs";

export const count = (times, make) => Array.from({ length: times }, (_, index) => make(index));

const application = (name, source) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: ${name}}
  sources:
    - {repoURL: "https://git.example.com/fleet.git", ref: own}
    - ${source}
`;

/** Each Application has a values file and a release name of its own. `releases` says what Helm is given for each. */
export function applications(charts, each) {
  const files = {};
  const releases = charts.flatMap(({ name, path, keys, version, title }) => {
    const archive = `charts/${title}-${version}.tgz`;
    files[archive] = readFileSync(path);
    return count(each, (i) => {
      const [release, values] = [`${name}-${i}`, `values/${name}-${i}.yaml`];
      files[values] = `${keys.map((key, depth) => `${"  ".repeat(depth)}${key}:`).join("\n")} ${2 + i}\n`;
      files[`apps/${release}.yaml`] = application(
        release,
        `{repoURL: "https://charts.example.com", chart: ${title}, targetRevision: ${version}, helm: {valueFiles: [$own/${values}]}}`,
      );
      return { release, archive, values };
    });
  });
  return { files, releases };
}

const deployment = (name, replicas = "replicas: 1") => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  ${replicas}
  selector:
    matchLabels: {app: ${name}}
  template:
    metadata:
      labels: {app: ${name}}
    spec:
      containers:
        - name: app
          image: registry.example.com/${name}:v1
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{configMapRef: {name: ${name}}}]
          resources: {requests: {cpu: 100m, memory: 64Mi}}
`;

const service = (name) => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector: {app: ${name}}
  ports: [{port: 80, targetPort: http}]
`;

const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  LEVEL: info\n`;

/** The base has 30 objects. Each overlay has its own namespace, label, image and patch. */
export function overlays(size) {
  const base = count(10, (i) => [
    [`app${i}-deployment.yaml`, deployment(`app${i}`)],
    [`app${i}-service.yaml`, service(`app${i}`)],
    [`app${i}-settings.yaml`, configMap(`app${i}`)],
  ]).flat();
  return Object.fromEntries([
    ...base.map(([name, text]) => [`base/${name}`, text]),
    ["base/kustomization.yaml", `resources:\n${base.map(([name]) => `  - ${name}\n`).join("")}`],
    ...count(size, (i) => [
      `overlays/${i}/kustomization.yaml`,
      `namespace: team${i}
resources: [../../base]
labels: [{pairs: {team: team${i}}}]
images: [{name: registry.example.com/app${i % 10}, newTag: v${i}}]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app${i % 10}}
      spec: {replicas: ${2 + i}}
`,
    ]),
  ]);
}

const shop = {
  "shop/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  "shop/values.yaml": "replicas: 1\n",
  "shop/templates/all.yaml": `${deployment("shop", "replicas: {{ .Values.replicas }}")}---\n${service("shop")}---\n${configMap("shop")}`,
};
const ofShop = (i, helm) =>
  application(`shop${i}`, `{repoURL: "https://git.example.com/fleet.git", path: shop, helm: ${helm}}`);

const filesFor = (size, make) => Object.fromEntries(count(size, make).flatMap(Object.entries));

/** Each takes a size, and the key that sets the replicas, which may be misspelt, with its value. */
export const shapes = {
  "Applications, each with a file": (size, key, value) => ({
    ...shop,
    ...Object.fromEntries(
      count(size, (i) => [
        [`apps/${i}.yaml`, ofShop(i, `{valueFiles: [/values/${i}.yaml]}`)],
        [`values/${i}.yaml`, `${key}: ${value + i}\n`],
      ]).flat(),
    ),
  }),
  "Applications in one file": (size, key, value) => ({
    ...shop,
    "apps.yaml": count(size, (i) => ofShop(i, `{valuesObject: {${key}: ${value + i}}}`)).join("---\n"),
  }),
  "Manifests in one file": (size, key, value) => ({
    "all.yaml": count(size, (i) => deployment(`app${i}`, `${key}: ${value + i}`)).join("---\n"),
  }),
  "Keys of one values file": (size, key, value) => ({
    "shop/Chart.yaml": shop["shop/Chart.yaml"],
    "shop/values.yaml": count(size, (i) => `app${i}:\n  replicas: 1\n`).join(""),
    "shop/values-prod.yaml": count(size, (i) => `app${i}:\n  ${key}: ${value + i}\n`).join(""),
    ...filesFor(size, (i) => ({
      [`shop/templates/${i}.yaml`]: deployment(`app${i}`, `replicas: {{ .Values.app${i}.replicas }}`),
    })),
  }),
  "Resources of one kustomization": (size, key, value) => ({
    "all/kustomization.yaml": `resources:\n${count(size, (i) => `  - ${i}.yaml\n`).join("")}`,
    ...filesFor(size, (i) => ({ [`all/${i}.yaml`]: deployment(`app${i}`, `${key}: ${value + i}`) })),
  }),
  "Overlays, each with a resource": (size, key, value) => ({
    "base/kustomization.yaml": "resources: [settings.yaml]\n",
    "base/settings.yaml": configMap("app"),
    ...filesFor(size, (i) => ({
      [`overlays/${i}/kustomization.yaml`]: `namespace: team${i}\nresources: [../../base, app.yaml]\n`,
      [`overlays/${i}/app.yaml`]: deployment("app", `${key}: ${value + i}`),
    })),
  }),
};

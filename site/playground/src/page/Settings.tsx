import { Icon, IconButton } from "@leadline/ui/Icon";
import type { Target } from "leadline";
import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { type Flags, settingsFile } from "../formats/work";
import { analysis, survey } from "../state/analysis";
import { chartInView, showBranches } from "../state/branches";
import { configure, create } from "../state/edits";
import { downloadSchema } from "../state/export";
import { migrate } from "../state/fixes";
import { screen } from "../state/navigation";
import { isUnder } from "../state/repository";
import { isRepository, targetOf, valueFilesOf } from "../state/request";
import { files, freeName, settings, showPanes, workspace } from "../state/workspace";

const helmVersions = ["4.3.2", "4.2.0", "3.19.0"];
const argocdVersions = ["3.6", "3.5", "3.4", "3.3", "3.2", "3.1", "3.0", "2.14"];

function setFlags(label: string, change: Flags, continues = false) {
  configure(label, { flags: { ...settings.value.flags, ...change } }, continues);
}

function startValues() {
  const name = freeName("values.yaml");
  create(name);
  showPanes([workspace.value.panes[0], name]);
  screen.value = "edit";
}

/** The file of ApplicationSets that the shown deployment comes from, if it can be migrated. */
function legacyInRepository(): Target | undefined {
  const { shown, report } = analysis.value ?? {};
  const sources = report?.deployments.filter(({ id }) => shown && isUnder(shown.id, id)).map(({ files }) => files[0]);
  return survey.value?.targets.find(({ name, legacy }) => legacy && sources?.includes(name));
}

function ChartActions({ chart, isTarget }: { chart: Target; isTarget: boolean }) {
  return (
    <>
      {!isTarget && <p class="why wide">Of the chart {chart.name}:</p>}
      <button type="button" class="button wide" onClick={() => showBranches(chart)}>
        <Icon name="tree" />
        Check all branches
      </button>
      <button type="button" class="button wide" onClick={() => downloadSchema(chart)}>
        <Icon name="download" />
        Download schema
      </button>
    </>
  );
}

export function Settings() {
  const { flags, repository } = settings.value;
  const target = survey.value && !repository ? targetOf(survey.value, settings.value) : undefined;
  const legacy = repository ? legacyInRepository() : target?.legacy && target;
  const isArgo = target?.kind.startsWith("application");
  // Nothing is off while there is no target, so that settings can come before the files.
  const isChart = !repository && (!target || target.kind === "chart");
  // Each release of Argo CD bundles its own Helm.
  const usualHelm =
    isArgo && (flags.argocdVersion || survey.value?.settings.argocdVersion) ? undefined : target?.helmVersion;
  const lists = [flags.apiVersions, flags.set, flags.setString, flags.setJson, flags.setLiteral];
  return (
    <section class="settings" aria-label="Settings">
      <div class="pane-title">
        <h2>Settings</h2>
      </div>
      <div class="fields">
        {survey.value && (repository || isRepository(survey.value, files.value)) && (
          <TargetField targets={survey.value.targets} chosen={target} />
        )}
        {legacy && (
          <button type="button" class="button wide" disabled={!analysis.value} onClick={() => migrate(legacy.name)}>
            <Icon name="wrench" />
            Migrate to goTemplate
          </button>
        )}
        {target && target.valueFiles.length > 0 && <ValueFiles target={target} />}
        {target?.kind === "chart" && target.valueFiles.length === 0 && (
          <button type="button" class="button wide" onClick={startValues}>
            <Icon name="plus" />
            Add a values file
          </button>
        )}
        {chartInView.value && <ChartActions chart={chartInView.value} isTarget={chartInView.value === target} />}
        {!repository && <TextField label="Release" flag="releaseName" placeholder="release-name" off={!isChart} />}
        {!repository && <TextField label="Namespace" flag="namespace" placeholder="default" off={isArgo} />}
        {!repository && !isChart && (
          <p id="why-off" class="why wide">
            {isArgo
              ? "An Application has its own release, namespace and values. Change them in its file."
              : "Only a chart has a release and values."}
          </p>
        )}
        <VersionField label="Helm" flag="helmVersion" versions={helmVersions} usual={usualHelm} />
        <TextField label="Kubernetes" flag="kubeVersion" placeholder="Helm's own" />
        {(!isChart || flags.argocdVersion) && (
          <VersionField label="Argo CD" flag="argocdVersion" versions={argocdVersions} />
        )}
        <details class="wide" open={lists.some((list) => list !== undefined) || undefined}>
          <summary>{repository ? "API versions" : "API versions and more"}</summary>
          <div class="fields">
            <ListField label="API versions" flag="apiVersions" placeholder="monitoring.coreos.com/v1" />
          </div>
          <fieldset
            class="fields"
            hidden={repository}
            disabled={!isChart}
            aria-describedby={isChart ? undefined : "why-off"}
          >
            <ListField label="--set" flag="set" placeholder="image.tag=2.1" />
            {flags.setString && <ListField label="--set-string" flag="setString" />}
            {flags.setJson && <ListField label="--set-json" flag="setJson" />}
            {flags.setLiteral && <ListField label="--set-literal" flag="setLiteral" />}
            <div class="wide">
              <Switch label="Include CRDs" flag="includeCrds" />
              <Switch label="Leave out hooks" flag="noHooks" />
              <Switch label="Leave out tests" flag="skipTests" />
              <Switch label="Skip the values schema" flag="skipSchemaValidation" />
              <Switch label="Render as an upgrade" flag="isUpgrade" />
            </div>
          </fieldset>
        </details>
      </div>
    </section>
  );
}

/** The empty name stands for the whole repository. */
function TargetField({ targets, chosen }: { targets: Target[]; chosen?: Target }) {
  const choose = (name: string) =>
    configure("Target", { target: name || undefined, repository: !name || undefined, deployment: undefined });
  return (
    <Field label="Target" wide>
      {(id) => (
        <select id={id} value={chosen?.name ?? ""} onChange={(event) => choose(event.currentTarget.value)}>
          <option value="">The whole repository</option>
          {targets.map(({ name, kind }) => (
            <option key={name} value={name}>
              {name === "." ? `The ${kind} at the top` : name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

function VersionField(props: { label: string; flag: FlagOf<string>; versions: string[]; usual?: string }) {
  const { label, flag, versions, usual } = props;
  const written = survey.value?.settings[flag];
  return (
    <Field label={label}>
      {(id) => (
        <select
          id={id}
          value={settings.value.flags[flag] ?? ""}
          onChange={(event) => setFlags(label, { [flag]: event.currentTarget.value })}
        >
          <option value="">
            {written ? `${written} (${settingsFile})` : usual ? `${usual} (default)` : "Default"}
          </option>
          {versions.map((version) => (
            <option key={version}>{version}</option>
          ))}
        </select>
      )}
    </Field>
  );
}

function Field({ label, wide, children }: { label: string; wide?: boolean; children(id: string): ComponentChildren }) {
  const id = useId();
  return (
    <div class={wide ? "field wide" : "field"}>
      <label for={id}>{label}</label>
      {children(id)}
    </div>
  );
}

type FlagOf<T> = { [Name in keyof Flags]-?: NonNullable<Flags[Name]> extends T ? Name : never }[keyof Flags];

/** All that is typed into a field before the focus leaves it is one action. */
function useTyping(label: string, change: (text: string) => Flags) {
  const continues = useRef(false);
  return {
    spellcheck: false,
    autocapitalize: "off" as const,
    onBlur: () => (continues.current = false),
    onInput({ currentTarget }: { currentTarget: { value: string } }) {
      setFlags(label, change(currentTarget.value), continues.current);
      continues.current = true;
    },
  };
}

function TextField(props: { label: string; flag: FlagOf<string>; placeholder: string; off?: boolean }) {
  const { label, flag, placeholder, off } = props;
  const typing = useTyping(label, (text) => ({ [flag]: text }));
  const state = off
    ? { value: "", disabled: true, "aria-describedby": "why-off" }
    : { value: settings.value.flags[flag] ?? "", placeholder: survey.value?.settings[flag] ?? placeholder };
  return <Field label={label}>{(id) => <input id={id} {...state} {...typing} />}</Field>;
}

function ListField({ label, flag, placeholder }: { label: string; flag: FlagOf<string[]>; placeholder?: string }) {
  const value = settings.value.flags[flag]?.join("\n") ?? "";
  const typing = useTyping(label, (text) => ({ [flag]: text.split("\n") }));
  return (
    <Field label={`${label}, one a line`} wide>
      {(id) => <textarea id={id} rows={2} value={value} placeholder={placeholder} {...typing} />}
    </Field>
  );
}

function Switch({ label, flag }: { label: string; flag: FlagOf<boolean> }) {
  const on = !!settings.value.flags[flag];
  return (
    <label class="check">
      <input type="checkbox" checked={on} onChange={() => setFlags(`"${label}"`, { [flag]: !on })} />
      {label}
    </label>
  );
}

function ValueFiles({ target }: { target: Target }) {
  const list = valueFilesOf(target, settings.value);
  const swap = (upper: number) =>
    configure("the values files", { valueFiles: list.toSpliced(upper, 2, ...list.slice(upper, upper + 2).reverse()) });
  return (
    <fieldset class="field wide">
      <legend>Values files{list.length > 1 && " · the last one wins"}</legend>
      {list.map(({ name, on }, index) => (
        <div key={name} class="value-file">
          <label class="check" title={name}>
            <input
              type="checkbox"
              checked={on}
              onChange={() => configure("the values files", { valueFiles: list.with(index, { name, on: !on }) })}
            />
            <span>{name}</span>
          </label>
          {list.length > 1 && (
            <>
              <IconButton
                icon="up"
                label={`Apply ${name} earlier`}
                disabled={index === 0}
                onClick={() => swap(index - 1)}
              />
              <IconButton
                icon="down"
                label={`Apply ${name} later`}
                disabled={index === list.length - 1}
                onClick={() => swap(index)}
              />
            </>
          )}
        </div>
      ))}
    </fieldset>
  );
}

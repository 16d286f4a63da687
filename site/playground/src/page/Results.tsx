import { Changes } from "@leadline/ui/Changes";
import { Icon, IconButton } from "@leadline/ui/Icon";
import { Origins } from "@leadline/ui/Origins";
import { Output } from "@leadline/ui/Output";
import { counted, Place, prose } from "@leadline/ui/Prose";
import { Tabs } from "@leadline/ui/Tabs";
import { Values } from "@leadline/ui/Values";
import type { Difference, ValueSet } from "leadline";
import { useMemo } from "preact/hooks";
import { type Analysis, analysis, isBusy, valuesOf } from "../state/analysis";
import { difference, pinnedRoot } from "../state/base";
import { branches } from "../state/branches";
import { pin } from "../state/edits";
import { loading } from "../state/engine";
import { copyOutput } from "../state/export";
import {
  canReveal,
  followValue,
  leaveSpotlight,
  pickDeployment,
  reveal,
  spotlight,
  type Tab,
  tab,
  trace,
} from "../state/navigation";
import { preferences } from "../state/preferences";
import { affects } from "../state/repository";
import { offer } from "../state/upgrade";
import { pinned } from "../state/workspace";
import { BranchesTab, UpgradeTab } from "./Errands";
import { useAnswer } from "./useAnswer";

const usualTabs = { output: "Output", values: "Merged values", parameters: "Parameters", diff: "Diff" };

export function Results() {
  const of = analysis.value;
  const tabs: Partial<Record<Tab, string>> = {
    ...usualTabs,
    ...(branches.course.value && { branches: "Branches" }),
    ...(offer.value && { upgrade: "Upgrade" }),
  };
  const current = tab.value in tabs ? tab.value : "output";
  const isErrand = !(current in usualTabs);
  return (
    <section class="results" aria-label="Results">
      <Tabs label="Results" tabs={tabs} current={current} onChange={(id) => (tab.value = id)}>
        {!of &&
          !isErrand &&
          (isBusy.value ? <div class="skeleton" /> : <p class="empty">There is nothing to show yet.</p>)}
        {of?.shown && !isErrand && !spotlight.value.elsewhere && (of.isPicked || current !== "diff") && (
          <div class="scope">
            <p>
              {of.isPicked || of.report.coverage.total < 2 ? "Of" : "Until you pick one:"}{" "}
              <strong>{of.shown.id}</strong>
            </p>
          </div>
        )}
        {of && current === "output" && <OutputTab of={of} />}
        {of && current === "values" && <ValuesTab key="values" of={of} kind="values" />}
        {of && current === "parameters" && <ValuesTab key="parameters" of={of} kind="parameters" />}
        {of && current === "diff" && <DiffTab of={of} />}
        {current === "branches" && <BranchesTab />}
        {current === "upgrade" && <UpgradeTab />}
      </Tabs>
    </section>
  );
}

function OutputTab({ of: { rendering, report, shown } }: { of: Analysis }) {
  const { rendered, used, explanation, elsewhere } = spotlight.value;
  const { whitespace } = preferences.value;
  // Two deployments of one chart have outputs of the same names.
  const findings = useMemo(() => report.findings.filter((one) => !shown || affects(one, shown.id)), [report, shown]);
  if (elsewhere) {
    return (
      <Output
        key="elsewhere"
        outputs={elsewhere}
        findings={[]}
        lit={rendered}
        whitespace={whitespace}
        onLine={() => {}}
      >
        <span class="rule hint">As rendered for the finding</span>
        <button type="button" class="button" onClick={leaveSpotlight}>
          Back to the output
        </button>
      </Output>
    );
  }
  return (
    <>
      <Output outputs={rendering.outputs} findings={findings} lit={rendered} whitespace={whitespace} onLine={trace}>
        <span class="rule hint">Click a line to see where it comes from</span>
        <IconButton icon="copy" label="Copy the output" onClick={copyOutput} />
      </Output>
      <div class="origins" aria-live="polite">
        {explanation && <Origins of={explanation} canOpen={canReveal} onOpen={reveal} />}
        {used && (
          <p>
            <Place at={used} /> leads to {counted(rendered.length, "rendered line")}.
          </p>
        )}
      </div>
    </>
  );
}

function ValuesTab({ of, kind }: { of: Analysis; kind: ValueSet["kind"] }) {
  const { value, error } = useAnswer(() => valuesOf(of), [of]);
  if (!value) return error ? <p class="empty">{prose(error)}</p> : <div class="skeleton" />;
  const none =
    kind === "values"
      ? "Values show here for a chart, or an Application of one."
      : "Parameters show here for an ApplicationSet's generators.";
  const empty = value.findings.length > 0 ? "They cannot be worked out until the error is fixed." : none;
  return (
    <Values
      sets={value.sets.filter((set) => set.kind === kind)}
      empty={empty}
      canOpen={canReveal}
      onOpen={reveal}
      onUses={followValue}
    />
  );
}

function summaryOf({ objects, unrendered, findings }: Difference): string {
  const changed = `${counted(objects.length, "object")} changed since the pin`;
  if (unrendered.length + findings.length === 0) return changed;
  return objects.length > 0 ? `${changed}, and not all is known` : "What has changed is not known";
}

function DiffTab({ of }: { of: Analysis }) {
  const before = pinned.value;
  const { value, error } = useAnswer(() => before && difference(before, of), [before, of]);
  if (!before) {
    return (
      <div class="empty">
        <p>
          Pin the workspace as it is now. Then change values, or drop another version of the chart, and see what that
          does to each object.
        </p>
        <button type="button" class="button primary" onClick={pin}>
          <Icon name="pin" />
          Pin this state
        </button>
      </div>
    );
  }
  return (
    <>
      <div class="toolbar">
        <p class="why">{value ? summaryOf(value) : error ? "Not compared" : (loading.value ?? "Comparing…")}</p>
        <button type="button" class="button" onClick={pin}>
          <Icon name="pin" />
          Pin again
        </button>
      </div>
      {error && <p class="empty">{prose(error)}</p>}
      {value && (
        <Changes
          difference={value}
          earlierRoot={pinnedRoot}
          canOpen={canReveal}
          onOpen={reveal}
          onPick={of.settings.repository ? pickDeployment : undefined}
        />
      )}
    </>
  );
}

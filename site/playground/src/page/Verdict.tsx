import { covered } from "@leadline/ui/coverage";
import { Extent, Findings, verdictOf } from "@leadline/ui/Findings";
import { Icon } from "@leadline/ui/Icon";
import { prose } from "@leadline/ui/Prose";
import type { ComponentChildren } from "preact";
import { analysis, report as currentReport, isBusy, recheck, status, stop, survey } from "../state/analysis";
import { branches } from "../state/branches";
import { download, loading } from "../state/engine";
import { applyFix, fixAll, preview } from "../state/fixes";
import { canReveal, pickDeployment, reveal, screen, tab } from "../state/navigation";
import { isSameWhole, overview } from "../state/overview";
import { files, settings } from "../state/workspace";
import { ChartOffer, Offers } from "./Offers";
import { Pasted } from "./Pasted";

/** The bar that says how the check went, over its findings. */
export function Verdict() {
  const report = currentReport.value;
  const now = status.value;
  const lacksTarget = !report && survey.value?.targets.length === 0 && files.value.size > 0;
  const { repository } = settings.value;
  return (
    <section class="verdict" aria-label="Findings" aria-busy={isBusy.value || now.is === "proving"} tabIndex={-1}>
      <Headline />
      <Scope />
      <OtherValues />
      <div class="scroll">
        {report && <Extent report={report} always={repository && !analysis.value?.isPicked} />}
        <Pasted />
        {now.is === "failed" && <p class="explanation">{prose(now.message)}</p>}
        {lacksTarget && <ChartOffer />}
        {report && (
          <Findings
            report={report}
            canOpen={canReveal}
            onOpen={reveal}
            onFix={applyFix}
            preview={preview}
            onPick={repository ? pickDeployment : undefined}
            offers={(item) => <Offers item={item} />}
          />
        )}
      </div>
    </section>
  );
}

/** The verdict on one deployment must not pass for that on the repository. */
function Scope() {
  const [of, whole] = [analysis.value, overview.value];
  if (!of?.isPicked) return null;
  const report = whole && isSameWhole(whole.of, of) ? whole.report : undefined;
  return (
    <div class="scope">
      <p>
        Only <strong>{of.shown?.name}</strong>. The whole repository
        {report ? `: ${verdictOf(report).text}; ${covered(report.coverage)}.` : " is still to be checked."}
      </p>
      <button type="button" class="button" onClick={() => pickDeployment()}>
        Show all
      </button>
    </div>
  );
}

/** Nor must the verdict on the present values pass for that on all branches. */
function OtherValues() {
  const report = branches.current.value?.value.report;
  if (!report?.findings.length) return null;
  function show() {
    tab.value = "branches";
    screen.value = "output";
  }
  return (
    <div class="scope">
      <p>
        Under other values: <strong>{verdictOf(report).text}</strong>
      </p>
      <button type="button" class="button" onClick={show}>
        Show the branches
      </button>
    </div>
  );
}

function Headline() {
  const { is } = status.value;
  const report = currentReport.value;
  const again = (
    <button type="button" class="button" onClick={recheck}>
      Check again
    </button>
  );
  if (is === "starting" || (is === "slow" && loading.value)) {
    return (
      <Bar text={loading.value ?? "Loading the engine…"}>
        <progress aria-label="Download" value={download.value?.done ?? 0} />
      </Bar>
    );
  }
  if (is === "slow") {
    return (
      <Bar text="Checking…">
        <button type="button" class="button" onClick={stop}>
          <Icon name="stop" />
          Stop
        </button>
      </Bar>
    );
  }
  if (is === "stopped")
    return (
      <Bar tone="unchecked" text="Stopped. Your files are as they were.">
        {again}
      </Bar>
    );
  if (is === "failed")
    return (
      <Bar tone="error" text="The check could not run">
        {again}
      </Bar>
    );
  if (report) {
    return (
      <Bar {...verdictOf(report)}>
        {report.findings.filter(({ fix, severity }) => fix && severity !== "info").length > 1 && (
          <button type="button" class="button" onClick={fixAll}>
            Apply all fixes
          </button>
        )}
      </Bar>
    );
  }
  return is === "done" ? <Bar tone="unchecked" text="Nothing to check yet" /> : <Bar text="Checking…" />;
}

function Bar({
  tone,
  text,
  children,
}: {
  tone?: ReturnType<typeof verdictOf>["tone"];
  text: string;
  children?: ComponentChildren;
}) {
  return (
    <div class={`headline tone-${tone ?? "unchecked"}`}>
      {tone ? <Icon name={tone} /> : <span class="spinner" />}
      <p role="status">{text}</p>
      {children}
    </div>
  );
}

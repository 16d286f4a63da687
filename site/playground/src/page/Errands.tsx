// The tabs of long work: all branches of a chart, and its next version.
import { Findings, type FindingsProps, verdictOf } from "@leadline/ui/Findings";
import { Icon } from "@leadline/ui/Icon";
import { LineDiff } from "@leadline/ui/LineDiff";
import { counted, Place, prose } from "@leadline/ui/Prose";
import { decode } from "@leadline/ui/text";
import type { Finding, Location, Range, Report, Upgrade } from "leadline";
import type { ComponentChildren } from "preact";
import { branches, checkBranches, type Explored, exploredChart, fixBranches, loadTrigger } from "../state/branches";
import { loading } from "../state/engine";
import type { Errand } from "../state/errand";
import { applyFix, preview } from "../state/fixes";
import { canReveal, reveal } from "../state/navigation";
import { carryValues, compareVersions, decline, offer, upgrade, type Versions } from "../state/upgrade";
import "./errands.css";

/** Says how an errand goes. `summary` and the children are for a result that is current. */
function Course(props: {
  of: Errand<unknown>;
  doing: string;
  again(): void;
  summary?: string;
  /** A button that is there whatever the result. */
  closer?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const { of, doing, again, summary, closer, children } = props;
  const course = of.course.value;
  if (course?.is === "running") {
    return (
      <div class="course">
        <span class="spinner" />
        <p role="status">{course.total ? doing : (loading.value ?? doing)}</p>
        {!!course.total && <progress aria-label="Branches reached" value={course.done} max={course.total} />}
        <button type="button" class="button" onClick={() => of.stop()}>
          <Icon name="stop" />
          Stop
        </button>
      </div>
    );
  }
  const isCurrent = !!of.current.value;
  const idle = course ? "Stopped." : "Not run yet.";
  const lapse = of.shown.value ? "Out of date: the files or settings have changed since." : idle;
  return (
    <div class="course">
      <p role="status" class={course?.is === "failed" ? "problem" : undefined}>
        {prose(course?.is === "failed" ? course.message : isCurrent ? (summary ?? "") : lapse)}
      </p>
      <div class="actions">
        {isCurrent ? (
          children
        ) : (
          <button type="button" class="button" onClick={again}>
            Run again
          </button>
        )}
        {closer}
      </div>
    </div>
  );
}

const isWritten = (at: Location) => !at.rendered && canReveal(at);

function Listed({ report, isCurrent, offers }: { report: Report; isCurrent: boolean } & Pick<FindingsProps, "offers">) {
  return (
    <Findings
      report={report}
      canOpen={(at) => isCurrent && isWritten(at)}
      onOpen={(at) => reveal(at)}
      onFix={isCurrent ? applyFix : undefined}
      preview={preview}
      offers={offers}
    />
  );
}

function Link({ at, isCurrent }: { at: Range; isCurrent: boolean }) {
  return <Place at={at} onOpen={isCurrent && isWritten(at) ? () => reveal(at) : undefined} />;
}

function summaryOf({ report }: Explored): string {
  const { reached = 0, total = 0 } = report.branches ?? {};
  const found = report.findings.length + report.unchecked.length > 0 ? verdictOf(report).text : "No more problems";
  return `Reached ${reached} of ${total} ${total === 1 ? "branch" : "branches"} of \`${exploredChart.value}\`. ${found}.`;
}

const mostPlaces = 200;

export function BranchesTab() {
  const result = branches.shown.value?.value;
  const isCurrent = !!branches.current.value;
  const { unreached = [] } = result?.report.branches ?? {};
  const fixes = result?.report.findings.filter(({ fix, severity }) => fix && severity !== "info") ?? [];
  return (
    <>
      <Course of={branches} doing="Checking all branches…" again={checkBranches} summary={result && summaryOf(result)}>
        {fixes.length > 1 && (
          <button type="button" class="button" onClick={fixBranches}>
            Apply all fixes
          </button>
        )}
      </Course>
      {result && (
        <div class={`scroll errand ${isCurrent ? "" : "outdated"}`}>
          {result.errors > 0 && (
            <p class="why">
              The present values give {counted(result.errors, "error")}, which can hide others. Fix those first.
            </p>
          )}
          {unreached.length > 0 && (
            <details>
              <summary>
                Not reached, and so not checked: {unreached.length}
                {isCurrent && ", shaded in the editor"}
              </summary>
              <ul>
                {unreached.slice(0, mostPlaces).map((at, index) => (
                  <li key={index}>
                    <Link at={at} isCurrent={isCurrent} />
                  </li>
                ))}
                {unreached.length > mostPlaces && <li>and {unreached.length - mostPlaces} more</li>}
              </ul>
            </details>
          )}
          <Listed
            report={result.report}
            isCurrent={isCurrent}
            offers={(item) => "cause" in item && item.trigger && <Trigger finding={item} of={result} />}
          />
        </div>
      )}
    </>
  );
}

function Trigger({ finding, of }: { finding: Finding; of: Explored }) {
  return (
    <div class="remedy">
      <p class="why">It shows with these values:</p>
      <pre class="upstream">{finding.trigger?.trimEnd()}</pre>
      <div class="actions">
        <button type="button" class="button" onClick={() => loadTrigger(finding, of)}>
          <Icon name="plus" />
          Load the trigger
        </button>
      </div>
    </div>
  );
}

function outlookOf({ changes, findings, complete }: Upgrade, { older, newer }: Versions): string {
  const carried = findings.filter(({ fix }) => fix).length;
  const left = findings.filter(({ fix, severity }) => !fix && severity !== "info").length;
  const parts = [
    changes.length > 0 ? `${counted(carried, "setting")} can be carried` : complete && "the values fit as they are",
    left > 0 ? `${left} left for you` : !complete && "not all is checked",
  ];
  return `From \`${older.chart}\` ${older.version} to ${newer.version}: ${parts.filter(Boolean).join(", ")}.`;
}

export function UpgradeTab() {
  const [versions, result] = [offer.value, upgrade.shown.value?.value];
  if (!versions) return null;
  const isCurrent = !!upgrade.current.value;
  const { findings = [], changes = [], defaults = [], unchecked = [] } = result ?? {};
  const left = findings.filter(({ fix }) => !fix);
  const textOf = (bytes: Uint8Array) => decode(bytes)?.text ?? "";
  return (
    <>
      <Course
        of={upgrade}
        doing="Comparing the two versions…"
        again={compareVersions}
        summary={result && outlookOf(result, versions)}
        closer={
          <button type="button" class="button" onClick={decline}>
            {changes.length > 0 ? "No thanks" : "Close"}
          </button>
        }
      >
        {changes.length > 0 && (
          <button type="button" class="button primary" onClick={carryValues}>
            Carry the values
          </button>
        )}
      </Course>
      {result && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus
        <div class={`scroll errand ${isCurrent ? "" : "outdated"}`} tabIndex={0}>
          {versions.holders.length > 0 && changes.length > 0 && (
            <p class="why">
              Carried values fit only version {versions.newer.version}, so see that their resources name it.
            </p>
          )}
          {changes.length > 0 && (
            <section aria-label="To carry">
              <h3>To carry</h3>
              <ul>
                {findings.map(
                  ({ cause, fix }, index) =>
                    fix && (
                      <li key={index}>
                        <Link at={cause} isCurrent={isCurrent} /> {prose(fix.title)}
                      </li>
                    ),
                )}
              </ul>
              {changes.map(({ file, before, after }) => (
                <figure key={file} class="preview">
                  <figcaption>{file}</figcaption>
                  <LineDiff before={textOf(before)} after={textOf(after)} />
                </figure>
              ))}
            </section>
          )}
          {left.length + unchecked.length > 0 && (
            <section aria-label="Left for you">
              <h3>Left for you</h3>
              <Listed report={{ ...result, findings: left }} isCurrent={isCurrent} />
            </section>
          )}
          {defaults.length > 0 && (
            <section aria-label="Changed defaults">
              <h3>Changed defaults</h3>
              <ul>
                {defaults.map(({ path, before, after, origin, effect }) => (
                  <li key={path}>
                    <Link at={origin} isCurrent={isCurrent} /> <code>{path}</code> was{" "}
                    <code>{JSON.stringify(before)}</code>, and is <code>{JSON.stringify(after)}</code>.
                    <p class="why">{prose(effect)}</p>
                  </li>
                ))}
              </ul>
            </section>
          )}
        </div>
      )}
    </>
  );
}

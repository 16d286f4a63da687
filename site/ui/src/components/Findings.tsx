import type { Finding, Fix, Location, Need, Report, Unchecked } from "leadline";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { covered, gapsOf, leftOutOf } from "../coverage";
import { Excerpt } from "./Excerpt";
import { Icon } from "./Icon";
import { LineDiff } from "./LineDiff";
import { counted, Place, prose } from "./Prose";
import "./components.css";

export interface FindingsProps {
  report: Report;
  /** Whether there is a file or an output to show for a location. Without it, all have one. */
  canOpen?(at: Location): boolean;
  onOpen(at: Location, finding: Finding): void;
  /** Applies a finding's fix, or the suggestion that the person chose. */
  onFix?(fix: Fix): void;
  /** The files as a fix would leave them. */
  preview?(fix: Fix): { file: string; before: string; after: string }[];
  /** Turns to one of the deployments that a finding affects. */
  onPick?(id: string): void;
  /** Buttons that supply what a finding or an unchecked item lacks. */
  offers?(item: Finding | Unchecked): ComponentChildren;
}

const batch = 50;

const essentials: (Need | undefined)[] = ["chart", "clusters", "files", "generatorData", "repository"];

/** Whether this lacks an input without which there is little to check, and which the person could supply. */
export function isLacking(item: Finding | Unchecked): boolean {
  return essentials.includes(item.needs) || "chart" in item;
}

/** Sums a report up, as in "1 error, 2 warnings". */
export function verdictOf({ findings, unchecked, coverage, known }: Report): {
  text: string;
  tone: "error" | "warning" | "success" | "unchecked";
} {
  const count = (severity: string) => findings.filter((finding) => finding.severity === severity).length;
  const [errors, warnings, notes] = [count("error"), count("warning"), count("info")];
  const isPart = coverage.checked < coverage.total;
  const pass = isPart ? "Not all is checked" : known ? "No new problems" : "No problems found";
  const parts = [
    errors && counted(errors, "error"),
    warnings && counted(warnings, "warning"),
    !errors && !warnings && (unchecked.some(isLacking) ? "Something is missing" : pass),
    notes && counted(notes, "note"),
    unchecked.length && `${unchecked.length} unchecked`,
  ];
  const calm = unchecked.length || isPart ? "unchecked" : "success";
  return { text: parts.filter(Boolean).join(", "), tone: errors ? "error" : warnings ? "warning" : calm };
}

/** Says how much a report covers, and what it leaves out. Of a single deployment, the verdict says enough. */
export function Extent({ report, always }: { report: Report; always?: boolean }) {
  const { coverage } = report;
  const counts = always || coverage.total > 1;
  const more = [...(counts ? gapsOf(coverage) : []), ...leftOutOf(report)];
  if (!counts && more.length === 0) return null;
  return (
    <ul class="extent" aria-label="Coverage">
      {counts && <li class="covered">{covered(coverage)}</li>}
      {more.map((text) => (
        <li key={text}>{text}</li>
      ))}
    </ul>
  );
}

export function Findings(props: FindingsProps) {
  const { findings, unchecked } = props.report;
  const [shown, setShown] = useState(batch);
  const hidden = Math.max(0, findings.length - shown) + Math.max(0, unchecked.length - shown);
  return (
    <div class="findings">
      {findings.slice(0, shown).map((finding, index) => (
        <FindingCard key={`${index} ${finding.rule}`} {...props} finding={finding} isFirst={index === 0} />
      ))}
      {unchecked.slice(0, shown).map((item, index) => (
        <article key={index} class="finding tone-unchecked">
          <Icon name="unchecked" />
          <p class="message">Not checked: {prose(item.what)}</p>
          <p class="why">{prose(item.why.charAt(0).toUpperCase() + item.why.slice(1))}</p>
          {props.offers?.(item)}
        </article>
      ))}
      {hidden > 0 && (
        <button type="button" class="button more" onClick={() => setShown(shown + 4 * batch)}>
          Show more ({hidden} left)
        </button>
      )}
    </div>
  );
}

function FindingCard({
  finding,
  isFirst,
  canOpen,
  onOpen,
  onFix,
  preview,
  offers,
  onPick,
  report,
}: FindingsProps & { finding: Finding; isFirst: boolean }) {
  const { cause, trail, upstream, fix, suggestions = [], severity, deployments = [] } = finding;
  const opener = (at: Location) => (canOpen?.(at) === false ? undefined : () => onOpen(at, finding));
  return (
    <article class={`finding tone-${severity}`}>
      <Icon name={severity} />
      <header>
        <Place at={cause} onOpen={opener(cause)} />{" "}
        <span class="rule">
          {severity} · {finding.rule}
        </span>
      </header>
      <p class="message">{prose(finding.message)}</p>
      <Excerpt at={cause} />
      {deployments.length > 0 && (onPick || report.coverage.total > 1) && (
        <Affected ids={deployments} onPick={onPick} />
      )}
      {finding.unproved && <p class="why">Looking for a fix…</p>}
      {fix && <Remedy fix={fix} onFix={onFix} preview={preview} />}
      {suggestions.length > 0 && (
        <p class="why">
          {fix ? "Or, if you meant something else:" : "Only you can tell whether this is what you meant:"}
        </p>
      )}
      {suggestions.map((suggestion, index) => (
        <Remedy key={index} fix={suggestion} isGuess onFix={onFix} preview={preview} />
      ))}
      {offers?.(finding)}
      {trail.length > 0 && (
        <details open={isFirst}>
          <summary>Trail · {counted(trail.length, "step")}</summary>
          <ol class="trail">
            {trail.map((step, index) => (
              <li key={index}>
                <p>{prose(step.note)}</p>
                <Place at={step} onOpen={opener(step)} /> {step.rendered && <span class="rule">rendered</span>}
                <Excerpt at={step} />
              </li>
            ))}
          </ol>
        </details>
      )}
      {upstream && (
        <details open={isFirst}>
          <summary>What the real tool says</summary>
          <pre class="upstream">{upstream}</pre>
        </details>
      )}
    </article>
  );
}

const fewAffected = 3;

export function Affected({ ids, onPick }: Pick<FindingsProps, "onPick"> & { ids: string[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const isLong = ids.length > fewAffected + 1;
  return (
    <p class="affected">
      Affects
      {(isLong && !showsAll ? ids.slice(0, fewAffected) : ids).map((id) =>
        onPick ? (
          <button key={id} type="button" class="deployment" onClick={() => onPick(id)}>
            {id}
          </button>
        ) : (
          <span key={id} class="deployment">
            {id}
          </span>
        ),
      )}
      {isLong && (
        <button type="button" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `and ${ids.length - fewAffected} more`}
        </button>
      )}
    </p>
  );
}

/** A fix or a suggestion, with what it does to the objects. */
function Remedy({
  fix,
  isGuess,
  onFix,
  preview,
}: Pick<FindingsProps, "onFix" | "preview"> & { fix: Fix; isGuess?: boolean }) {
  const [previewing, setPreviewing] = useState(false);
  return (
    <div class="remedy">
      <div class="actions">
        <button
          type="button"
          class={isGuess ? "button" : "button primary"}
          disabled={!onFix}
          onClick={() => onFix?.(fix)}
        >
          <Icon name="wrench" />
          <span>
            {isGuess ? "Suggestion" : "Fix"}: {prose(fix.title)}
          </span>
        </button>
        {preview && (
          <button type="button" class="button" aria-expanded={previewing} onClick={() => setPreviewing(!previewing)}>
            Preview
          </button>
        )}
      </div>
      <p class="why">{prose(fix.effect)}</p>
      {previewing &&
        preview?.(fix).map(({ file, before, after }) => (
          <figure key={file} class="preview">
            <figcaption>{file}</figcaption>
            <LineDiff before={before} after={after} />
          </figure>
        ))}
    </div>
  );
}

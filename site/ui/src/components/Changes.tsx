import type { Cause, Difference, FieldChange, Location, ObjectChange, SharedChange } from "leadline";
import { useState } from "preact/hooks";
import { Affected } from "./Findings";
import { Icon } from "./Icon";
import { LineDiff } from "./LineDiff";
import { Place, placeName, prose } from "./Prose";
import "./components.css";

interface ChangesProps {
  difference: Difference;
  /** The folder by which the difference names the earlier files. */
  earlierRoot: string;
  canOpen(at: Location): boolean;
  onOpen(at: Location): void;
  /** Turns to one of the deployments that share a change. */
  onPick?(id: string): void;
}

const batch = 40;
const fewNames = 3;

function distinct(names: string[]): string[] {
  return [...new Set(names)];
}

function listed(names: string[]): string {
  const more = names.length - fewNames;
  return more > 1 ? `${names.slice(0, fewNames).join(", ")} and ${more} more` : names.join(", ");
}

/** What differs between two renderings: each change once, with its causes and the deployments that share it. */
export function Changes(props: ChangesProps) {
  const { changes, objects, unrendered, findings, unchecked } = props.difference;
  const [shown, setShown] = useState(batch);
  const isShared = !!props.onPick || distinct(objects.map(({ deployment }) => deployment)).length > 1;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus
    <div class="scroll changes" tabIndex={0}>
      {unrendered.map(({ files, deployments, why }, index) => (
        <article key={index} class="finding tone-warning">
          <Icon name="warning" />
          <p class="message">
            The effect of the change{files.length > 0 && ` to ${listed(files)}`} is not known: {prose(why)}.
          </p>
          {deployments.length > 0 && <Affected ids={deployments} onPick={props.onPick} />}
        </article>
      ))}
      {findings.map(({ cause, message }, index) => (
        <p key={index} class="why">
          Left out, as it does not render: {placeName(cause)}: {prose(message)}
        </p>
      ))}
      {changes.length + unrendered.length + findings.length === 0 && (
        <p class="empty">The output is the same as when it was pinned.</p>
      )}
      {changes.slice(0, shown).map((change, index) => (
        <Shared key={index} {...props} change={change} namesDeployments={isShared} />
      ))}
      {changes.length > shown && (
        <button type="button" class="button more" onClick={() => setShown(shown + 4 * batch)}>
          Show more ({changes.length - shown} left)
        </button>
      )}
      {unchecked.map(({ what, why }, index) => (
        <p key={index} class="why">
          Not compared: {prose(what)}. {prose(why)}
        </p>
      ))}
    </div>
  );
}

function Shared(props: ChangesProps & { change: SharedChange; namesDeployments: boolean }) {
  const { change, fields, causes } = props.change;
  const objects = props.change.objects.flatMap((at) => props.difference.objects[at] ?? []);
  const nameOf = ({ kind, name }: ObjectChange) => `${kind}/${name}`;
  const [first] = objects;
  const [isOpen, setOpen] = useState(false);
  return (
    <figure class="preview change">
      <figcaption>
        <span class={`badge ${change}`}>{change}</span> {listed(distinct(objects.map(nameOf)))}
      </figcaption>
      {props.namesDeployments && (
        <Affected ids={distinct(objects.map(({ deployment }) => deployment))} onPick={props.onPick} />
      )}
      <Causes {...props} causes={causes} />
      {fields.map((field) => (
        <div key={field.path} class="field-change">
          <header>
            <span class="place">{field.path}</span>
            <Causes {...props} causes={field.causes} />
          </header>
          <LineDiff {...sidesOf(field)} />
        </div>
      ))}
      {first && (
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>{objects.length > 1 ? `As YAML, for ${nameOf(first)} in ${first.deployment}` : "As YAML"}</summary>
          {isOpen && <LineDiff before={first.before} after={first.after} />}
        </details>
      )}
    </figure>
  );
}

/** A text shows as it is, unless only its type tells it from the other side, as with "80" and 80. */
function sidesOf({ change, before, after }: FieldChange) {
  const isPlain = [before, after].every((value) => value === null || (typeof value === "string" && value.trim()));
  const text = (value: unknown) => (isPlain ? String(value) : JSON.stringify(value, null, 2));
  return { before: change === "added" ? "" : text(before), after: change === "removed" ? "" : text(after) };
}

function Causes({ causes = [], earlierRoot, canOpen, onOpen }: ChangesProps & { causes?: Cause[] }) {
  if (causes.length === 0) return null;
  return (
    <p class="causes">
      from
      {causes.map((cause, index) => {
        const at = { ...cause, file: cause.file.replace(`${earlierRoot}/`, "") };
        return (
          <span key={index}>
            <Place at={at} onOpen={!cause.removed && canOpen(at) ? () => onOpen(at) : undefined} />
            {cause.removed && (
              <>
                , which was <code>{cause.excerpt?.split("\n")[0]?.trim()}</code>
              </>
            )}
          </span>
        );
      })}
    </p>
  );
}

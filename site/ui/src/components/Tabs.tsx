import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import "./components.css";

interface TabsProps<Id extends string> {
  label: string;
  tabs: Partial<Record<Id, string>>;
  current: Id;
  onChange(id: NoInfer<Id>): void;
  /** The content of the current tab. */
  children: ComponentChildren;
}

export function Tabs<Id extends string>({ label, tabs, current, onChange, children }: TabsProps<Id>) {
  const ids = Object.keys(tabs) as Id[];
  const list = useRef<HTMLDivElement>(null);
  // On a narrow screen, a tab that has just been added lies past the edge.
  useEffect(() => {
    list.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [current]);
  function move(event: KeyboardEvent) {
    const at = ids.indexOf(current);
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % ids.length, Home: 0, End: -1 }[event.key];
    const id = next === undefined ? undefined : ids.at(next);
    if (!id) return;
    event.preventDefault();
    onChange(id);
    document.getElementById(`tab-${id}`)?.focus();
  }
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} ref={list} onKeyDown={move}>
        {ids.map((id) => (
          <button
            key={id}
            id={`tab-${id}`}
            type="button"
            role="tab"
            aria-selected={id === current}
            tabIndex={id === current ? 0 : -1}
            onClick={() => onChange(id)}
          >
            {tabs[id]}
          </button>
        ))}
      </div>
      <div class="result" role="tabpanel" aria-labelledby={`tab-${current}`}>
        {children}
      </div>
    </>
  );
}

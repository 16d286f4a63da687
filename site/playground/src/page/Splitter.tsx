interface SplitterProps {
  label: string;
  /** The direction in which it moves. */
  axis: "x" | "y";
  /** The percentage of its parent that lies before it. */
  share: number;
  onChange(share: number): void;
}

const [least, most] = [15, 85];

export function Splitter({ label, axis, share, onChange }: SplitterProps) {
  const set = (next: number) => onChange(Math.max(least, Math.min(most, Math.round(next * 10) / 10)));
  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent) {
    const bar = currentTarget as HTMLElement;
    const box = bar.parentElement?.getBoundingClientRect();
    if (!box || !bar.hasPointerCapture(pointerId)) return;
    set(100 * (axis === "x" ? (clientX - box.left) / box.width : (clientY - box.top) / box.height));
  }
  function nudge({ key }: KeyboardEvent) {
    const step = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 }[key];
    if (step) set(share + step);
  }
  return (
    <hr
      class={`splitter ${axis}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={axis === "x" ? "vertical" : "horizontal"}
      aria-valuenow={share}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={nudge}
    />
  );
}

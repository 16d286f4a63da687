import { signal } from "@preact/signals";

export interface Notice {
  /** Names stand in backticks. */
  text: string;
  problem?: boolean;
  action?: { label: string; run(): void };
}

export const notice = signal<Notice | undefined>(undefined);

/** Plain news goes by itself. A problem or an offer stays until it is dismissed or replaced. */
export function tell(next: Notice) {
  notice.value = next;
  if (next.problem || next.action) return;
  setTimeout(() => {
    if (notice.value === next) notice.value = undefined;
  }, 6000);
}

export function complain(what: string, reason: unknown) {
  tell({ text: `${what} ${reason instanceof Error ? reason.message : String(reason)}`, problem: true });
}

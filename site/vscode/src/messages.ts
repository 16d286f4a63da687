// What the preview's host and its webview tell each other.
import type { Explanation, Fix, Location, Output, Report, Values } from "leadline";

export type Tab = "output" | "values" | "parameters" | "findings";

export interface Shown {
  /** The ways in which the file is used, of which one is shown. */
  titles: string[];
  chosen: number;
  generation: number;
  result: { report: Report; outputs: Output[]; values?: Values } | { failure: string };
}

export interface Spotlight {
  lit: Pick<Location, "file" | "line">[];
  explanation?: Explanation;
}

export type ToWebview = ({ type: "show" } & Shown) | ({ type: "light" } & Spotlight);

export type ToHost =
  /** Sent at the start too, and the host answers with what to show. */
  | { type: "tab"; tab: Tab }
  | { type: "choose"; index: number }
  | { type: "trace"; source: string; line: number }
  | { type: "open"; at: Location }
  | { type: "fix"; fix: Fix; generation: number };

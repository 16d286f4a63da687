import { signal } from "@preact/signals";
import { isRecord } from "../formats/work";

const defaults = {
  theme: "system" as "system" | "light" | "dark",
  whitespace: true,
  /** The shares, in percent, of the editors against the results and of the upper editor against the lower. */
  columns: 50,
  rows: 58,
  /** The share that findings leave to the results above them. */
  results: 38,
};

type Preferences = typeof defaults;

const key = "leadline.preferences";

function load(): Preferences {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
    if (!isRecord(stored) || stored.version !== 1) return defaults;
    const share = (value: unknown, otherwise: number) =>
      typeof value === "number" && value > 0 && value < 100 ? value : otherwise;
    return {
      theme: stored.theme === "light" || stored.theme === "dark" ? stored.theme : "system",
      whitespace: stored.whitespace !== false,
      columns: share(stored.columns, defaults.columns),
      results: share(stored.results, defaults.results),
      rows: share(stored.rows, defaults.rows),
    };
  } catch {
    return defaults;
  }
}

export const preferences = signal(load());

export function prefer(change: Partial<Preferences>) {
  preferences.value = { ...preferences.value, ...change };
  try {
    localStorage.setItem(key, JSON.stringify({ version: 1, ...preferences.value }));
  } catch {
    // They still hold for this visit. That storage is unusable is said once, when the work cannot be saved.
  }
}

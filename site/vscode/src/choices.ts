// The stored form of the setting leadline.valuesFiles.

/** The chart of each values file, or null for a file to leave alone. */
export type Choices = Map<string, string | null>;

const version = 1;

/** Refuses what it does not understand, so that it is never written over. */
export function readChoices(stored: unknown): Choices {
  const { version: found = version, charts = {} } = (stored ?? {}) as { version?: unknown; charts?: unknown };
  if (typeof found === "number" && found > version) {
    throw new Error("The setting `leadline.valuesFiles` was written by a newer leadline. Update the extension.");
  }
  const entries = isMap(charts) ? Object.entries(charts) : undefined;
  const isChoice = ([, chart]: [string, unknown]) => chart === null || typeof chart === "string";
  if (!isMap(stored ?? {}) || found !== version || !entries?.every(isChoice)) {
    throw new Error(
      'The setting `leadline.valuesFiles` must read like `{"version": 1, "charts": {"prod.yaml": "web"}}`.',
    );
  }
  return new Map(entries);
}

export function writeChoices(choices: Choices): object {
  return { version, charts: Object.fromEntries([...choices].sort(([a], [b]) => (a < b ? -1 : 1))) };
}

function isMap(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

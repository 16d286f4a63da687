import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Engine } from "leadline";

/** Starts the npm package, which lies beside the bundle as it is published, in a thread of its own. */
export async function startEngine(folder: string): Promise<Engine> {
  const place = pathToFileURL(join(__dirname, "engine", "index.js")).href;
  const { createEngine }: typeof import("leadline") = await import(/* @vite-ignore */ place);
  return createEngine({ folder });
}

export function messageOf(reason: unknown): string {
  return reason instanceof Error ? reason.message : String(reason);
}

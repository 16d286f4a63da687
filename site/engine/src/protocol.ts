// The messages between the client and its worker. The client sends one order at a time, and each gets one answer,
// which may follow some that only hold `progress`.
import type { ErrorCode } from "./error.js";

export type Writes = Map<string, string | Uint8Array | null>;

export type Task =
  { type: "call"; method: string; input: string; tellsProgress?: boolean } | { type: "read"; name: string };

/** Writes travel with the next task, which saves a round trip on each keystroke. */
export type Order =
  { type: "start"; module: WebAssembly.Module; folder?: string; cache?: string } | (Task & { writes: Writes });

export interface Answer {
  result?: unknown;
  progress?: [done: number, total: number];
  /** The paths on disk that the order was the first to look at. */
  read?: string[];
  /** `kustomize` asks for the second wasm build. After `crashed`, the wasm's state is beyond use. */
  error?: { code: ErrorCode | "kustomize" | "crashed"; message: string };
}

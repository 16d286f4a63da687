/**
 * - `request`: the request cannot be run, as where it names a file that was not written.
 * - `load`: the wasm or the worker could not be loaded.
 * - `stopped`, `closed`: `stop` or `close` ended the call.
 * - `internal`: a bug, or more memory or stack than the host gives.
 */
export type ErrorCode = "request" | "load" | "stopped" | "closed" | "internal";

/** Why a call gave no result. A mistake in the files is never an error, but a finding. Only `closed` is final. */
export class EngineError extends Error {
  override readonly name = "EngineError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function messageOf(reason: unknown): string {
  return reason instanceof Error ? reason.message : String(reason);
}

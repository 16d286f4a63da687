// Proves the fixes of a repository apart from all checks, since that can take minutes.
import type { Report, Request } from "leadline";
import { type Subject, since } from "./base";
import { ask, halt, proofEngine } from "./engine";

/** How long outdated proofs may go on. To end them costs all the work that the engine has kept. */
const grace = 1000;

/** Settles once the last proofs have. It is unset while the engine holds nothing. */
let idle: Promise<unknown> | undefined;

export function stopProofs() {
  if (idle) halt(proofEngine);
  idle = undefined;
}

/** Gives nothing if `interruption` comes first. */
export async function proveApart(
  { files, base }: Subject,
  request: Request,
  interruption: Promise<undefined>,
): Promise<Report | undefined> {
  if (idle && !(await Promise.race([idle, interruption]))) return undefined;
  const proofs = ask(files, (core) => core.check(since(core, base, request)), proofEngine);
  idle = Promise.allSettled([proofs]);
  const report = await Promise.race([proofs, interruption]);
  if (!report) {
    const timer = setTimeout(stopProofs, grace);
    void idle?.then(() => clearTimeout(timer));
  }
  return report;
}

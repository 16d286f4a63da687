import { useEffect, useState } from "preact/hooks";

export interface Answer<T> {
  value?: T;
  error?: string;
}

/** Asks again whenever the inputs change. The last answer stays until the next one comes, so that nothing flickers. */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let current = true;
    Promise.resolve(ask()).then(
      (value) => current && setAnswer({ value }),
      (reason) => current && setAnswer({ error: reason instanceof Error ? reason.message : String(reason) }),
    );
    return () => {
      current = false;
    };
  }, inputs);
  return answer;
}

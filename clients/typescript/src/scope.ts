import { Code } from "@connectrpc/connect";
import { closedError, MeydanError } from "./errors.js";

/** A stretch of work that can be cut short, by the app's signal or through the set that it is in. */
export class Scope {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  constructor(
    private readonly siblings: Set<Scope>,
    private readonly outer: AbortSignal | undefined,
  ) {
    siblings.add(this);
    outer?.addEventListener("abort", this.end);
  }

  readonly end = (): void => {
    this.siblings.delete(this);
    this.outer?.removeEventListener("abort", this.end);
    this.#controller.abort();
  };

  /** Settles as `work` does, unless the time or the scope ends first. */
  within<T>(limitMs: number, work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const timeOut = (): void => fail(new MeydanError("UNREACHABLE", Code.DeadlineExceeded, `no answer in ${limitMs} ms`));
      const timer = setTimeout(timeOut, limitMs);
      const cancel = (): void => fail(closedError());
      const tidy = (): void => {
        clearTimeout(timer);
        this.signal.removeEventListener("abort", cancel);
      };
      const fail = (error: unknown): void => {
        tidy();
        reject(error);
      };
      work.then(resolve, reject).finally(tidy);
      this.signal.addEventListener("abort", cancel);
      if (this.signal.aborted) cancel();
    });
  }

  /** Returns when the scope ends, which it does by itself after `ms`, if that is given. */
  rest(ms?: number): Promise<void> {
    const timer = ms === undefined ? undefined : setTimeout(this.end, ms);
    return new Promise<void>((resolve) => this.signal.addEventListener("abort", () => resolve())).finally(() => clearTimeout(timer));
  }
}

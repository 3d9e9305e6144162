import { Code } from "@connectrpc/connect";
import { MeydanError } from "./errors.js";

/** A token, or a function that gets one. That is called at first, and again whenever the service refuses the last. */
export type TokenSource = string | (() => string | Promise<string>);

/** Calls that need a token at the same time share one fetch. */
export class Tokens {
  #current: Promise<string> | undefined;

  constructor(private readonly source: TokenSource) {}

  get canRenew(): boolean {
    return typeof this.source === "function";
  }

  current(): Promise<string> {
    return (this.#current ??= this.#fetch());
  }

  discard(used: Promise<string>): void {
    if (this.#current === used) this.#current = undefined;
  }

  async #fetch(): Promise<string> {
    let token: string;
    try {
      token = (typeof this.source === "string" ? this.source : await this.source()).trim();
    } catch (cause) {
      throw new MeydanError("NO_TOKEN", Code.Unauthenticated, "the token callback failed", { cause });
    }
    // `Headers` would refuse it too, but would quote it.
    if (!/^[!-~]+$/.test(token)) throw new MeydanError("BAD_TOKEN", Code.Unauthenticated, "the token is no JWT");
    return token;
  }
}

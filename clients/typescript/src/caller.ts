// Makes calls and keeps streams open, through whatever another try can mend.

import { Code, type Transport } from "@connectrpc/connect";
import { Backoff } from "./backoff.js";
import { closedError, leavesOutcomeUnknown, mayPass, MeydanError, rulesOutEarlierTries, toMeydanError } from "./errors.js";
import { type Link, Links } from "./links.js";
import { type CallOptions, type ClientOptions, limitsOf } from "./options.js";
import { Scope } from "./scope.js";
import { Tokens } from "./tokens.js";

/** A stream that fails sooner than this goes on with the same run of failures. */
const STEADY_STREAM_MS = 1000;

export type Connection = "live" | "reconnecting" | "asleep" | "closed";

type Send<T> = (transport: Transport, options: { signal: AbortSignal; headers: Headers; timeoutMs?: number }) => T;

export type StreamItem<T> = { message: T; isFirst: boolean } | { message?: undefined; connection: Connection; error?: MeydanError };

interface CallLimits {
  patienceMs?: number;
  firstTryMs?: number;
  extraMs?: number;
  /** Once maintenance has refused the call, this takes the place of its patience. The replicas may be stopped meanwhile. */
  isStillWanted?: () => boolean;
}

export class Caller {
  readonly limits: ReturnType<typeof limitsOf>;
  readonly #links: Links;
  readonly #tokens: Tokens | undefined;
  readonly #onRetry: ClientOptions["onRetry"];
  readonly #calls = new Set<Scope>();
  readonly #streams = new Set<Scope>();
  #isAsleep = false;
  #isClosed = false;

  constructor(dial: () => Link, options: ClientOptions) {
    this.limits = limitsOf(options);
    this.#links = new Links(dial);
    this.#tokens = options.token === undefined ? undefined : new Tokens(options.token);
    this.#onRetry = options.onRetry;
  }

  /** `send` must make the very same request each time. */
  async call<T>(send: Send<Promise<T>>, options: CallOptions & CallLimits = {}): Promise<T> {
    const { signal, patienceMs = this.limits.patienceMs, firstTryMs = Infinity, extraMs = 0 } = options;
    let backoff = new Backoff();
    let mayHaveHappened = false;
    let isStillWanted: (() => boolean) | undefined;
    for (;;) {
      let scope: Scope | undefined, link: Link | undefined, token: Promise<string> | undefined, error: MeydanError;
      try {
        scope = this.#enter(this.#calls, signal);
        token = this.#tokens?.current();
        const headers = await this.#headers(scope, token);
        const timeoutMs = backoff.limitOfTry(firstTryMs, this.limits.callTimeoutMs + extraMs);
        link = this.#links.borrow();
        return await scope.within(timeoutMs, send(link.transport, { signal: scope.signal, headers, timeoutMs }));
      } catch (failure) {
        error = scope?.signal.aborted ? this.#whyCutShort(signal) : this.#learnFrom(failure, link, token);
        mayHaveHappened ||= link !== undefined && leavesOutcomeUnknown(error);
      } finally {
        this.#leave(scope, link);
      }
      // The pauses stay short, since the clock runs again as soon as it is over.
      if (error.reason === "MAINTENANCE" && options.isStillWanted) [backoff, isStillWanted] = [new Backoff(), options.isStillWanted];
      const pauseMs = this.#pauseAfter(error, backoff, isStillWanted ? (isStillWanted() ? Infinity : 0) : patienceMs);
      if (pauseMs === undefined) {
        error.isOutcomeUnknown = mayHaveHappened && !rulesOutEarlierTries(error);
        throw error;
      }
      if (!this.#isOver(signal)) await this.#enter(this.#calls, signal).rest(pauseMs);
    }
  }

  /**
   * Opens the stream again whenever it ends, so the reader leaves once it has all that it wants.
   * It returns when the signal or the client closes it. A game's clock may cut its waits down to `quickLimitMs`.
   */
  async *stream<T>(
    open: Send<AsyncIterable<T>>,
    signal: AbortSignal | undefined,
    patienceMs: () => number,
    quickLimitMs: () => number = () => Infinity,
  ): AsyncGenerator<StreamItem<T>> {
    let backoff = new Backoff();
    while (!this.#isOver(signal)) {
      if (this.#isAsleep) {
        yield { connection: "asleep" };
        while (this.#isAsleep && !this.#isOver(signal)) await this.#enter(this.#streams, signal).rest();
        backoff = new Backoff();
        yield { connection: "reconnecting" };
        continue;
      }
      const scope = this.#enter(this.#streams, signal);
      const token = this.#tokens?.current();
      let link: Link | undefined, openedAt: number | undefined, error: MeydanError;
      try {
        const headers = await this.#headers(scope, token);
        link = this.#links.borrow();
        const messages = open(link.transport, { signal: scope.signal, headers })[Symbol.asyncIterator]();
        for (let isFirst = true; ; isFirst = false) {
          const limitMs = isFirst ? backoff.limitOfTry(quickLimitMs(), this.limits.callTimeoutMs) : Math.min(quickLimitMs(), this.limits.silenceMs);
          const next = await scope.within(limitMs, messages.next());
          if (next.done) throw new MeydanError("UNREACHABLE", Code.Unavailable, "the stream ended early");
          openedAt ??= performance.now();
          yield { message: next.value, isFirst };
        }
      } catch (failure) {
        if (scope.signal.aborted) continue;
        error = this.#learnFrom(failure, link, token);
      } finally {
        this.#leave(scope, link);
        if (openedAt !== undefined && performance.now() - openedAt >= STEADY_STREAM_MS) backoff = new Backoff();
      }
      const pauseMs = this.#pauseAfter(error, backoff, patienceMs());
      if (pauseMs === undefined) throw error;
      yield { connection: "reconnecting", error };
      if (!this.#isOver(signal)) await this.#enter(this.#streams, signal).rest(pauseMs);
    }
  }

  sleep(): void {
    this.#isAsleep = true;
    this.#interrupt(this.#streams);
  }

  wake(): void {
    this.#isAsleep = false;
    this.#interrupt([...this.#streams, ...this.#calls]);
  }

  get isAsleep(): boolean {
    return this.#isAsleep;
  }

  close(): void {
    this.#isClosed = true;
    this.#interrupt([...this.#streams, ...this.#calls]);
  }

  #interrupt(scopes: Iterable<Scope>): void {
    for (const scope of [...scopes]) scope.end();
    this.#links.retire();
  }

  #isOver(signal: AbortSignal | undefined): boolean {
    return this.#isClosed || signal?.aborted === true;
  }

  #whyCutShort(signal: AbortSignal | undefined): MeydanError {
    return this.#isOver(signal) ? closedError() : new MeydanError("UNREACHABLE", Code.Canceled, "the connection was replaced");
  }

  #enter(scopes: Set<Scope>, signal: AbortSignal | undefined): Scope {
    if (this.#isOver(signal)) throw closedError();
    return new Scope(scopes, signal);
  }

  #leave(scope: Scope | undefined, link: Link | undefined): void {
    scope?.end();
    if (link) this.#links.giveBack(link);
    if (this.#isClosed) this.#links.retire();
  }

  async #headers(scope: Scope, token: Promise<string> | undefined): Promise<Headers> {
    if (!token) return new Headers();
    try {
      return new Headers({ authorization: `Bearer ${await scope.within(this.limits.callTimeoutMs, token)}` });
    } catch (failure) {
      const isLate = failure instanceof MeydanError && failure.code === Code.DeadlineExceeded;
      throw isLate ? new MeydanError("NO_TOKEN", Code.Unauthenticated, "the token callback gave no answer in time") : failure;
    }
  }

  /** A connection or a token that has failed is not used again. */
  #learnFrom(failure: unknown, link: Link | undefined, token: Promise<string> | undefined): MeydanError {
    const error = toMeydanError(failure);
    if (link && ["UNREACHABLE", "SHUTTING_DOWN"].includes(error.reason)) this.#links.retire(link);
    if (token && error.code === Code.Unauthenticated) this.#tokens?.discard(token);
    return error;
  }

  /** Undefined if there is to be no other try. */
  #pauseAfter(error: MeydanError, backoff: Backoff, patienceMs: number): number | undefined {
    const isRefusedToken = error.code === Code.Unauthenticated && error.reason !== "NO_TOKEN";
    const isRenewable = isRefusedToken && this.#tokens?.canRenew && (error.reason === "TOKEN_EXPIRED" || !backoff.hasRenewed);
    backoff.hasRenewed ||= isRefusedToken;
    const pauseMs = isRenewable || mayPass(error) ? backoff.pauseAfter(error, patienceMs) : undefined;
    if (pauseMs !== undefined) this.#onRetry?.(error);
    return pauseMs;
  }
}

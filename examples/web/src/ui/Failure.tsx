import { MeydanError } from "meydan-client";
import type { JSX } from "preact";
import { START } from "../address";
import { ClubError } from "../club";
import { words } from "../words";

/** The servers' own messages are in English, so only their reasons are shown. */
export function failureText(error: unknown): string {
  const reason = error instanceof MeydanError || error instanceof ClubError ? error.reason : "UNSPECIFIED";
  return words.failures[reason] ?? words.failed(reason);
}

/** Takes the place of a page that cannot be shown. */
export function Failure({ error }: { error: unknown }): JSX.Element {
  return (
    <section class="card narrow">
      <p class="lead" role="alert">
        {failureText(error)}
      </p>
      <a class="button primary" href={START}>
        {words.toStart}
      </a>
    </section>
  );
}

/** Under a form: why its action is slow, or has failed. */
export function Problem({ error, isSlow }: { error: unknown; isSlow?: boolean }): JSX.Element {
  return (
    <p class="problem" role="alert">
      {isSlow ? words.stillConnecting : error !== undefined && failureText(error)}
    </p>
  );
}

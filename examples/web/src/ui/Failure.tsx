import { MeydanError } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { reloadWithToken } from "../client";
import { recall, remember } from "../device";
import { words } from "../words";
import { Field, Form, tidyName } from "./fields";

/** Without a `#` the page loads anew, which also restarts a list that has failed. */
const START = location.origin + location.pathname;

export function failureText(error: unknown): string {
  if (!(error instanceof MeydanError)) return words.failed(String(error));
  return words.failures[error.reason] ?? words.failed(error.message);
}

export function needsToken(error: unknown): boolean {
  return error instanceof MeydanError && ["BAD_TOKEN", "TOKEN_EXPIRED", "FORBIDDEN"].includes(error.reason);
}

/** Takes the place of a page that cannot be shown. */
export function Failure({ error }: { error: unknown }): JSX.Element {
  return (
    <section class="card narrow">
      <p class="lead" role="alert">
        {failureText(error)}
      </p>
      {needsToken(error) ? (
        <TokenForm />
      ) : (
        <a class="button primary" href={START}>
          {words.toStart}
        </a>
      )}
    </section>
  );
}

function TokenForm(): JSX.Element {
  const [name, setName] = useState(recall("player"));
  const [token, setToken] = useState("");
  const submit = (): void => {
    remember("player", tidyName(name));
    reloadWithToken(token);
  };
  return (
    <Form onSubmit={submit}>
      <p class="muted">{words.aboutTokens}</p>
      <Field label={words.yourName} value={name} onChange={setName} />
      <Field label={words.token} value={token} onChange={setToken} isSecret />
      <button class="primary">{words.proceed}</button>
    </Form>
  );
}

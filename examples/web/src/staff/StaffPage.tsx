// For a support desk. The service judges every call, and the page only leaves out what would be refused.

import { timestampDate } from "@bufbuild/protobuf/wkt";
import { type GetOverviewResponse, MeydanError } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../address";
import { Button } from "../ui/buttons";
import { Failure, failureText } from "../ui/Failure";
import { Field, Form } from "../ui/fields";
import { useAnswer } from "../ui/useAnswer";
import { language, words } from "../words";
import { client, reloadWithToken } from "./client";
import { Inspection } from "./Inspection";
import { Search } from "./Search";

export function StaffPage({ game }: { game: { name: string; uid?: string } | undefined }): JSX.Element {
  const [refreshes, setRefreshes] = useState(0);
  const overview = useAnswer((signal) => client.operator.getOverview({}, { signal }), [refreshes]);
  const isArbiter = useAnswer(mayArbitrate, []).answer ?? false;
  if (needsToken(overview.error)) return <SignIn error={overview.error} />;
  if (overview.error) return <Failure error={overview.error} />;
  return (
    <div class="lists staff">
      <div class="title">
        <h2>
          <a href={linkTo({ page: "staff" })}>{words.staff.title}</a>
        </h2>
        <Button onPress={() => setRefreshes(refreshes + 1)}>{words.staff.refresh}</Button>
      </div>
      <p role="status">{overview.answer && summaryOf(overview.answer)}</p>
      {overview.answer && game && <Inspection key={`${game.name} ${game.uid}`} name={game.name} uid={game.uid} isArbiter={isArbiter} refreshes={refreshes} />}
      {overview.answer && <Search isHidden={game !== undefined} refreshes={refreshes} />}
    </div>
  );
}

function needsToken(error: unknown): boolean {
  return error instanceof MeydanError && ["BAD_TOKEN", "TOKEN_EXPIRED", "FORBIDDEN"].includes(error.reason);
}

/** Only the service knows what a token's claims mean. It checks the caller's roles before it finds that no game is named. */
function mayArbitrate(signal: AbortSignal): Promise<boolean> {
  const isForLackOfGame = (error: unknown): boolean => error instanceof MeydanError && error.reason === "INVALID_FIELD";
  return client.arbiter.resumeGame({}, { signal }).then(() => true, isForLackOfGame);
}

function summaryOf({ runningGames, maintenance }: GetOverviewResponse): string {
  const until = maintenance?.until && timestampDate(maintenance.until).toLocaleString(language);
  return `${words.staff.running(Number(runningGames))} ${maintenance ? words.staff.maintenance(until) : ""}`.trim();
}

function SignIn({ error }: { error: unknown }): JSX.Element {
  const [token, setToken] = useState("");
  return (
    <section class="card narrow">
      <p class="lead" role="alert">
        {failureText(error)}
      </p>
      <Form onSubmit={() => reloadWithToken(token.trim())}>
        <p class="muted">{words.staff.aboutTokens}</p>
        <Field label={words.staff.token} value={token} onChange={setToken} isSecret />
        <button class="primary">{words.proceed}</button>
      </Form>
    </section>
  );
}

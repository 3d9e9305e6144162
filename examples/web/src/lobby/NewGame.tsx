import { Leftover } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { goToGame } from "../address";
import { client } from "../client";
import { recall, remember } from "../device";
import { KINDS } from "../games";
import type { GameName } from "../games/kind";
import { RulesDialog } from "../games/RulesDialog";
import { botName } from "../seats";
import { useSender } from "../ui/useSender";
import { Button } from "../ui/buttons";
import { Failure, failureText, needsToken } from "../ui/Failure";
import { Choices, Field, Form, problemWithGroup, problemWithName, tidyName } from "../ui/fields";
import { words } from "../words";
import { CLOCKS, namedSeats, OPPONENTS, requestFor, type Terms, USUAL_TERMS } from "./terms";

const GAMES = Object.keys(KINDS) as GameName[];
const CLOCK_NAMES = Object.keys(CLOCKS) as Terms["clock"][];

/** A name is a player's id, so no two devices may start with the same one. */
function guestName(): string {
  return `${words.guest} ${10_000 + Math.floor(Math.random() * 90_000)}`;
}

function problemWithSeat(terms: Terms, seat: number): string | undefined {
  const nameOf = (number: number): string => terms.names[number - 1] ?? "";
  if (seat > 2 && nameOf(seat) === "") return undefined;
  const isTaken = namedSeats(terms).some((other) => other < seat && nameOf(other) === nameOf(seat));
  return problemWithName(nameOf(seat)) ?? (isTaken ? words.nameTaken : undefined);
}

export function NewGame({ player }: { player: string }): JSX.Element {
  const [typed, setTyped] = useState<Terms>(() => ({ ...USUAL_TERMS, names: USUAL_TERMS.names.with(0, player || guestName()) }));
  const set = <Key extends keyof Terms>(key: Key) => (value: Terms[Key]) => setTyped((last) => ({ ...last, [key]: value }));
  const terms = { ...typed, names: typed.names.map(tidyName), group: typed.group.trim() };
  const groupProblem = terms.group ? problemWithGroup(terms.group) : undefined;
  const [hasTried, setHasTried] = useState(false);
  const [isReadingRules, setIsReadingRules] = useState(false);
  const sender = useSender();

  const create = async (): Promise<void> => {
    const hasOpened = await goToGame(client.games.createGame(requestFor(terms)).then(({ game }) => game?.gameId ?? ""));
    // In another game, a new name would mean another seat.
    if (hasOpened || !recall("player")) remember("player", terms.names[0] ?? "");
  };
  const submit = (): void => {
    setHasTried(true);
    if (!groupProblem && !namedSeats(terms).some((seat) => problemWithSeat(terms, seat))) sender.send(create);
  };
  const about = (game: GameName): JSX.Element => (
    <>
      <b>{KINDS[game].title}</b>
      <small>{words[game].about}</small>
    </>
  );

  if (needsToken(sender.error)) return <Failure error={sender.error} />;
  return (
    <section class="card narrow">
      <h2>{player ? words.newGame : words.tagline}</h2>
      <Form onSubmit={submit}>
        <Choices legend={words.game} options={GAMES} chosen={terms.game} onChoose={set("game")} labelOf={about} />
        <Choices legend={words.opponent} options={OPPONENTS} chosen={terms.opponent} onChoose={set("opponent")} labelOf={(opponent) => (opponent === "friend" ? words.friend : botName(opponent))} />
        {terms.game === "kos" && (
          <label class="check">
            <input type="checkbox" checked={terms.hasTeams} onChange={() => set("hasTeams")(!terms.hasTeams)} />
            {words.kos.teams}
          </label>
        )}
        {namedSeats(terms).map((seat) => (
          <Field
            key={seat}
            label={words.nameOfSeat[seat - 1] ?? ""}
            value={typed.names[seat - 1] ?? ""}
            onChange={(name) => set("names")(typed.names.with(seat - 1, name))}
            problem={hasTried ? problemWithSeat(terms, seat) : undefined}
          />
        ))}
        <details open={(hasTried && groupProblem !== undefined) || undefined}>
          <summary>{words[terms.game].moreOptions}</summary>
          <Choices legend={words.clock} options={CLOCK_NAMES} chosen={terms.clock} onChoose={set("clock")} labelOf={(clock) => words.clocks[clock]} />
          <p class="muted">{words.aboutClocks[terms.clock]}</p>
          {terms.game === "mangala" && (
            <>
              <Choices legend={words.mangala.sets} options={[1, 3, 5]} chosen={terms.sets} onChoose={set("sets")} labelOf={words.mangala.setCount} />
              <Choices
                legend={words.mangala.leftovers}
                options={[Leftover.OWNER, Leftover.EMPTY_SIDE]}
                chosen={terms.leftover}
                onChoose={set("leftover")}
                labelOf={(leftover) => (leftover === Leftover.OWNER ? words.mangala.toOwner : words.mangala.toEmptySide)}
              />
            </>
          )}
          <Field label={words.optionalGroup} value={typed.group} onChange={set("group")} problem={hasTried ? groupProblem : undefined} />
        </details>
        <button class="primary" aria-disabled={sender.isSending}>
          {words.start}
        </button>
        <p class="problem" role="alert">
          {sender.isSlow && words.stillConnecting}
          {sender.error !== undefined && failureText(sender.error)}
        </p>
      </Form>
      <Button class="quiet" onPress={() => setIsReadingRules(true)}>
        {words.rulesOf(KINDS[terms.game].title)}
      </Button>
      {isReadingRules && <RulesDialog kind={KINDS[terms.game]} onClose={() => setIsReadingRules(false)} />}
    </section>
  );
}

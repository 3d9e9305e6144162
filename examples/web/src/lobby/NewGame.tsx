import { Leftover } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { goWhenReady, type Place } from "../address";
import { ask, CLOCKS, type GameName, GAMES } from "../club";
import { useDraft } from "../device";
import { KINDS } from "../games";
import { RulesDialog } from "../games/RulesDialog";
import { botName } from "../seats";
import { Button } from "../ui/buttons";
import { Problem } from "../ui/Failure";
import { Check, Choices, Field, Form, problemWithGroup, problemWithName } from "../ui/fields";
import { useSender } from "../ui/useSender";
import type { Visitor } from "../useVisitor";
import { words } from "../words";
import { type Choice, OPPONENTS, placeOf, termsOf, USUAL_CHOICE } from "./terms";

export function NewGame({ visitor }: { visitor: Visitor }): JSX.Element {
  const [choice, setChoice] = useDraft("game", USUAL_CHOICE);
  const set = <Key extends keyof Choice>(key: Key) => (value: Choice[Key]) => setChoice((last) => ({ ...last, [key]: value }));
  const [hasTried, setHasTried] = useState(false);
  const [isReadingRules, setIsReadingRules] = useState(false);
  const sender = useSender();

  const terms = termsOf(choice);
  const isRated = choice.opponent === "anyone";
  const name = choice.name ?? visitor.suggestedName;
  const nameProblem = problemWithName(name);
  const groupProblem = terms.group && !isRated ? problemWithGroup(terms.group) : undefined;
  const start = async (): Promise<Place> => {
    await visitor.rename(choice.name);
    return isRated ? { page: "quick", name: choice.game } : placeOf(await ask("invite", terms));
  };
  const submit = (): void => {
    setHasTried(true);
    if (groupProblem) set("showsMore")(true);
    else if (!nameProblem) sender.send(() => goWhenReady(start()));
  };
  const hasFriends = terms.others.includes("friend");
  const hasPartners = hasFriends && terms.others.length > 1 && terms.clock !== "none";
  const aboutClock = hasPartners ? words.aboutPartnersClock(terms.clock === "day") : words.aboutClocks[terms.clock];
  const about = (game: GameName): JSX.Element => (
    <>
      <b>{KINDS[game].title}</b>
      <small>{words[game].about}</small>
    </>
  );

  return (
    <section class="card narrow">
      <h2>{visitor.name ? words.newGame : words.tagline}</h2>
      <Form onSubmit={submit}>
        <Choices legend={words.game} options={GAMES} chosen={choice.game} onChoose={set("game")} labelOf={about} />
        <Choices legend={words.opponent} options={OPPONENTS} chosen={choice.opponent} onChoose={set("opponent")} labelOf={(opponent) => (typeof opponent === "number" ? botName(opponent) : words[opponent])} />
        {isRated && <p class="muted">{words[choice.game].aboutRated}</p>}
        {choice.game === "kos" && !isRated && (
          <div>
            <Check label={words.kos.teams} isChecked={choice.hasTeams} onChange={set("hasTeams")} />
            {choice.hasTeams && <Check label={words.kos.myPartnerIsAFriend} isChecked={choice.isMyPartnerAFriend} onChange={set("isMyPartnerAFriend")} />}
            {choice.hasTeams && choice.opponent === "friend" && <Check label={words.kos.theirPartnerIsAFriend} isChecked={choice.isTheirPartnerAFriend} onChange={set("isTheirPartnerAFriend")} />}
          </div>
        )}
        {!isRated && hasFriends && terms.clock !== "day" && <p class="muted">{words.aboutOneSitting}</p>}
        <Field label={words.yourName} value={name} onChange={set("name")} problem={hasTried ? nameProblem : undefined} />
        <details hidden={isRated} open={choice.showsMore} onToggle={({ currentTarget }) => set("showsMore")(currentTarget.open)}>
          <summary>{words[choice.game].moreOptions}</summary>
          <Choices legend={words.clock} options={CLOCKS} chosen={choice.clock} onChoose={set("clock")} labelOf={(clock) => words.clocks[clock]} />
          <p class="muted">{aboutClock}</p>
          {choice.game === "mangala" && (
            <>
              <Choices legend={words.mangala.sets} options={[1, 3, 5]} chosen={choice.sets} onChoose={set("sets")} labelOf={words.mangala.setCount} />
              <Choices
                legend={words.mangala.leftovers}
                options={[Leftover.OWNER, Leftover.EMPTY_SIDE]}
                chosen={choice.leftover}
                onChoose={set("leftover")}
                labelOf={(leftover) => (leftover === Leftover.OWNER ? words.mangala.toOwner : words.mangala.toEmptySide)}
              />
            </>
          )}
          <Field label={words.optionalGroup} value={choice.group} onChange={set("group")} problem={hasTried ? groupProblem : undefined} />
        </details>
        <button class="primary" aria-disabled={sender.isSending}>
          {words.start}
        </button>
        <Problem {...sender} />
      </Form>
      <Button class="quiet" onPress={() => setIsReadingRules(true)}>
        {words.rulesOf(KINDS[choice.game].title)}
      </Button>
      {isReadingRules && <RulesDialog kind={KINDS[choice.game]} onClose={() => setIsReadingRules(false)} />}
    </section>
  );
}

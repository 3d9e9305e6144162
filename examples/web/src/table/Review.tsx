import { Actor, type GameView, type ReviewedMove, type ScoredMove, Side } from "meydan-client";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { linkTo } from "../address";
import { client } from "../client";
import type { GameKind } from "../games/kind";
import { isPerson, namesOf, occupants, otherSide, sideOf } from "../seats";
import { Button } from "../ui/buttons";
import { failureText } from "../ui/Failure";
import { useAnswer } from "../ui/useAnswer";
import { words } from "../words";
import { Chart } from "./Chart";
import { Plate } from "./Plate";
import { Result } from "./Result";
import { storyOf } from "./story";

const MISTAKES_LISTED = 3;

function lossOf({ best, played }: ReviewedMove): number {
  return (best?.score ?? 0) - (played?.score ?? 0);
}

interface Props {
  kind: GameKind;
  view: GameView;
  mySeat: number;
  offer: JSX.Element | undefined;
}

/** Steps through an ended game. Each stop shows the position before a move, and the last one the end. */
export function Review({ kind, view, mySeat, offer }: Props): JSX.Element {
  const { game, state, events, outcome } = view;
  const stops = useMemo(() => storyOf(kind, game, events).filter(({ event }) => kind.isMove(event) || event.kind.case === "gameEnded"), [kind, game, events]);
  const last = stops.length - 1;
  const [index, setIndex] = useState(0);
  const goToIndex = (wanted: number): void => setIndex(Math.max(0, Math.min(wanted, last)));
  const indexOf = (move: ReviewedMove): number => stops.findIndex(({ event }) => event.version === move.version);
  const { answer: review, error } = useAnswer((signal) => client.review(game.gameId, { signal }), [game.gameId]);

  const stop = stops[index];
  const judged = review?.moves.find(({ version }) => version === stop?.event.version);
  // As in the service's summary, the clock's moves and a stand-in's are nobody's choice.
  const isChosen = ({ version, seat }: ReviewedMove): boolean => {
    const actor = events.find((event) => event.version === version)?.actor;
    return actor === Actor.PLAYER || (actor === Actor.BOT && !isPerson(state.seats[seat - 1]?.occupant));
  };
  const isMistake = (move: ReviewedMove): boolean => lossOf(move) >= kind.smallestLoss && isChosen(move);
  const mistakes = review?.moves.filter((move) => (!mySeat || move.seat === mySeat) && isMistake(move)) ?? [];
  const laterMistake = mistakes.find(({ version }) => version > (stop?.event.version ?? 0));
  const nextMistake = laterMistake ?? mistakes[0];
  const worst = mistakes.toSorted((one, other) => lossOf(other) - lossOf(one)).slice(0, MISTAKES_LISTED);
  const leadOf = (side: Side, move: ReviewedMove): number => (sideOf(move.seat) === side ? 1 : -1) * (move.played?.score ?? 0);
  const moveText = (scored: ScoredMove | undefined): string => (scored?.move ? kind.moveText(scored.move) : "");
  const lossText = (move: ReviewedMove): string => {
    const rounded = Math.round(lossOf(move) / kind.smallestLoss) * kind.smallestLoss;
    return words[kind.name].loss(words.number(rounded), Boolean(move.best?.exact && move.played?.exact));
  };
  const verdictOn = (move: ReviewedMove): string => {
    if (!isChosen(move)) return words.notCounted;
    if (lossOf(move) <= 0) return words.bestMove;
    return isMistake(move) ? words.betterWas(moveText(move.best), lossText(move)) : words.nearlyBest;
  };

  const names = namesOf(occupants(state));
  const viewer = mySeat ? sideOf(mySeat) : Side.FIRST;
  const boardProps = { scene: stop?.before, viewer, names, next: stop?.event, better: judged && isMistake(judged) ? judged.best?.move : undefined };
  const plate = (side: Side): JSX.Element => <Plate side={side} isNear={side === viewer} names={names} mySeat={mySeat} tally={kind.tally(stop?.before, side, game)} live={{ view }} />;
  const place = index === last ? words.theEnd : words.moveOf(index + 1, last);

  return (
    <>
      <div class="table ended reviewed">
        {plate(otherSide(viewer))}
        <div class="stage">
          <kind.Board {...boardProps} />
        </div>
        {plate(viewer)}
        {kind.Tray && <kind.Tray {...boardProps} />}
        <section class="story">
          {offer}
          <div class="verdict" aria-live="polite" tabIndex={0}>
            <h2>{place}</h2>
            <p>{stop?.lines.map(({ text }) => text).join(" ")}</p>
            {judged && <p class={isMistake(judged) ? "better" : "muted"}>{verdictOn(judged)}</p>}
            {!review && <p class="muted">{error ? failureText(error) : words.reviewing}</p>}
          </div>
          {review && review.moves.length > 0 && (
            <Chart
              points={review.moves.map((move) => ({ index: indexOf(move), lead: leadOf(viewer, move) }))}
              last={last}
              cursor={index}
              above={names.side(viewer)}
              below={names.side(otherSide(viewer))}
              onPick={goToIndex}
            />
          )}
        </section>
        <div class="actions stepper">
          <Button label={words.previousMove} isEnabled={index > 0} onPress={() => goToIndex(index - 1)}>
            ‹
          </Button>
          <input type="range" min={0} max={last} value={index} aria-label={words.moves} aria-valuetext={place} onInput={(input) => goToIndex(input.currentTarget.valueAsNumber)} />
          <Button label={words.nextMove} isEnabled={index < last} onPress={() => goToIndex(index + 1)}>
            ›
          </Button>
          <Button class="wordy" isEnabled={nextMistake !== undefined} onPress={() => nextMistake && goToIndex(indexOf(nextMistake))}>
            {mistakes.length > 0 && !laterMistake ? words.firstMistake : words.nextMistake}
          </Button>
        </div>
      </div>

      <section class="card summary">
        <h2>{words.review}</h2>
        {outcome && <Result kind={kind} outcome={outcome} view={view} names={names} />}
        {review?.seats.map(({ choices, bestChoices }, seat) => choices > 0 && <p key={seat}>{words.foundBest(names.seat(seat + 1), bestChoices, choices)}</p>)}
        {worst.length > 0 && <h3>{words.costliestMoves}</h3>}
        {worst.map((move) => (
          <Button
            key={move.version}
            onPress={() => {
              goToIndex(indexOf(move));
              scrollTo(0, 0);
            }}
          >
            {words.moveOf(indexOf(move) + 1, last)} · {lossText(move)}
          </Button>
        ))}
        <a class="button" href={linkTo({ page: "game", name: game.gameId })}>
          {words.backToGame}
        </a>
      </section>
    </>
  );
}

import { type GameView, type ReviewedMove, type ReviewGameResponse, type ScoredMove, Side } from "meydan-client";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { linkTo } from "../address";
import { client } from "../client";
import type { GameKind } from "../games/kind";
import { namesOf, occupants, otherSide, sideOf } from "../seats";
import { Button } from "../ui/buttons";
import { failureText } from "../ui/Failure";
import { words } from "../words";
import { Chart } from "./Chart";
import { Plate } from "./Plate";
import { Result } from "./Result";
import { storyOf } from "./story";

/** Estimates that are closer than this say nothing. */
const SMALLEST_LOSS = 0.05;
const MISTAKES_LISTED = 3;

function lossOf({ best, played }: ReviewedMove): number {
  return (best?.score ?? 0) - (played?.score ?? 0);
}

/** Steps through an ended game. Each stop shows the position before a move, and the last one the end. */
export function Review({ kind, view, mySeat }: { kind: GameKind; view: GameView; mySeat: number }): JSX.Element {
  const { game, state, events, outcome } = view;
  const stops = useMemo(() => storyOf(kind, game, events).filter(({ event }) => kind.isMove(event) || event.kind.case === "gameEnded"), [kind, game, events]);
  const last = stops.length - 1;
  const [index, setIndex] = useState(0);
  const goToIndex = (wanted: number): void => setIndex(Math.max(0, Math.min(wanted, last)));
  const indexOf = (move: ReviewedMove): number => stops.findIndex(({ event }) => event.version === move.version);
  const { review, error } = useReview(game.gameId);

  const stop = stops[index];
  const judged = review?.moves.find(({ version }) => version === stop?.event.version);
  const isMistake = judged !== undefined && lossOf(judged) >= SMALLEST_LOSS;
  const mistakes = review?.moves.filter((move) => lossOf(move) >= SMALLEST_LOSS && (!mySeat || move.seat === mySeat)) ?? [];
  const worst = mistakes.sort((one, other) => lossOf(other) - lossOf(one)).slice(0, MISTAKES_LISTED);
  const leadOf = (side: Side, move: ReviewedMove): number => (sideOf(move.seat) === side ? 1 : -1) * (move.played?.score ?? 0);
  const moveText = (scored: ScoredMove | undefined): string => (scored?.move ? kind.moveText(scored.move) : "");
  const lossText = (move: ReviewedMove): string => words[kind.name].loss(words.number(lossOf(move)), Boolean(move.best?.exact && move.played?.exact));

  const names = namesOf(occupants(state));
  const viewer = mySeat ? sideOf(mySeat) : Side.FIRST;
  const boardProps = { scene: stop?.before, viewer, names, next: stop?.event, better: isMistake ? judged.best?.move : undefined };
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
          <div class="verdict" aria-live="polite" tabIndex={0}>
            <h2>{place}</h2>
            <p>{stop?.lines.map(({ text }) => text).join(" ")}</p>
            {judged && <p class={isMistake ? "better" : "muted"}>{isMistake ? words.betterWas(moveText(judged.best), lossText(judged)) : words.bestMove}</p>}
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
        </div>
      </div>

      <section class="card summary">
        <h2>{words.review}</h2>
        {outcome && <Result outcome={outcome} view={view} names={names} />}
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

function useReview(gameId: string): { review?: ReviewGameResponse; error?: unknown } {
  const [answer, setAnswer] = useState<ReturnType<typeof useReview>>({});
  useEffect(() => {
    const leaving = new AbortController();
    client.review(gameId, leaving).then(
      (review) => setAnswer({ review }),
      (error: unknown) => setAnswer({ error }),
    );
    return () => leaving.abort();
  }, [gameId]);
  return answer;
}

import { type GameView, MeydanError, Side, Verdict } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { namesOf, occupants } from "../seats";
import { Button } from "../ui/buttons";
import { Dialog } from "../ui/Dialog";
import { failureText } from "../ui/Failure";
import { Choices, Field } from "../ui/fields";
import { words } from "../words";
import { client } from "./client";

type Ruling = keyof typeof words.staff.rulings;

const CHANGES_IN_SECONDS = [10, 60, 300, -10, -60, -300];
const VERDICTS = [Verdict.FIRST_WON, Verdict.SECOND_WON, Verdict.DRAW, Verdict.VOID];

interface Props {
  /** As the game was opened. Its own id may name a newer game by now. */
  gameId: string;
  view: GameView;
}

/** What an arbiter can do to the game as it stands. */
export function Rulings({ gameId, view, onRuled }: Props & { onRuled(): void }): JSX.Element {
  const [asking, setAsking] = useState<Ruling>();
  const [error, setError] = useState<unknown>();
  const forRunningGame: Ruling[] = [view.state.pausedUntil ? "resume" : "pause", ...(view.game.clock ? ["adjust" as const] : []), "replace", "adjudicate"];
  const follow = (call: Promise<unknown>): void => {
    setError(undefined);
    call.then(onRuled, setError);
  };
  return (
    <>
      <div class="buttons">
        {(view.outcome ? ["annul" as const] : forRunningGame).map((ruling) => (
          <Button key={ruling} onPress={() => setAsking(ruling)}>
            {words.staff.rulings[ruling].action}
          </Button>
        ))}
      </div>
      {error !== undefined && (
        <p class="problem" role="alert">
          {error instanceof MeydanError ? words.failed(error.message) : failureText(error)}
        </p>
      )}
      {asking && <Question gameId={gameId} ruling={asking} view={view} onSent={follow} onClose={() => setAsking(undefined)} />}
    </>
  );
}

function Question({ gameId, view, ruling, onSent, onClose }: Props & { ruling: Ruling; onSent(call: Promise<unknown>): void; onClose(): void }): JSX.Element {
  const [seat, setSeat] = useState(1);
  const [seconds, setSeconds] = useState(60);
  const [verdict, setVerdict] = useState(Verdict.VOID);
  const [text, setText] = useState("");
  const { arbiter } = client;
  const names = namesOf(occupants(view.state));
  const send = {
    pause: () => arbiter.pauseGame({ gameId }),
    resume: () => arbiter.resumeGame({ gameId }),
    adjust: () => arbiter.adjustClock({ gameId, seat, change: { seconds: BigInt(seconds) } }),
    replace: () => arbiter.replaceSeat({ gameId, seat, occupant: { occupant: { case: "playerId", value: text.trim() } } }),
    adjudicate: () => arbiter.adjudicate({ gameId, verdict }),
    annul: () => arbiter.annulGame({ gameId, note: text.trim() }),
  }[ruling];
  const verdictLabel = (option: Verdict): string => {
    if (option === Verdict.DRAW) return words.drawn;
    return option === Verdict.VOID ? words.noResult : words.won(names.side(option === Verdict.FIRST_WON ? Side.FIRST : Side.SECOND), false);
  };
  const seats = view.state.seats.map((_, index) => index + 1);
  const { action, question } = words.staff.rulings[ruling];
  return (
    <Dialog title={question} onClose={onClose} confirm={{ label: action, act: () => onSent(send()) }}>
      {(ruling === "adjust" || ruling === "replace") && <Choices legend={words.staff.seat} options={seats} chosen={seat} onChoose={setSeat} labelOf={names.seat} />}
      {ruling === "adjust" && <Choices legend={words.staff.seconds} options={CHANGES_IN_SECONDS} chosen={seconds} onChoose={(it) => setSeconds(it)} labelOf={(it: number) => (it > 0 ? `+${it}` : `−${-it}`)} />}
      {ruling === "replace" && <Field label={words.staff.playerId} value={text} onChange={setText} />}
      {ruling === "adjudicate" && <Choices legend={words.staff.verdict} options={VERDICTS} chosen={verdict} onChoose={setVerdict} labelOf={verdictLabel} />}
      {ruling === "annul" && <Field label={words.staff.note} value={text} onChange={setText} />}
    </Dialog>
  );
}

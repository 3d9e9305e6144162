import { Side } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { kindOf } from "../games";
import { namesOf, occupants, standingText } from "../seats";
import { Plate } from "../table/Plate";
import { useSession } from "../table/useSession";
import { failureText } from "../ui/Failure";
import { useAnswer } from "../ui/useAnswer";
import { words } from "../words";
import { client } from "./client";
import { Rulings } from "./Rulings";
import { Timeline } from "./Timeline";

interface Props {
  isArbiter: boolean;
  refreshes: number;
}

/** A game's board, live, beside its timeline. If a newer game has taken its id, only its uid names it. */
export function Inspection({ name, uid, ...rest }: Props & { name: string; uid: string | undefined }): JSX.Element | null {
  const { answer, error } = useAnswer((signal) => client.games.getState({ gameId: name }, { signal }), [name]);
  if (error) return <p class="problem">{failureText(error)}</p>;
  return answer ? <Game gameId={uid && uid !== answer.game?.uid ? uid : name} {...rest} /> : null;
}

function Game({ gameId, isArbiter, refreshes }: Props & { gameId: string }): JSX.Element | null {
  const { session, view, error } = useSession(client, gameId, "");
  const [rulings, setRulings] = useState(0);
  const askBeyondStream = async (signal: AbortSignal) => Promise.all([client.operator.getTrail({ gameId }, { signal }), client.games.getState({ gameId }, { signal })]);
  const beyond = useAnswer(askBeyondStream, [gameId, view, refreshes, rulings]);
  const failure = error ?? beyond.error;
  if (failure) return <p class="problem">{failureText(failure)}</p>;
  if (!view || !beyond.answer) return null;
  const kind = kindOf(view.game);
  if (!kind) return <p class="lead">{words.unknownGame}</p>;

  const [trail, { annulment }] = beyond.answer;
  const [names, scene] = [namesOf(occupants(view.state)), kind.sceneOf(view.state)];
  const plate = (side: Side): JSX.Element => <Plate side={side} isNear={side === Side.FIRST} names={names} mySeat={0} tally={kind.tally(scene, side, view.game)} live={{ session, view }} />;
  return (
    <div class="inspection">
      <div>
        <h3>
          {kind.title} · {view.game.gameId} · {standingText(view, "")}
        </h3>
        {annulment && <p class="warning">{words.annulled(annulment.note)}</p>}
        <div>{plate(Side.SECOND)}</div>
        <div class="stage">
          <kind.Board scene={scene} viewer={Side.FIRST} names={names} />
        </div>
        <div>{plate(Side.FIRST)}</div>
        {isArbiter && !annulment && <Rulings gameId={gameId} view={view} onRuled={() => setRulings((count) => count + 1)} />}
      </div>
      <Timeline kind={kind} view={view} trail={trail} />
    </div>
  );
}

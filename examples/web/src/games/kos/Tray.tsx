import type { SticksThrown, Throw } from "meydan-client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/buttons";
import { Dialog } from "../../ui/Dialog";
import { words } from "../../words";
import type { BoardProps } from "../kind";
import type { Scene } from "./scene";

const say = words.kos;
/** By steps. They are the same in every language. */
const THROW_NAMES: Record<number, string> = { 1: "Kös", 2: "İkilinç", 3: "Üçülünç", 4: "Ak Dört", 6: "Altı" };

export function throwName(result: Throw): string {
  return `${THROW_NAMES[result] ?? ""} (${result})`;
}

/** Throw and Waive each keep a place of their own, so that neither ever appears where the other was. */
export function Tray({ scene: { lastThrow, rights }, names, controls }: BoardProps<Scene>): JSX.Element {
  const [askedIn, setAskedIn] = useState<number>();
  const waiver = controls?.turn?.legalMoves.find(({ move }) => move?.kind.case === "waive");
  return (
    <div class="tray">
      <div class="throw">
        {lastThrow && <Sticks key={lastThrow.sticks.index} thrown={lastThrow.sticks} />}
        {lastThrow && (
          <p>
            <bdi>{names.seat(lastThrow.seat)}</bdi>
            {throwName(lastThrow.sticks.result)}
          </p>
        )}
      </div>
      <ul class="rights" aria-label={say.rights}>
        {rights.map((steps, index) => (
          <li key={index}>{steps}</li>
        ))}
      </ul>
      {controls && (
        <>
          <Button class={controls.turn?.mustThrow ? "primary playable" : "primary"} commits isEnabled={controls.turn?.mustThrow === true} onPress={controls.throwSticks}>
            {say.throwSticks}
          </Button>
          <Button isEnabled={waiver !== undefined} onPress={() => setAskedIn(controls.position)}>
            {say.waive}
          </Button>
        </>
      )}
      {waiver && askedIn === controls?.position && (
        <Dialog title={say.reallyWaive(rights.join(", "))} onClose={() => setAskedIn(undefined)} confirm={{ label: say.endTurn, act: () => controls?.move(waiver.move) }} />
      )}
    </div>
  );
}

function Sticks({ thrown: { open } }: { thrown: SticksThrown }): JSX.Element {
  return (
    <span class="sticks" role="img" aria-label={say.sticksOpen(open.filter(Boolean).length)}>
      {open.map((isOpen, index) => (
        <i key={index} class={isOpen ? "open" : undefined} />
      ))}
    </span>
  );
}

// An emote is a signal, whose code is its place in the list, from 1. So there is no text to moderate.

import type { GameSession } from "meydan-client";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { remember, useRemembered } from "../device";
import { Button } from "../ui/buttons";
import { Dialog } from "../ui/Dialog";
import { Check } from "../ui/fields";
import { useFleeting } from "../ui/time";
import { words } from "../words";

const SHOWN_MS = 4000;

/** The words that each seat is saying. Muting hides only the others', and a spectator is shown none. */
export function useEmotes(session: GameSession, mySeat: number): Map<number, string | undefined> {
  const isMuted = useRemembered("emotes") === "off" || mySeat === 0;
  const [emotes, show] = useFleeting<string | undefined>(SHOWN_MS);
  useEffect(() => session.onSignal(({ seat, code }) => (!isMuted || seat === mySeat) && show(seat, words.emotes[code - 1])), [session, show, isMuted, mySeat]);
  return emotes;
}

export function EmoteDialog({ onSend, onClose }: { onSend(code: number): void; onClose(): void }): JSX.Element {
  const isMuted = useRemembered("emotes") === "off";
  const send = (code: number): void => {
    onSend(code);
    onClose();
  };
  return (
    <Dialog title={words.saySomething} onClose={onClose}>
      <div class="choices two">
        {words.emotes.map((text, index) => (
          <Button key={text} commits onPress={() => send(index + 1)}>
            {text}
          </Button>
        ))}
      </div>
      <Check label={words.muteEmotes} isChecked={isMuted} onChange={(mutes) => remember("emotes", mutes ? "off" : "on")} />
    </Dialog>
  );
}

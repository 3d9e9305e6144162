// What this browser remembers.

import { useEffect, useState } from "preact/hooks";

const changes = new EventTarget();

/** `player` is the name, which is the player's id. `tips:GAME` is "off" once a game has been learnt. */
type Key = "player" | "language" | `tips:${string}`;

// A tab keeps its own name, so that a change in another cannot move it to a different seat.
sessionStorage.setItem("player", recall("player"));

export function recall(key: Key): string {
  return sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "";
}

export function remember(key: Key, value: string): void {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(key, value);
  changes.dispatchEvent(new Event("change"));
}

export function useRemembered(key: Key): string {
  const [, setSeen] = useState("");
  useEffect(() => {
    const look = (): void => setSeen(recall(key));
    changes.addEventListener("change", look);
    look();
    return () => changes.removeEventListener("change", look);
  }, [key]);
  return recall(key);
}

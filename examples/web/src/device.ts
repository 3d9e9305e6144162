// What this browser remembers.

import { useEffect, useState } from "preact/hooks";

const changes = new EventTarget();

/** `player` is the name, which is the player's id. `tips:GAME` is "off" once a game has been learnt. */
type Key = "player" | "language" | `tips:${string}`;

export function recall(key: Key): string {
  return localStorage.getItem(key) ?? "";
}

export function remember(key: Key, value: string): void {
  localStorage.setItem(key, value);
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

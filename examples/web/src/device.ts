// What this browser remembers.

import { type Dispatch, type StateUpdater, useEffect, useState } from "preact/hooks";

const changes = new EventTarget();

/** `member` is the visitor's id. `tips:GAME` is "off" once a game has been learnt, and `emotes` while they are muted. */
type Key = "member" | "language" | "emotes" | `tips:${string}`;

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

/** State that outlasts a reload, such as a change of language makes, but not the leaving of its form. */
export function useDraft<Value>(name: string, initial: Value): [Value, Dispatch<StateUpdater<Value>>] {
  const key = `draft:${name}`;
  const [value, setValue] = useState<Value>(() => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial);
  useEffect(() => {
    const keep = (): void => sessionStorage.setItem(key, JSON.stringify(value ?? null));
    sessionStorage.removeItem(key);
    addEventListener("pagehide", keep);
    return () => removeEventListener("pagehide", keep);
  }, [key, value]);
  return [value, setValue];
}

// What the page's address names. Only a device's link gives an identity, so any other is safe to share.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";

const PLAIN_PAGES = ["new", "past", "ratings", "staff"] as const;
const NAMED_PAGES = ["game", "review", "group", "invitation", "quick", "device"] as const;

export type Place =
  | { page: "home" | (typeof PLAIN_PAGES)[number] }
  | { page: (typeof NAMED_PAGES)[number]; name: string }
  | { page: "inspect"; name: string; uid?: string };

/** Without a `#` the page loads anew. */
export const START = location.origin + location.pathname;

/** How far each address was scrolled when it was left. */
const scrolls = new Map<string, number>();

export function linkTo(place: Place): string {
  if (place.page === "home") return "#";
  if (place.page === "inspect" && place.uid) return `#${new URLSearchParams({ inspect: place.name, uid: place.uid })}`;
  return `#${"name" in place ? new URLSearchParams({ [place.page]: place.name }) : place.page}`;
}

export function goTo(place: Place): void {
  location.hash = linkTo(place);
}

/** Goes there once it is known, unless the player has gone elsewhere by then. */
export async function goWhenReady(coming: Promise<Place>): Promise<void> {
  const from = location.hash;
  const place = await coming;
  if (location.hash === from) goTo(place);
}

/** Leaves a page that only waited for the game, so that Back does not return to it. */
export function useGoOnToGame(gameId: string | undefined): void {
  useEffect(() => void (gameId && location.replace(linkTo({ page: "game", name: gameId }))), [gameId]);
}

export function usePlace(): Place {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    const follow = ({ oldURL }: HashChangeEvent): void => {
      scrolls.set(linkTo(placeOf(new URL(oldURL).hash)), scrollY);
      setHash(location.hash);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return placeOf(hash);
}

export function lastScrollOf(address: string): number {
  return scrolls.get(address) ?? 0;
}

function placeOf(hash: string): Place {
  const parts = new URLSearchParams(hash.slice(1));
  for (const page of NAMED_PAGES) {
    const name = parts.get(page);
    if (name) return { page, name };
  }
  const inspected = parts.get("inspect");
  if (inspected) return { page: "inspect", name: inspected, uid: parts.get("uid") ?? undefined };
  return { page: PLAIN_PAGES.find((page) => parts.has(page)) ?? "home" };
}

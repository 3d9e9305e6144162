// The page's address names a game and never a seat, so it is safe to share.

import { useEffect, useState } from "preact/hooks";

export type Place = { page: "home" | "new" | "staff" } | { page: "game" | "review" | "group"; name: string } | { page: "inspect"; name: string; uid?: string };

export function linkTo(place: Place): string {
  if (place.page === "home") return "#";
  if (place.page === "inspect" && place.uid) return `#${new URLSearchParams({ inspect: place.name, uid: place.uid })}`;
  return `#${"name" in place ? new URLSearchParams({ [place.page]: place.name }) : place.page}`;
}

export function goTo(place: Place): void {
  location.hash = linkTo(place);
}

/** Opens the game once it has been made. False if the player has gone elsewhere by then. */
export async function goToGame(made: Promise<string>): Promise<boolean> {
  const from = location.hash;
  const name = await made;
  if (location.hash !== from) return false;
  goTo({ page: "game", name });
  return true;
}

export function usePlace(): Place {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);

  const parts = new URLSearchParams(hash.slice(1));
  for (const page of ["game", "review", "group"] as const) {
    const name = parts.get(page);
    if (name) return { page, name };
  }
  const inspected = parts.get("inspect");
  if (inspected) return { page: "inspect", name: inspected, uid: parts.get("uid") ?? undefined };
  return { page: (["new", "staff"] as const).find((page) => parts.has(page)) ?? "home" };
}

import { box, button, element } from "./dom";
import type { Game } from "./generated/meydan/v1/game_pb";
import { seatName } from "./narrate";
import { words } from "./words";

/** A link holds no token. Where the server needs one, the page asks for it. */
export function linkTo(gameId: string, seat?: number): string {
  const address = new URL(location.href);
  address.hash = new URLSearchParams({ game: gameId, ...(seat ? { seat: String(seat) } : {}) }).toString();
  return address.href;
}

export function sharePanel(game: Game, ownSeat: number, isOpen: boolean): HTMLElement {
  const row = (label: string, href: string): HTMLElement => {
    const copy = button(words.copy, () => void navigator.clipboard.writeText(href).then(() => (copy.textContent = words.copied)));
    copy.hidden = !isSecureContext;
    copy.ariaLabel = `${words.copy}: ${label}`;
    return box("link", element("a", { href, target: "_blank" }, label), copy);
  };
  const others = game.seats.flatMap(({ occupant }, index) => (ownSeat && index + 1 !== ownSeat && occupant.case === "playerId" ? [index + 1] : []));
  return element(
    "details",
    { className: "card", open: isOpen && others.length > 0 },
    element("summary", {}, words.share),
    ...others.map((seat) => row(words.seatLink(seatName(game, seat)), linkTo(game.gameId, seat))),
    row(words.watchLink, linkTo(game.gameId)),
  );
}

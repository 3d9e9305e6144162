import { needsToken } from "./api";
import { button, element } from "./dom";
import { showLobby } from "./lobby";
import { failureText } from "./narrate";
import { Session, type Update } from "./session";
import { Table } from "./table";
import { askForToken } from "./token";
import { language, switchLanguage, words } from "./words";

const page = element("main");
const connection = element("span", { className: "connection", role: "status" });
let leaving = new AbortController();

async function showGame(gameId: string, seat: number, signal: AbortSignal): Promise<void> {
  const session = new Session(gameId, signal);
  let table: Table | undefined;
  const onUpdate = (update: Update): void => {
    if (table) return void table.receive(update);
    table = new Table(session, seat, update, signal);
    page.append(table.root);
  };
  const onConnection = (isUp: boolean): void => void (connection.textContent = isUp || signal.aborted ? "" : words.reconnecting);
  for (;;) {
    try {
      return await session.follow(onUpdate, onConnection);
    } catch (error) {
      if (!needsToken(error)) return page.prepend(element("p", { className: "card", role: "alert" }, failureText(error)));
      await askForToken(page, words.playerToken);
    }
  }
}

function route(): void {
  leaving.abort();
  leaving = new AbortController();
  page.replaceChildren();
  connection.textContent = "";
  const place = new URLSearchParams(location.hash.slice(1));
  const gameId = place.get("game");
  if (gameId) void showGame(gameId, Number(place.get("seat")), leaving.signal);
  else showLobby(page);
}

document.documentElement.lang = language;
const title = element("h1", {}, element("a", { href: "#" }, "Meydan"));
document.body.append(element("header", {}, title, connection, button(words.otherLanguage, switchLanguage, "quiet")), page);
addEventListener("hashchange", route);
route();

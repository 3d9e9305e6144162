import { games, needsToken, randomId, reasonOf, untilSettled } from "./api";
import { box, element } from "./dom";
import type { BotLevel } from "./generated/meydan/v1/game_pb";
import { failureText } from "./narrate";
import { linkTo } from "./share";
import { askForToken } from "./token";
import { words } from "./words";

const TURN_SECONDS = [0, 30, 120];
/** Time for a friend to open their link. */
const GRACE_SECONDS = 120n;
const ATTEMPTS = 4;

/** Radio buttons, whose value is the index of the choice. */
function choices(name: string, legend: string, labels: (string | HTMLElement)[], chosen: number): HTMLElement {
  const options = labels.map((label, index) =>
    element("label", {}, element("input", { type: "radio", name, value: String(index), checked: index === chosen }), label),
  );
  return element("fieldset", { name }, element("legend", {}, legend), box("choices", ...options));
}

export function showLobby(page: HTMLElement): void {
  const about = (title: string, text: string): HTMLElement => element("span", {}, element("b", {}, title), element("small", {}, text));
  const [own, friend] = words.defaultNames.map((value) => element("input", { value, required: true, maxLength: 40 }));
  const friendLabel = element("label", { hidden: true }, words.friendName, friend);
  const problem = element("p", { className: "notice", role: "alert" });
  const start = element("button", { className: "primary" }, words.start);
  const form = element(
    "form",
    { className: "card lobby" },
    element("h2", {}, words.tagline),
    choices("game", words.game, [about("Mangala", words.mangalaAbout), about("Kös", words.kosAbout)], 0),
    // A bot's index here is its BotLevel.
    choices("opponent", words.opponent, [words.friend, ...words.bots], 2),
    choices("clock", words.timeATurn, words.clocks, 0),
    element("label", {}, words.yourName, own),
    friendLabel,
    start,
    problem,
  );
  const chosen = (name: string): number => Number(new FormData(form).get(name));
  form.onchange = () => void (friendLabel.hidden = chosen("opponent") > 0);

  const create = async (): Promise<void> => {
    const person = (name = "") => ({ occupant: { case: "playerId" as const, value: name.trim() } });
    const bot = { occupant: { case: "bot" as const, value: chosen("opponent") as BotLevel } };
    const seconds = BigInt(TURN_SECONDS[chosen("clock")] ?? 0);
    const request = {
      gameId: randomId(),
      seats: [person(own?.value), chosen("opponent") > 0 ? bot : person(friend?.value)],
      setup: chosen("game") === 0 ? { case: "mangala" as const, value: {} } : { case: "kos" as const, value: {} },
      clock: seconds ? { turnTime: { seconds }, firstTurnGrace: { seconds: GRACE_SECONDS }, forfeitAfter: 3 } : undefined,
      allowSpectators: true,
    };
    try {
      await untilSettled((options) => games.createGame(request, options), ATTEMPTS);
      location.href = linkTo(request.gameId, 1);
    } catch (error) {
      if (needsToken(error) || reasonOf(error) === "FORBIDDEN") return askForToken(page, words.backendToken).then(create);
      problem.textContent = failureText(error);
    }
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    start.disabled = true;
    void create().finally(() => (start.disabled = false));
  };
  page.append(form);
}

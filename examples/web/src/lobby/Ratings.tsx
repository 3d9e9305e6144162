import type { JSX } from "preact";
import { ask, GAMES, POLL_MS, type Reply } from "../club";
import { KINDS } from "../games";
import { shownName } from "../names";
import { Problem } from "../ui/Failure";
import { usePolled } from "../ui/useAnswer";
import { words } from "../words";

const askForRatings = (): Promise<Reply<"ratings">> => ask("ratings", {});

export function Ratings(): JSX.Element {
  const { answer, error } = usePolled(askForRatings, 3 * POLL_MS);
  return (
    <div class="lists">
      <h2>{words.ratings}</h2>
      <Problem error={error} />
      <div class="games">
        {answer &&
          GAMES.map((game) => {
            const mine = answer.mine.find((rating) => rating.game === game);
            const leaders = answer.leaders.filter((rating) => rating.game === game);
            return (
              <section key={game} class="card leaders" aria-label={KINDS[game].title}>
                <h3>{KINDS[game].title}</h3>
                <p class="good">{mine ? words.yourRating(mine.rating, mine.games) : words.notRatedYet}</p>
                <ol>
                  {leaders.map(({ name, rating }, index) => (
                    <li key={index}>
                      <bdi>{shownName(name)}</bdi> <b>{rating}</b>
                    </li>
                  ))}
                </ol>
              </section>
            );
          })}
      </div>
    </div>
  );
}

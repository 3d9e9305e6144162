import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { Annulment, Connection, Game, GameState, ListedGame } from "meydan-client";
import { useEffect, useState } from "preact/hooks";
import { client } from "./client";
import { learnNames } from "./names";

export interface Listed {
  game: Game;
  state: GameState;
  annulment?: Annulment;
}

export interface LiveList {
  running: Listed[];
  /** The latest games to have ended while the list was open. */
  ended: Listed[];
  isLoaded: boolean;
  connection?: Connection;
  error?: unknown;
}

const MOST_ENDED = 100;
const EMPTY: LiveList = { running: [], ended: [], isLoaded: false };

export function complete(games: readonly ListedGame[]): Listed[] {
  return games.flatMap(({ game, state, annulment }) => (game && state ? [{ game, state, annulment }] : []));
}

export function hasEnded({ state }: Listed): boolean {
  return state.status.case === "outcome";
}

export function newestFirst(one: Listed, other: Listed): number {
  const createdMs = ({ game }: Listed): number => (game.createTime ? timestampMs(game.createTime) : 0);
  return createdMs(other) - createdMs(one);
}

/** The first of each game. */
export function distinct(games: Listed[]): Listed[] {
  const seen = new Set<string>();
  return games.filter(({ game }) => !seen.has(game.uid) && seen.add(game.uid));
}

/** A player's or a group's games. */
export function useLiveList(of: "player" | "group", name: string): LiveList {
  const [list, setList] = useState(EMPTY);
  useEffect(() => {
    setList(EMPTY);
    const leaving = new AbortController();
    const follow = async (): Promise<void> => {
      const subject = of === "group" ? { group: name } : { playerId: name };
      for await (const { running, changed, connection } of client.follow(subject, leaving)) {
        await learnNames([...running, ...changed]);
        if (leaving.signal.aborted) return;
        setList((last) => ({
          running: complete(running),
          ended: distinct([...complete(changed).filter(hasEnded), ...last.ended]).slice(0, MOST_ENDED),
          isLoaded: last.isLoaded || connection === "live",
          connection,
        }));
      }
    };
    follow().catch((error: unknown) => leaving.signal.aborted || setList({ ...EMPTY, error }));
    return () => leaving.abort();
  }, [of, name]);
  return list;
}

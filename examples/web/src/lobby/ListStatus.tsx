import type { JSX } from "preact";
import type { LiveList } from "../useLiveList";
import { words } from "../words";

export function ListStatus({ list: { running, isLoaded, connection } }: { list: LiveList }): JSX.Element {
  const isReconnecting = connection === "reconnecting";
  return (
    <p class={isReconnecting ? "warning" : "muted"} role="status">
      {isReconnecting ? words.reconnecting : isLoaded && running.length === 0 && words.noGames}
    </p>
  );
}

import type { JSX } from "preact";
import type { LiveList } from "../useLiveList";
import { words } from "../words";

export function ListStatus({ list: { running, isLoaded, isReconnecting } }: { list: LiveList }): JSX.Element {
  return (
    <p class={isReconnecting ? "warning" : "muted"} role="status">
      {isReconnecting ? words.reconnecting : isLoaded && running.length === 0 && words.noGames}
    </p>
  );
}

import { type Client, connect, type TokenSource } from "meydan-client";
import { ask } from "./club";

// Never taken from the page's address, or a link could send the token somewhere else.
const SERVER = document.querySelector<HTMLMetaElement>("meta[name=meydan]")?.content ?? "";

/** A hidden page counts as away, and leaves the browser's six connections to the tab in front. */
export function connectWhileShown(token: TokenSource | undefined): Client {
  const connected = connect(SERVER, { token });
  document.addEventListener("visibilitychange", () => (document.hidden ? connected.sleep() : connected.wake()));
  if (document.hidden) connected.sleep();
  return connected;
}

/** The visitor's own, with tokens from the club. */
export const client = connectWhileShown(async () => (await ask("enter", {})).token);

import { connect } from "meydan-client";

// Never taken from the page's address, or a link could send the token somewhere else.
const SERVER: string = import.meta.env.VITE_MEYDAN_URL ?? "http://127.0.0.1:50051";

export const client = connect(SERVER, { token: sessionStorage.getItem("token") ?? undefined });

// A hidden page counts as away, and leaves the browser's six connections to the tab in front.
document.addEventListener("visibilitychange", () => (document.hidden ? client.sleep() : client.wake()));
if (document.hidden) client.sleep();

/** A real app gives `connect` a callback that asks its own backend. */
export function reloadWithToken(token: string): void {
  sessionStorage.setItem("token", token);
  location.reload();
}

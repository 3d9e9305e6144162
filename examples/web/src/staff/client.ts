import { connectWhileShown } from "../client";

/** The club gives staff no tokens, so they type their own. Only this tab keeps it. */
export const client = connectWhileShown(sessionStorage.getItem("token") ?? undefined);

export function reloadWithToken(token: string): void {
  sessionStorage.setItem("token", token);
  location.reload();
}

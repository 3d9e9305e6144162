// The page's calls to its own backend, examples/club.

import { type Calls, ClubError, type Reply, type Request } from "../../club/src/contract";

export * from "../../club/src/contract";

const TIMEOUT_MS = 15_000;

export async function ask<Name extends keyof Calls>(name: Name, request: Request<Name>): Promise<Reply<Name>> {
  // With `keepalive`, a call that a closing page makes is still sent.
  const call = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request), keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) };
  try {
    const response = await fetch(`/api/${name}`, call);
    const body = await response.json();
    if (!response.ok) throw new ClubError(body.reason);
    return body;
  } catch (error) {
    throw error instanceof ClubError ? error : new ClubError("UNREACHABLE");
  }
}

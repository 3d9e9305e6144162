// The club signs the tokens that Meydan takes, with the key that both are given.

import { readFileSync } from "node:fs";
import { SignJWT } from "jose";

export class Tokens {
  readonly #key: Uint8Array;

  constructor(keyFile: string) {
    // As Meydan reads it: all its bytes, but for the end of the last line.
    this.#key = Buffer.from(readFileSync(keyFile, "latin1").replace(/\r?\n$/, ""), "latin1");
  }

  forPlayer(id: string): Promise<string> {
    return this.#sign({ sub: id });
  }

  forClub(): Promise<string> {
    return this.#sign({ sub: "club", scope: "meydan.backend" });
  }

  #sign(claims: Record<string, string>): Promise<string> {
    return new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).setAudience("meydan").setExpirationTime("12h").sign(this.#key);
  }
}

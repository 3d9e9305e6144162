// A member is a random id, which is their player id in Meydan. Each of their devices holds a secret. A name is only a label.

import { createHash, randomBytes, randomUUID } from "node:crypto";
import { ClubError } from "./contract.js";
import type { Database } from "./database.js";

const DEVICE_LINK_MS = 15 * 60_000;

function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

export class Members {
  constructor(private readonly database: Database) {}

  create(): string {
    const id = randomUUID();
    this.database.prepare("INSERT INTO members (id) VALUES (?)").run(id);
    return id;
  }

  /** Returns the secret for the device to keep. */
  addDevice(member: string): string {
    const secret = newSecret();
    this.database.prepare("INSERT INTO devices VALUES (?, ?)").run(hashOf(secret), member);
    return secret;
  }

  ownerOfDevice(secret: string): string | undefined {
    return this.database.prepare<[string], string>("SELECT member FROM devices WHERE secret_hash = ?").pluck().get(hashOf(secret));
  }

  /** A player whom another backend has seated goes by their id. */
  describe(id: string): { id: string; name: string } {
    return { id, name: this.database.prepare<[string], string>("SELECT name FROM members WHERE id = ?").pluck().get(id) ?? id };
  }

  rename(member: string, name: string): void {
    this.database.prepare("UPDATE members SET name = ? WHERE id = ?").run(name, member);
  }

  /** Returns the link's code, which replaces the member's last one. */
  makeDeviceLink(member: string): string {
    const code = newSecret();
    this.database.prepare("REPLACE INTO device_links VALUES (?, ?, ?)").run(member, hashOf(code), Date.now() + DEVICE_LINK_MS);
    return code;
  }

  ownerOfDeviceLink(code: string): string {
    const find = this.database.prepare<[string, number], string>("SELECT member FROM device_links WHERE secret_hash = ? AND expires > ?");
    const member = find.pluck().get(hashOf(code), Date.now());
    if (!member) throw new ClubError("DEVICE_LINK_GONE");
    return member;
  }

  /** Spends the link, and returns the device's new secret. Whoever knew its old one gains nothing. */
  useDeviceLink(code: string, oldSecret: string): string {
    return this.database.transaction(() => {
      const member = this.ownerOfDeviceLink(code);
      // With a new secret, a lost reply would cost the member their only device.
      if (this.ownerOfDevice(oldSecret) === member) return oldSecret;
      this.database.prepare("DELETE FROM device_links WHERE member = ?").run(member);
      this.database.prepare("DELETE FROM devices WHERE secret_hash = ?").run(hashOf(oldSecret));
      return this.addDevice(member);
    })();
  }
}

import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

function find(...names: string[]) {
  return execSync(`${names.map((name) => `command -v ${name}`).join(" || ")} || echo ${names[0]}`).toString().trim();
}

export default defineConfig({
  testDir: "test",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { actionTimeout: 30_000 },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: process.env.CHROMIUM ?? find("chromium", "chromium-browser", "google-chrome") } } },
    // That channel drives an ordinary Firefox, over WebDriver BiDi. From 1.65, Playwright sends a command that Firefox 153 lacks.
    { name: "firefox", use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox") } } },
  ],
});

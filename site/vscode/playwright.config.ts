import { defineConfig } from "@playwright/test";

// The tests wait on state. These limits only end a test that hangs, so they are wide enough for a loaded machine.
export default defineConfig({
  testDir: "test",
  outputDir: "../test-results/vscode",
  timeout: 240_000,
  expect: { timeout: 90_000 },
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: {
    actionTimeout: 90_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] },
  },
});

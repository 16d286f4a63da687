import { defineConfig } from "@playwright/test";

// The tests wait on state. These limits only end a test that hangs, so they are wide enough for a loaded machine.
export default defineConfig({
  timeout: 180_000,
  expect: { timeout: 60_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  projects: [
    { name: "engine", testDir: "engine/test" },
    {
      name: "playground",
      testDir: "playground/test",
      use: {
        viewport: { width: 1440, height: 900 },
        // Keeping an offline copy is work for each fresh profile, so only the tests that are about it allow it.
        serviceWorkers: "block",
        actionTimeout: 60_000,
        launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] },
      },
    },
  ],
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { readChoices, writeChoices } from "../src/choices";

test("version 1 of the setting opens, and is written as it was", () => {
  const settings = JSON.parse(readFileSync(join(import.meta.dirname, "fixtures", "settings-v1.json"), "utf8"));
  const choices = readChoices(settings["leadline.valuesFiles"]);
  expect(Object.fromEntries(choices)).toEqual({ "envs/kept-values.yaml": "quay", "envs/other-values.yaml": null });
  expect(writeChoices(choices)).toEqual(settings["leadline.valuesFiles"]);
});

test("a setting that is absent is empty, and one that is not understood is refused", () => {
  for (const absent of [undefined, null, {}]) expect(readChoices(absent).size).toBe(0);
  expect(() => readChoices({ version: 2, charts: [] })).toThrow("newer leadline");
  for (const wrong of ["web", [], { version: "1" }, { charts: [] }, { charts: { "prod.yaml": 1 } }]) {
    expect(() => readChoices(wrong)).toThrow("must read like");
  }
});

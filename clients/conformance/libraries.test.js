import { describe, test } from "node:test";
import { LIBRARIES } from "./libraries.js";
import * as scenarios from "./scenarios/index.js";
import { Stage } from "./stage.js";

describe("every library", { concurrency: 2 }, () => {
  for (const library of LIBRARIES) {
    for (const scenario of Object.values(scenarios).filter(({ isBackend }) => library.hasBackend || !isBackend)) {
      test(`${library.name}: ${scenario.name}`, () => Stage.run(scenario, library));
    }
  }
});

import type { Transform } from "../src/plugin/index.ts";
import istio from "./istio/index.ts";

/** Migrations for other projects' APIs. They follow the operator's release, so each is off until it is asked for. */
export const packs: readonly Transform[] = [istio];

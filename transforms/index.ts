import type { Transform } from "../src/plugin/index.ts";
import env from "./env/index.ts";

/** These run first, in this order. Packs and plugins follow them. */
export const migrations: readonly Transform[] = [env];

/** These run last, so that they judge what the others wrote. */
export const checks: readonly Transform[] = [];

/** Tells a worker from the command without node:worker_threads, which is slow to load. No user can pass a NUL. */
export const WORKER_ARGUMENT = "\0worker";
